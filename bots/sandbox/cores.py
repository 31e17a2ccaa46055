"""Keeps a quick match on one core.

Only one of its three processes runs at a time, and waking a process on another core takes longer
than a quick bot's whole decision.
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
        self._allowed: set[int] = set()

    def claim(self, pids: Iterable[int]) -> None:
        """Move these processes and the calling thread to one core, if possible the current one."""
        if sys.platform != "linux":
            return
        self._pids = [_THIS_THREAD, *filter(None, pids)]
        self._allowed = os.sched_getaffinity(_THIS_THREAD)
        facts = Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()
        for core in sorted(self._allowed, key=lambda core: core != int(facts[_CORE_FIELD])):
            self._lock = try_lock(Path(f"/sys/devices/system/cpu/cpu{core}"))
            if self._lock is not None:
                self._move_to({core})
                return

    def release(self) -> None:
        if self._lock is not None:
            self._move_to(self._allowed)
            os.close(self._lock)
            self._lock = None

    def _move_to(self, cores: set[int]) -> None:
        for pid in self._pids:
            # A bot may have died, or a service manager may forbid the call. Neither stops a match.
            with suppress(OSError):
                os.sched_setaffinity(pid, cores)
