"""Seats that are filled in the referee's own process: by a function, or by a bot to debug."""

import os
import sys
import time
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bots.bundle import Bundle
from bots.limits import Clock
from bots.sandbox.player import Report
from engine import Game
from engine.referee import Forfeit, Player
from engine.turn import Turn


class FunctionPlayer:
    """It is never out of time, and its prints go wherever this process's do."""

    def __init__(self, act: Player) -> None:
        self.times: list[float] = []
        self._act = act
        self._error = ""

    def load(self) -> None:
        self.times.append(0.0)

    def ask(self, turn: Turn, step: int) -> object:
        with self._timed():
            return self._act(turn)

    def forfeit(self, reason: str, error: str) -> Forfeit:
        self._error = error
        return Forfeit(reason)

    def report(self) -> Report:
        return Report([], self._error, sum(self.times))

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        except Forfeit as forfeit:
            if isinstance(forfeit.__cause__, BdbQuit | KeyboardInterrupt):
                raise KeyboardInterrupt from None
            self._error = forfeit.error
            raise
        finally:
            self.times.append(time.perf_counter() - started)


class DebuggedBot(FunctionPlayer):
    """A Python bot, loaded where a debugger can reach it."""

    def __init__(self, game: Game, entry: Path, root: Path, seed: int, clock: Clock) -> None:
        from bots.runner.bot import Bot  # which loads numpy

        self._bot = Bot(entry, root, lists_some=game.accepts is not None)
        super().__init__(self._bot)
        self._seed = seed
        self._time_left = clock.bank + clock.increment
        self._before = Path.cwd(), sys.path[:], sys.argv, sys.modules.copy()
        self._folders = {entry.parent, root}

    def load(self) -> None:
        with self._timed():
            self._bot.load(self._seed)

    def ask(self, turn: Turn, step: int) -> object:
        turn.time_left = self._time_left
        return super().ask(turn, step)

    def close(self) -> None:
        """Put back what loading changed, and forget the bot's own modules."""
        folder, sys.path[:], sys.argv, modules = self._before
        os.chdir(folder)
        for name in sys.modules.keys() - modules.keys():
            if self._is_the_bots(name):
                del sys.modules[name]
        sys.modules.update(modules)

    def _is_the_bots(self, module: str) -> bool:
        tops = [folder / module.partition(".")[0] for folder in self._folders]
        return module == "bot" or any(t.is_dir() or t.with_suffix(".py").exists() for t in tops)


def entry_in(source: Path | None, bundle: Bundle) -> Path | None:
    """The author's own copy of a bundle's entry, if the reader did no more than rename it."""
    if source is None or "/" in bundle.entry:
        return None
    source = source.resolve()
    others = bundle.files.keys() - {bundle.entry}
    copies = [
        path
        for path in (source.rglob("*.py") if source.is_dir() else [source])
        if path.suffix == ".py" and _is_a_copy(path, bundle.files[bundle.entry])
        if all(_is_a_copy(path.parent / name, bundle.files[name]) for name in others)
    ]
    return min(copies, key=lambda path: (len(path.parts), path.name != bundle.entry), default=None)


def _is_a_copy(path: Path, content: bytes) -> bool:
    from bots.uploads.source import canonical_source, is_source

    if not path.is_file():
        return False
    return not is_source(path.name) or canonical_source(path.read_bytes()) == content
