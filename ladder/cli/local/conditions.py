"""Playing a match on the author's machine, as a site would."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Self

from bots.arena import Arena, NoSandbox, Played, SandboxFault
from bots.bundle import Bundle
from bots.limits import Limits
from engine import Game
from ladder.cli.arguments import DEFAULT_CLOCK, read_game, read_limits
from ladder.cli.terminal import Failure, command_line, warn

_RETRIES = 2


@dataclass(frozen=True)
class Conditions:
    """What all the matches of one command share. `source` is the game as it was typed."""

    source: str
    game: Game
    limits: Limits
    unconfined: bool

    @classmethod
    def read(cls, game: str, clock: str, *, unconfined: bool) -> Self:
        return cls(game, read_game(game), read_limits(clock), unconfined)

    def play_command(self, bots: Sequence[str], seed: str) -> str:
        """What to type to see one of these matches."""
        clock = str(self.limits.clock)
        options = [] if clock == DEFAULT_CLOCK else ["--clock", clock]
        return command_line("play", self.source, *bots, "--seed", seed, *options)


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


@contextmanager
def open_arena(*, confined: bool) -> Iterator[Arena]:
    with terminated_like_ctrl_c(), _sandbox_faults_explained(), Arena(confined=confined) as arena:
        yield arena


@contextmanager
def _sandbox_faults_explained() -> Iterator[None]:
    try:
        yield
    except NoSandbox as fault:
        raise Failure(
            f"{fault} To play code that you trust without it, add --unconfined."
        ) from fault
    except SandboxFault as fault:
        raise Failure(
            f"The match could not be played, through no fault of a bot: {fault}"
        ) from fault


def play_match(
    arena: Arena, game: Game, bundles: Sequence[Bundle], seed: str, limits: Limits
) -> Played:
    """A fault of the sandbox is nobody's loss, so the match is played again."""
    for _ in range(_RETRIES):
        with suppress(SandboxFault):
            return arena.play(game, bundles, seed, limits)
    with _sandbox_faults_explained():
        return arena.play(game, bundles, seed, limits)
