"""Games as environments for reinforcement learning, and logs as arrays. See docs/learning.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import TYPE_CHECKING

from bots.envs.arrays import Decisions, arrays_from_logs
from bots.envs.encoding import Encoding
from engine import Game
from engine.referee import Player

if TYPE_CHECKING:
    from bots.envs.all_seats import AtOnceEnv, InTurnEnv
    from bots.envs.one_seat import OneSeatEnv

__all__ = [
    "Decisions",
    "arrays_from_logs",
    "gymnasium_env",
    "pettingzoo_env",
    "pettingzoo_parallel_env",
]


def pettingzoo_env(
    game: str | PathLike[str] | Game, *, render_mode: str | None = None
) -> "InTurnEnv":
    """Every seat of a game, as a PettingZoo AEC environment."""
    with _needing_the_extra():
        from bots.envs.all_seats import InTurnEnv
    return InTurnEnv(Encoding(game), render_mode)


def pettingzoo_parallel_env(
    game: str | PathLike[str] | Game, *, render_mode: str | None = None
) -> "AtOnceEnv":
    """Every seat of a game, as a PettingZoo parallel environment, which steps a whole round."""
    with _needing_the_extra():
        from bots.envs.all_seats import AtOnceEnv
    return AtOnceEnv(Encoding(game), render_mode)


def gymnasium_env(
    game: str | PathLike[str] | Game,
    opponent: str | PathLike[str] | Player | None = None,
    *,
    seat: int | None = None,
    unconfined: bool = False,
    render_mode: str | None = None,
) -> "OneSeatEnv":
    """One seat of a game, as a Gymnasium environment. With no `seat`, each match draws one.

    The opponent takes every other seat. It is a bot as a command takes it, which plays in the
    sandbox, or a function `act(turn)`, which runs in this process. The default is `greedy`, or
    `random` if there is none.
    """
    with _needing_the_extra():
        from bots.envs.one_seat import OneSeatEnv
    return OneSeatEnv(Encoding(game), opponent, seat, unconfined, render_mode)


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in ("gymnasium", "pettingzoo"):
            raise
        raise ModuleNotFoundError(
            f"This needs {error.name}. Install it with: pip install gymnasium pettingzoo",
            name=error.name,
        ) from None
