"""One match, from starting the bots' processes to the log and the reports."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from functools import partial

from bots.bundle import Bundle, StoredBundle
from bots.limits import Limits
from bots.sandbox.cores import CorePin
from bots.sandbox.launcher import Launcher
from bots.sandbox.player import Contestant, Report, take_turn
from bots.sandbox.process import SandboxFault
from bots.sandbox.seat import BotProcess, longest_match
from engine import Game, apart
from engine.game import BrokenGame
from engine.log import Log
from engine.referee import Forfeit, Referee

# A match that lasts longer gains little from one core, and may lose much on a crowded one.
_PINNED_SECONDS = 0.25


@dataclass(frozen=True)
class Played:
    log: Log
    reports: tuple[Report, ...]
    """One for each seat."""


def _guarded(game: Game) -> Game:
    """A game whose files have changed under us is no fault of its rules."""
    try:
        guarded = apart.guarded(game)
        if guarded is not game:
            guarded.new_state()
    except BrokenGame as error:
        raise SandboxFault(str(error)) from error
    return guarded


class Match:
    """`check` may raise to stop it."""

    def __init__(
        self,
        game: Game,
        seed: str,
        limits: Limits,
        check: Callable[[], None],
        slow: threading.Event | None = None,
    ) -> None:
        self._referee = Referee(_guarded(game), seed)
        self._limits = limits
        self._outer_check, self._slow = check, slow
        self._pin = CorePin()
        self._processes: dict[int, BotProcess] = {}  # by seat, until it forfeits
        self._started = self._pinned_at = time.monotonic()
        self._longest: float = longest_match(limits.clock, game.seats)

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
                        launcher,
                        game,
                        each,
                        seat,
                        seed,
                        self._limits,
                        self._check,
                        view_at,
                        self._slow,
                    )
                    self._processes[seat] = stack.enter_context(closing(bot))
                    contestants.append(bot)
                else:
                    contestants.append(each)
                    self._longest = math.inf
            stack.callback(self._pin.release)
            stack.callback(self._pin.send_away)
            if launcher.confined:  # an unconfined bot's threads would keep the one core
                self._gather()
            launcher.fork_ahead(len(self._processes))
            self._load(contestants)
            self._gather()  # again, for a process that was not ready or was slow to load
            self._take_turns(contestants)
        log = self._referee.log() | {"clock": asdict(self._limits.clock)}
        return Played(log, tuple(each.report() for each in contestants))

    def _load(self, contestants: Sequence[Contestant]) -> None:
        for seat, contestant in enumerate(contestants):
            try:
                contestant.load()
            except Forfeit as forfeit:
                self._forfeit(seat, forfeit.reason, loading=True)
                if self._referee.result:
                    return

    def _take_turns(self, contestants: Sequence[Contestant]) -> None:
        self._referee.start()
        while (seat := self._referee.actor) is not None:
            try:
                take_turn(contestants[seat], self._referee, seat)
            except Forfeit as forfeit:
                self._forfeit(seat, forfeit.reason)

    def _forfeit(self, seat: int, reason: str, *, loading: bool = False) -> None:
        if bot := self._processes.pop(seat, None):
            self._pin.forget(bot.pid)
            bot.close()
        self._referee.forfeit(seat, reason, loading=loading)

    def _gather(self) -> None:
        # A person or a debugger would hold the core for nothing.
        if self._longest < math.inf:
            self._pin.claim(bot.pid for bot in self._processes.values())
            self._pinned_at = time.monotonic()

    def _check(self) -> None:
        self._outer_check()
        now = time.monotonic()
        if now - self._pinned_at > _PINNED_SECONDS:
            self._pin.release()
            for bot in self._processes.values():
                bot.freeze_if_spent()
        if (lasted := now - self._started) > self._longest:
            raise SandboxFault(f"The machine was too busy to finish a match in {lasted:.0f} s.")
