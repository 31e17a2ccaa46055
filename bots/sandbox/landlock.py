"""Confines a child of the fork server in place, with Landlock.

Landlock's layers intersect. The fork server takes on the long, exact list of library files once,
and each child adds a short one that also narrows the cache of bundles to its own.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from landlock import FSAccess, Ruleset

from bots.runner import messages
from bots.runner.pipe import RefereePipe, Runner
from bots.runner.preparation import prepare_confined_interpreter
from bots.sandbox import confine
from bots.sandbox.readable import ReadableFiles

_READ = FSAccess.READ_FILE | FSAccess.READ_DIR


class LandlockSandbox:
    def __init__(
        self, readable: ReadableFiles, cache: Path, base_memory: int, program: bytes
    ) -> None:
        self._base_memory = base_memory
        self._program = program
        self._everything = FSAccess.all()
        self._rules = _rules(readable.paths)
        # On 9p, as under WSL's /mnt/c, a rule holds only while something keeps its path open.
        for path in (cache, *readable.paths):
            os.open(path, os.O_PATH)
        exact = Ruleset(FSAccess.READ_FILE)
        exact.allow(cache, *readable.without_hidden())
        exact.apply()
        prepare_confined_interpreter()

    def run_bot(self, runner: Runner, warm_up: Callable[[], None]) -> NoReturn:
        """In a new child: wait to be told its restrictions, take them on, and play."""
        ruleset = Ruleset(self._everything)
        for path, access in self._rules:
            with suppress(FileNotFoundError):  # A game's file may have gone since it was loaded.
                ruleset.allow(path, rules=access)
        warm_up()
        requests = os.fdopen(confine.REQUESTS, "rb")
        restrictions = messages.RESTRICTIONS.decode(requests.readline())
        ruleset.allow(restrictions.folder, rules=_READ)
        ruleset.apply()
        confine.lock_down(restrictions, self._base_memory, self._program)
        RefereePipe(requests, confine.REPLIES).serve(runner)


def _rules(paths: Iterable[Path]) -> list[tuple[str, FSAccess]]:
    return [(str(path), _READ if path.is_dir() else FSAccess.READ_FILE) for path in paths]
