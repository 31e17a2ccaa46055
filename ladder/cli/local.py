"""Playing a match on the author's machine, as a site would."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from bots.arena import Arena, NoSandbox, Played, SandboxFault
from bots.limits import Limits
from engine import Game
from ladder.cli.arguments import DEFAULT_CLOCK, Entrant
from ladder.cli.terminal import Failure, command_line, warn

_RETRIES = 2


def should_confine(*, unconfined: bool) -> bool:
    """Whether bots run in the sandbox. If they do not, this says so."""
    confined = sys.platform == "linux" and not unconfined
    if not confined:
        why = "as you asked" if unconfined else "since the sandbox needs Linux"
        warn(f"These bots run unconfined, {why}. Play only code that you trust.")
    return confined


@contextmanager
def terminated_like_ctrl_c() -> Iterator[None]:
    """So that SIGTERM too ends the bots and removes their unpacked files."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def play_match(
    arena: Arena, game: Game, seats: Sequence[Entrant], seed: str, limits: Limits
) -> Played:
    """A fault of the sandbox is nobody's loss, so the match is played again."""
    bundles = [entrant.bundle for entrant in seats]
    for _ in range(_RETRIES):
        with suppress(SandboxFault):
            return arena.play(game, bundles, seed, limits)
    try:
        return arena.play(game, bundles, seed, limits)
    except NoSandbox as fault:
        raise Failure(
            f"{fault} To play code that you trust without it, add --unconfined."
        ) from fault
    except SandboxFault as fault:
        raise Failure(
            f"The match could not be played, through no fault of a bot: {fault}"
        ) from fault


def repeat_command(game: Game, seats: Sequence[Entrant], seed: str, limits: Limits) -> str:
    clock = [] if str(limits.clock) == DEFAULT_CLOCK else ["--clock", str(limits.clock)]
    bots = [entrant.argument for entrant in seats]
    return command_line("play", game.name, *bots, "--seed", seed, *clock)
