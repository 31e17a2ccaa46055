"""Keeps a quick match on one core, and the making and ending of its processes on the others.

Of the referee and the bots, only one runs at a time, and waking a process on another core
takes longer than a quick bot's whole decision. A fork, too, is several times slower when the
processes that shared its memory have just ended on another core.
"""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from bots.sandbox.locks import try_lock

_THIS_THREAD = 0
_CORE_FIELD = 36


class CorePin:
    """A core that no other match has claimed. If there is none, the scheduler decides."""

    def __init__(self) -> None:
        self._lock: int | None = None
        self._pids: list[int] = []
        self._core: set[int] = set()
        self._allowed: set[int] = set()

    def claim(self, pids: Iterable[int]) -> None:
        """Move these processes and the calling thread to one core, if possible the current one."""
        if self._lock is None:
            self._find_a_core()
        if self._lock is not None:
            self._pids = [*filter(None, pids)]
            _move([_THIS_THREAD, *self._pids], self._core)

    def forget(self, pid: int) -> None:
        """That process is about to end, and its id may then be another's."""
        self._pids = [each for each in self._pids if each != pid]

    def send_away(self) -> None:
        """Move those processes to the other cores, to end there."""
        if self._lock is not None and (others := self._allowed - self._core):
            _move(self._pids, others)
            self._pids = []

    def release(self) -> None:
        if self._lock is not None:
            _move([_THIS_THREAD, *self._pids], self._allowed)
            os.close(self._lock)
            self._lock = None

    def _find_a_core(self) -> None:
        if sys.platform != "linux":
            return
        self._allowed = os.sched_getaffinity(_THIS_THREAD)
        facts = Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()
        for core in sorted(self._allowed, key=lambda core: core != int(facts[_CORE_FIELD])):
            self._lock = try_lock(Path(f"/sys/devices/system/cpu/cpu{core}"))
            if self._lock is not None:
                self._core = {core}
                return


def _move(pids: Iterable[int], cores: set[int]) -> None:
    assert sys.platform == "linux"
    for pid in pids:
        # A bot may have died, or a service manager may forbid the call. Neither stops a match.
        with suppress(OSError):
            os.sched_setaffinity(pid, cores)
