"""One match between two bundles, from starting their processes to the log and the reports."""

import math
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from typing import Protocol

from bots.bundle import Bundle
from bots.limits import Clock, Limits
from bots.runner.messages import Cell, Load
from bots.sandbox.cores import Core
from bots.sandbox.faults import SandboxFault
from bots.sandbox.player import ProcessPlayer
from bots.sandbox.prints import Prints
from bots.sandbox.process import Process, wait_until_ready
from bots.sandbox.report import Played, Report
from bots.sandbox.shelf import Shelf
from engine import CHANCE, Game, Turn
from engine.dice import bot_seed
from engine.log import Log
from engine.referee import Forfeit, Referee

# A match that lasts longer gains little from one core, and may lose much on a crowded one.
_PINNED_SECONDS = 0.25


class Launcher(Protocol):
    shelf: Shelf

    @property
    def alive(self) -> bool: ...

    def start(self, cell: Cell) -> Process: ...

    def close(self) -> None: ...


class Seated(Protocol):
    prints: Prints
    error: str
    times: list[float]

    def load(self, load: Load) -> None: ...

    def __call__(self, turn: Turn) -> str: ...

    def close(self) -> None: ...


def longest_match(clock: Clock) -> int:
    """Seconds after which a match is given up as our fault: ten times what two clocks hold."""
    return math.ceil(10 * 2 * (clock.load + clock.bank + 1000 * clock.increment)) + 60


class Match:
    def __init__(
        self,
        game: Game,
        bundles: Sequence[Bundle],
        seed: str,
        limits: Limits,
        aborted: threading.Event,
    ) -> None:
        self._referee = Referee(game, seed)
        self._bundles = bundles
        self._limits = limits
        self._aborted = aborted
        self._core = Core()
        self._started = time.monotonic()
        self._longest: float = longest_match(limits.clock)

    def play(self, launcher: Launcher, guests: Mapping[int, Seated]) -> Played:
        """Each seat that has no guest in this process gets a process from the launcher."""
        if guests:
            self._longest = math.inf
        with ExitStack() as stack:
            processes = {
                seat: stack.enter_context(closing(launcher.start(self._cell(launcher, bundle))))
                for seat, bundle in enumerate(self._bundles)
                if seat not in guests
            }
            seated = dict(guests)
            for seat, process in processes.items():
                wait_until_ready(process, self._check)
                player = ProcessPlayer(process, self._limits, self._step, self._check)
                seated[seat] = stack.enter_context(closing(player))
            stack.callback(self._core.release)
            self._core.claim(process.pid for process in processes.values())
            players = [seated[0], seated[1]]
            log = self._referee_them(players)
        reports = [Report(each.prints.by_step(), each.error, sum(each.times)) for each in players]
        return Played(self._completed(log, players), (reports[0], reports[1]))

    def _cell(self, launcher: Launcher, bundle: Bundle) -> Cell:
        folder = launcher.shelf.folder_of(bundle)
        return Cell(str(folder), self._limits.memory_mb, longest_match(self._limits.clock))

    def _referee_them(self, players: Sequence[Seated]) -> Log:
        game, seed = self._referee.game, self._referee.seed
        for seat, (player, bundle) in enumerate(zip(players, self._bundles, strict=True)):
            try:
                player.load(Load(game.name, game.rules, seat, bundle.entry, bot_seed(seed, seat)))
            except Forfeit as forfeit:
                return self._referee.forfeit(seat, forfeit.reason, loading=True)
        return self._referee.play(players)

    def _completed(self, log: Log, players: Sequence[Seated]) -> Log:
        times = [iter(player.times[1:]) for player in players]
        for step in log["steps"]:
            if step["actor"] != CHANCE:
                step["ms"] = round(next(times[step["actor"]]) * 1000, 1)
        log["players"] = [{"sha256": bundle.sha256} for bundle in self._bundles]
        return log | {"clock": asdict(self._limits.clock)}

    def _step(self) -> int:
        return len(self._referee.steps)

    def _check(self) -> None:
        if self._aborted.is_set():
            raise SandboxFault("The match was aborted.")
        lasted = time.monotonic() - self._started
        if lasted > _PINNED_SECONDS:
            self._core.release()
        if lasted > self._longest:
            raise SandboxFault(f"The machine was too busy to finish a match in {lasted:.0f} s.")
