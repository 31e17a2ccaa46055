"""Plays matches between bundles, each bot in a fresh, confined process."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Self

from bots.bundle import Bundle, StoredBundle
from bots.limits import Limits
from bots.sandbox.in_process import DebuggedBot, FunctionPlayer, entry_in
from bots.sandbox.launcher import Launcher, check_kind
from bots.sandbox.match import Match, Played
from bots.sandbox.player import Contestant, Report
from bots.sandbox.process import NoSandbox, SandboxFault
from bots.sandbox.seat import BotProcess, SeatedBot
from engine import Game
from engine.dice import bot_seed
from engine.referee import Player

__all__ = ["Arena", "NoSandbox", "Played", "Report", "SandboxFault", "SeatedBot", "StoredBundle"]

_DEFAULT_LIMITS = Limits()


class Arena:
    """Starts nothing until it is first used. Threads may share it.

    `kind` forces "landlock" or "bubblewrap". `confined=False` runs bots with all the rights of
    this process and no limit on memory: that is only for an author's own files. A `thrifty`
    arena frees its fork servers' memory once it has been idle for a while.
    """

    def __init__(
        self, *, confined: bool = True, kind: str | None = None, thrifty: bool = False
    ) -> None:
        check_kind(kind)
        self._new_launcher = partial(Launcher, confined=confined, kind=kind, thrifty=thrifty)
        self._launcher: Launcher | None = None
        self._users = 0
        self._aborts = 0
        self._changing = threading.RLock()

    def play(
        self,
        game: Game,
        bundles: Sequence[Bundle | StoredBundle | Player],
        seed: str,
        limits: Limits = _DEFAULT_LIMITS,
        *,
        dismissed: threading.Event | None = None,
        slow: threading.Event | None = None,
    ) -> Played:
        """A bot's failure is a result. Ours raises SandboxFault, and the game's GameFault.

        Each seat takes a bundle, or else a function, which runs in this process and off the clock.
        Setting `dismissed` is `abort` for this match alone. Setting `slow` lowers its bots'
        priority for the processor.
        """
        game.check_seats(len(bundles))
        seats = [FunctionPlayer(each) if callable(each) else each for each in bundles]
        with self._launching() as launcher:
            match = Match(game, seed, limits, self._abort_check(dismissed), slow)
            played = match.play(launcher, seats)
        return _with_hashes(played, bundles)

    def play_in_process(
        self,
        game: Game,
        bundles: Sequence[Bundle],
        seed: str,
        limits: Limits = _DEFAULT_LIMITS,
        *,
        seat: int = 0,
        source: Path | None = None,
    ) -> Played:
        """Play with the Python bot in `seat` inside this process, unconfined and off the clock.

        Give the file or folder that its bundle was read from as `source`, and breakpoints set
        there will be hit. Quitting the debugger raises KeyboardInterrupt.
        """
        game.check_seats(len(bundles))
        with self._launching() as launcher, launcher.cache.unpacked(bundles[seat]) as files:
            own = entry_in(source, bundles[seat])
            entry, root = (own, own.parent) if own else (files.folder / files.entry, files.folder)
            debugged = DebuggedBot(game, entry, root, bot_seed(seed, seat), limits.clock)
            with closing(debugged):
                seats: list[Bundle | Contestant] = [*bundles]
                seats[seat] = debugged
                played = Match(game, seed, limits, self._abort_check()).play(launcher, seats)
        return _with_hashes(played, bundles)

    def seat(
        self,
        game: Game,
        bundle: Bundle | StoredBundle,
        seat: int,
        seed: str,
        limits: Limits = _DEFAULT_LIMITS,
        *,
        dismissed: threading.Event | None = None,
        slow: threading.Event | None = None,
    ) -> SeatedBot:
        """One bot for a match that the caller referees, however slowly. Close it afterwards.

        Setting `dismissed` is `abort` for this bot alone, and `slow` is as for `play`.
        """
        with ExitStack() as stack:
            launcher = stack.enter_context(self._launching())
            check = self._abort_check(dismissed)
            bot = BotProcess(launcher, game, bundle, seat, seed, limits, check, slow=slow)
            stack.callback(bot.close)
            return SeatedBot(bot, stack.pop_all().close)

    def abort(self) -> None:
        """From another thread: make each match in play and each open seat raise SandboxFault."""
        self._aborts += 1

    def close(self) -> None:
        """End every process and remove every file that the arena made."""
        self.abort()
        with self._changing:
            launcher, self._launcher = self._launcher, None
            if launcher:
                launcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _abort_check(self, dismissed: threading.Event | None = None) -> Callable[[], None]:
        aborts_before = self._aborts

        def check() -> None:
            if self._aborts != aborts_before or (dismissed and dismissed.is_set()):
                raise SandboxFault("The match was aborted.")

        return check

    @contextmanager
    def _launching(self) -> Iterator[Launcher]:
        with self._changing:
            self._users += 1
        failed = True
        try:
            with self._changing:
                launcher = self._launcher = self._launcher or self._new_launcher()
            yield launcher
            failed = False
        except OSError as error:
            raise SandboxFault(f"The machine could not run the match: {error}") from error
        finally:
            with self._changing:
                self._users -= 1
                # Whatever was half done, the next match starts clean.
                if failed and not self._users:
                    self.close()


def _with_hashes(played: Played, bundles: Sequence[Bundle | StoredBundle | Player]) -> Played:
    played.log["players"] = [{} if callable(each) else {"sha256": each.sha256} for each in bundles]
    return played
