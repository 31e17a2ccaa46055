"""A bot in its seat: one process, from its start to the end of one match."""

import math
import mmap
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from bots import wasm
from bots.bundle import Bundle, StoredBundle
from bots.limits import Clock, Limits
from bots.runner.messages import Load, Restrictions
from bots.sandbox.compiling import compile_once
from bots.sandbox.interpreter import Preload
from bots.sandbox.launcher import Launcher
from bots.sandbox.player import ProcessPlayer, Report, share_of_the_bound, take_turn
from bots.sandbox.prints import Prints
from bots.sandbox.process import lower_priority, send_signal, wait_until_ready
from engine import Game, Turn
from engine.dice import bot_seed
from engine.referee import Referee
from engine.registry import find_game
from engine.turn import View


def longest_match(clock: Clock, seats: int) -> int:
    """Seconds after which a match is given up as our fault. The referee has a share too."""
    return math.ceil((seats + 1) * share_of_the_bound(clock))


class BotProcess(ProcessPlayer):
    """Making one starts the process and does not wait for it. Then `load` it, and `ask` it."""

    def __init__(
        self,
        launcher: Launcher,
        game: Game,
        bundle: Bundle | StoredBundle,
        seat: int,
        seed: str,
        limits: Limits,
        check: Callable[[], None],
        view_at: Callable[[int], View] | None = None,
        slow: threading.Event | None = None,
    ) -> None:
        self.launcher, self.seat = launcher, seat
        self._outer_check, self._slow = check, slow
        with ExitStack() as stack:
            self._files = files = stack.enter_context(launcher.cache.unpacked(bundle))
            self._is_wasm = files.runtime == "wasm"
            # A module never runs the rules, and its process needs room for the machine code.
            is_added = game.origin.files and not self._is_wasm
            games = ((game.origin[:], game.rules),) if is_added else ()
            memory_mb = limits.memory_mb + wasm.RUNTIME_MB * self._is_wasm
            seconds = longest_match(limits.clock, game.seats)
            restrictions = Restrictions(str(files.folder), memory_mb, seconds)
            is_earlier = bool(games) and (find_game(game.name) or game).origin != game.origin
            process = launcher.start(Preload(files.runtime, games, is_earlier), restrictions)
            stack.callback(process.close)
            super().__init__(process, limits, self._look, None if self._is_wasm else view_at)
            self._load = Load(
                game.name,
                game.rules,
                seat,
                files.entry,
                bot_seed(seed, seat),
                limits.memory_mb,
                lists_some=game.accepts is not None,
            )
            self._held = stack.pop_all()

    @property
    def pid(self) -> int:
        return self._process.pid

    def load(self) -> None:
        wait_until_ready(self._process, self._check)
        if self._is_wasm and (refusal := compile_once(self.launcher, self._files, self._check)):
            raise self.forfeit(refusal.reason, refusal.error)
        self.send_load(self._load)

    def close(self) -> None:
        with self._held:
            super().close()

    def _look(self) -> None:
        self._outer_check()
        if self._slow and self._slow.is_set() and self.pid:
            lower_priority(self.pid)
            self._slow = None


class SeatedBot:
    """A bot that is asked turn by turn from outside, and is frozen in between.

    Whatever runs it raises Forfeit if it has lost, and SandboxFault if we have failed.
    Any thread may use it, but only one at a time.
    """

    def __init__(self, bot: BotProcess, close: Callable[[], None]) -> None:
        self._bot = bot
        self._close = close

    @property
    def times(self) -> list[float]:
        """The seconds charged for loading, and then for each decision."""
        return self._bot.times

    @property
    def prints(self) -> Prints:
        return self._bot.prints

    @property
    def resident_mb(self) -> float:
        """The memory that it holds as it sleeps, shared pages included. Off Linux that is 0."""
        try:
            pages = int(Path(f"/proc/{self._bot.pid}/statm").read_text().split()[1])
        except OSError:
            return 0.0
        return pages * mmap.PAGESIZE / 2**20

    def load(self) -> None:
        with self._thawed():
            self._bot.load()
        self._bot.launcher.fork_ahead(1)

    def take_turn(self, referee: Referee) -> None:
        """Make the decision that the referee waits for from its seat, and hand that in, timed."""
        with self._thawed():
            take_turn(self._bot, referee, self._bot.seat)

    def ask(self, turn: Turn, step: int) -> str:
        """Its answer, which in a game with `accepts` may be illegal. Prints go under `step`."""
        with self._thawed():
            return self._bot.ask(turn, step)

    def ask_again(self, turn: Turn, step: int, seconds: float) -> None:
        """Take it through a turn for which an earlier process was charged `seconds`.

        It is charged the same, and forfeits only if it overruns its clock by a whole bank.
        """
        with self._thawed(), self._bot.charging(seconds):
            self._bot.ask(turn, step)

    def report(self) -> Report:
        return self._bot.report()

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    @contextmanager
    def _thawed(self) -> Iterator[None]:
        send_signal(self._bot.pid, "SIGCONT")
        try:
            yield
        finally:
            send_signal(self._bot.pid, "SIGSTOP")
