"""Confines a child of the fork server in place, with Landlock.

Landlock's layers intersect. The fork server takes on the long, exact list of library files once,
and each child adds a short one that also narrows the cache of bundles to its own.
"""

import os
from collections.abc import Sequence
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
        self._rules = _rough_rules(readable.paths, cache)
        # On 9p, as under WSL's /mnt/c, a rule holds only while something keeps its path open.
        for path in (cache, *readable.paths):
            os.open(path, os.O_PATH)
        exact = Ruleset(FSAccess.READ_FILE)
        exact.allow(cache, *readable.without_hidden())
        exact.apply()
        prepare_confined_interpreter()

    def run_bot(self, runner: Runner) -> NoReturn:
        """In a new child: wait to be told its restrictions, take them on, and play."""
        ruleset = Ruleset(self._everything)
        for path, access in self._rules.items():
            with suppress(FileNotFoundError):  # A game's file may have gone since it was loaded.
                ruleset.allow(path, rules=access)
        confine.tell_pid()
        requests = os.fdopen(confine.REQUESTS, "rb")
        restrictions = messages.RESTRICTIONS.decode(requests.readline())
        ruleset.allow(restrictions.folder, rules=_READ)
        ruleset.apply()
        confine.lock_down(restrictions, self._base_memory, self._program)
        RefereePipe(requests, confine.REPLIES).serve(runner)


def _rough_rules(paths: Sequence[Path], cache: Path) -> dict[str, FSAccess]:
    """One folder stands for its many libraries, since the exact list closes all else in it."""
    rules = {str(path): _READ for path in paths if path.is_dir()}
    for file in (path.resolve() for path in paths if not path.is_dir()):
        rough = file if cache.is_relative_to(file.parent) else file.parent
        rules.setdefault(str(rough), FSAccess.READ_FILE)
    return rules
