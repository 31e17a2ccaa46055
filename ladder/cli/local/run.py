"""The options that `compare`, `league` and `tune` share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

import typer

from ladder.cli import arguments
from ladder.cli.local.conditions import Conditions


@dataclass(frozen=True, kw_only=True)
class Run:
    raw: Annotated[
        bool, typer.Option("--raw", help="Leave the luck of the dice in the figures.")
    ] = False
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Matches at a time.", show_default="one a core"),
    ] = None
    clock: arguments.ClockText = arguments.DEFAULT_CLOCK
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Play the same dice as another run.")
    ] = None
    as_json: arguments.AsJson = False
    unconfined: arguments.Unconfined = False

    def conditions(self, game: str) -> Conditions:
        return Conditions.read(game, self.clock, unconfined=self.unconfined)


def with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options. So it is shown the fields of Run in place of `run`."""
    shared = inspect.signature(Run).parameters
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "run"]

    @wraps(command)
    def gathered(**given: Any) -> None:
        run = Run(**{name: given.pop(name) for name in shared})
        command(**given, run=run)

    gathered.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return gathered
