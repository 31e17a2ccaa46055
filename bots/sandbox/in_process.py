"""A bot in the referee's own process, where a debugger can reach it."""

import os
import sys
import time
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bots.bundle import Bundle
from bots.limits import Clock
from bots.runner.bot import Bot
from bots.runner.messages import Load
from bots.sandbox.prints import Prints
from bots.uploads.source import canonical_source
from engine.referee import Forfeit
from engine.turn import Turn


class InProcessPlayer:
    """It is never out of time, and its prints go wherever this process's do."""

    def __init__(self, entry: Path, clock: Clock) -> None:
        self.prints = Prints(0)
        self.error = ""
        self.times: list[float] = []
        self._bot = Bot(entry)
        self._time_left = clock.bank + clock.increment
        self._before = Path.cwd(), sys.path[:], sys.argv, sys.modules.copy()
        self._folder = entry.parent

    def load(self, load: Load) -> None:
        with self._timed():
            self._bot.load(load.seed)

    def __call__(self, turn: Turn) -> str:
        turn.time_left = self._time_left
        with self._timed():
            return self._bot(turn)

    def close(self) -> None:
        """Put back what loading changed, and forget the bot's own modules."""
        folder, sys.path[:], sys.argv, modules = self._before
        os.chdir(folder)
        for name in sys.modules.keys() - modules.keys():
            if self._is_the_bots(name):
                del sys.modules[name]
        sys.modules.update(modules)

    def _is_the_bots(self, module: str) -> bool:
        top = self._folder / module.partition(".")[0]
        return module == "bot" or top.is_dir() or top.with_suffix(".py").exists()

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        except Forfeit as forfeit:
            if isinstance(forfeit.__cause__, BdbQuit | KeyboardInterrupt):
                raise KeyboardInterrupt from None
            self.error = forfeit.error
            raise
        finally:
            self.times.append(time.perf_counter() - started)


def entry_in(source: Path | None, bundle: Bundle) -> Path | None:
    """The author's own copy of a bundle's entry, which the upload reader may have renamed."""
    if source is None:
        return None
    source = source.resolve()
    copies = [
        path
        for path in (source.rglob("*.py") if source.is_dir() else [source])
        if path.suffix == ".py" and path.is_file()
        if canonical_source(path.read_bytes()) == bundle.files[bundle.entry]
    ]
    return min(copies, key=lambda path: (len(path.parts), path.name != bundle.entry), default=None)
