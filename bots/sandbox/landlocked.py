"""Confines a child of the fork server in place, with Landlock.

Landlock's layers intersect. The fork server takes on the long, exact list of library files once,
and each child adds a short one that also narrows the shelf of bundles to its own.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

from landlock import FSAccess, Ruleset

from bots.runner import messages
from bots.runner.loop import Runner
from bots.sandbox import confine
from bots.sandbox.readable import Readable

_READ = FSAccess.READ_FILE | FSAccess.READ_DIR


class Landlocked:
    def __init__(self, readable: Readable, shelf: Path, footprint: int, program: bytes) -> None:
        self._footprint = footprint
        self._program = program
        self._everything = FSAccess.all()
        self._rules = _rules(readable.paths)
        exact = Ruleset(FSAccess.READ_FILE)
        exact.allow(shelf, *readable.without_hidden())
        exact.apply()
        confine.prepare_confined_interpreter()

    def run_bot(self) -> NoReturn:
        """In a new child: wait to be given a cell, enter it, and play."""
        ruleset = Ruleset(self._everything)
        for path, access in self._rules:
            ruleset.allow(path, rules=access)
        orders = os.fdopen(confine.ORDERS, "rb")
        cell = messages.CELL.decode(orders.readline())
        ruleset.allow(cell.folder, rules=_READ)
        ruleset.apply()
        confine.lock_down(cell, self._footprint, self._program)
        Runner(orders, confine.REPLIES).run()


def _rules(paths: Iterable[Path]) -> list[tuple[str, FSAccess]]:
    return [(str(path), _READ if path.is_dir() else FSAccess.READ_FILE) for path in paths]
