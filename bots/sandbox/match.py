"""One match, from starting the bots' processes to the log and the reports."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import Protocol

from bots.bundle import Bundle, StoredBundle
from bots.limits import Limits
from bots.sandbox.cores import CorePin
from bots.sandbox.launcher import Launcher
from bots.sandbox.player import Report
from bots.sandbox.process import SandboxFault
from bots.sandbox.seat import BotProcess, longest_match
from engine import CHANCE, Game, Turn
from engine.log import Log
from engine.referee import Forfeit, Referee

# A match that lasts longer gains little from one core, and may lose much on a crowded one.
_PINNED_SECONDS = 0.25


@dataclass(frozen=True)
class Played:
    log: Log
    reports: tuple[Report, Report]


class Contestant(Protocol):
    """Whatever fills a seat, in a process of its own or in this one."""

    @property
    def times(self) -> list[float]:
        """The seconds that it took to load, and then for each decision."""

    def load(self) -> None: ...

    def ask(self, turn: Turn, step: int) -> object: ...

    def report(self) -> Report: ...


class Match:
    """`check` may raise to stop it."""

    def __init__(self, game: Game, seed: str, limits: Limits, check: Callable[[], None]) -> None:
        self._referee = Referee(game, seed)
        self._limits = limits
        self._outer_check = check
        self._pin = CorePin()
        self._started = self._pinned_at = time.monotonic()
        self._longest: float = longest_match(limits.clock)

    def play(
        self, launcher: Launcher, seats: Sequence[Bundle | StoredBundle | Contestant]
    ) -> Played:
        """Each bundle gets a process. A contestant in this one may take as long as it likes."""
        game, seed = self._referee.game, self._referee.seed
        contestants: list[Contestant] = []
        with ExitStack() as stack:
            for seat, each in enumerate(seats):
                if isinstance(each, Bundle | StoredBundle):
                    view_at = partial(self._referee.view, seat)
                    bot = BotProcess(
                        launcher, game, each, seat, seed, self._limits, self._check, view_at
                    )
                    contestants.append(stack.enter_context(closing(bot)))
                else:
                    contestants.append(each)
                    self._longest = math.inf
            stack.callback(self._pin.release)
            stack.callback(self._pin.send_away)
            if launcher.confined:  # an unconfined bot's threads would keep the one core
                self._gather(contestants)
            launcher.fork_ahead()
            log = self._referee_them(contestants)
        times = [iter(each.times[1:]) for each in contestants]
        for step in log["steps"][log.get("opening", 0) :]:
            if step["actor"] != CHANCE:
                step["ms"] = round(next(times[step["actor"]]) * 10_000) / 10
        log["clock"] = asdict(self._limits.clock)
        return Played(log, (contestants[0].report(), contestants[1].report()))

    def _referee_them(self, contestants: Sequence[Contestant]) -> Log:
        for seat, contestant in enumerate(contestants):
            try:
                contestant.load()
            except Forfeit as forfeit:
                return self._referee.forfeit(seat, forfeit.reason, loading=True)
        self._gather(contestants)  # again, for a process that was not ready or was slow to load
        return self._referee.play([partial(self._ask, each) for each in contestants])

    def _gather(self, contestants: Sequence[Contestant]) -> None:
        # A person or a debugger would hold the core for nothing.
        if self._longest < math.inf:
            self._pin.claim(each.pid for each in contestants if isinstance(each, BotProcess))
            self._pinned_at = time.monotonic()

    def _ask(self, contestant: Contestant, turn: Turn) -> object:
        return contestant.ask(turn, len(self._referee.steps))

    def _check(self) -> None:
        self._outer_check()
        now = time.monotonic()
        if now - self._pinned_at > _PINNED_SECONDS:
            self._pin.release()
        if (lasted := now - self._started) > self._longest:
            raise SandboxFault(f"The machine was too busy to finish a match in {lasted:.0f} s.")
