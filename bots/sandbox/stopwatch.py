"""Measures the time that a bot is charged.

That is the most of three figures: the processor time that it used since its last answer; the time
that the referee waited for it, less the waits that the host caused; and a price for each time that
it gave up its core. How long a wait for a core or a disk lasts is the host's doing, but how often
a bot waits is its own.
"""

import os
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from bots.sandbox.process import READ_SECONDS

# The referee looks at the clock after each read. A much longer gap means that it was frozen.
_FROZEN_SECONDS = 3 * READ_SECONDS
# Asking the kernel who has queued takes longer than a quick bot's decision. So a wait this short
# costs only its processor time, and what the kernel said may be this old when a wait starts.
_QUICK_SECONDS = 0.0005
_RECENT_SECONDS = 0.005
_ASLEEP, _STOPPED_OR_ON_DISK = b"S", (b"T", b"t", b"D")
_PRICE_OF_A_WAIT = 0.0005
# Where a bot's waits last longer than this on average, the host has stalled.
_LONGEST_WAIT = 0.1
_MAJOR_FAULTS_FIELD = 9


class Stopwatch:
    """For one process. Without Linux it knows only wall time."""

    def __init__(self) -> None:
        self._held_before = 0.0
        self.held = 0.0
        """How long it has held its match up: what it was charged, or what its own waits lasted."""
        self._pid = 0
        self._waits = 0
        self._waits_before: int | None = None
        self._thread: threading.Thread | None = None
        self._their_queue, self._our_queue = _TimeQueued(), _TimeQueued()
        self._wall = self._mark = self._started = self._asked = self._we_queued = 0.0
        self._processor_before = self._they_queued_before = 0.0

    @property
    def used(self) -> float:
        """Its processor time since its last answer."""
        return self._read_processor() - self._processor_before

    def watch(self, pid: int) -> None:
        """What the process has used so far is not charged."""
        self._pid = pid
        self._their_queue.open(f"/proc/{pid}/schedstat")
        self._processor_before = self._read_processor()

    def start(self) -> None:
        self._wall, now = 0.0, time.perf_counter()
        self._waits_before = None
        if now - self._asked > _RECENT_SECONDS:
            if (thread := threading.current_thread()) is not self._thread:
                self._thread = thread
                self._our_queue.open("/proc/thread-self/schedstat")
            self._we_queued = self._our_queue.seconds()
            self._they_queued_before = self._their_queue.seconds()
            self._asked = now = time.perf_counter()
        self._started = self._mark = now

    def has_passed(self, allowance: float) -> bool:
        """Whether a bot that has not answered yet is certain to be over its allowance."""
        stretch, state = self._stretch(), self._state()
        if state not in _STOPPED_OR_ON_DISK:
            self._wall += stretch
        self._count_waits()
        if max(self.used, self._waits * _PRICE_OF_A_WAIT) > allowance:
            return True
        # The kernel counts a wait for a core only when it is over, so only a sleeper's is all in.
        queued = self._their_queue.seconds() - self._they_queued_before
        return state == _ASLEEP and self._wall - queued > allowance

    def stop(self) -> float:
        """The seconds to charge."""
        waited = 0.0
        if time.perf_counter() - self._started > _QUICK_SECONDS:
            waited = self._wall + self._stretch()
            waited -= self._their_queue.seconds() - self._they_queued_before
            self._asked = 0.0
            self._count_waits()
        before, self._processor_before = self._processor_before, self._read_processor()
        charge = max(self._processor_before - before, waited, self._waits * _PRICE_OF_A_WAIT)
        self.held = self._held_before = max(self.held, self._held_before + charge)
        self._waits = 0
        return charge

    def close(self) -> None:
        self._their_queue.close()
        self._our_queue.close()

    def _stretch(self) -> float:
        """The time since the last look in which the referee was neither queuing nor frozen."""
        now, we_queued = time.perf_counter(), self._our_queue.seconds()
        stretch = (now - self._mark) - (we_queued - self._we_queued)
        self._mark, self._we_queued = now, we_queued
        return stretch if stretch < _FROZEN_SECONDS else 0.0

    def _count_waits(self) -> None:
        """Count from the referee's first look, so that a quick decision costs no reading.

        A wait for a page that the host had taken away is not the bot's own.
        """
        if (lasted := time.perf_counter() - self._started) < READ_SECONDS:
            return
        with suppress(OSError):  # It has ended, or this is not Linux.
            faults = int(_facts(self._pid)[_MAJOR_FAULTS_FIELD])
            status = Path(f"/proc/{self._pid}/status").read_bytes()
            waits = sum(map(int, re.findall(rb"\nvoluntary_ctxt_switches:(.*)", status))) - faults
            if self._waits_before is None:
                self._waits_before = waits
            self._waits = max(0, waits - self._waits_before)
            self.held = self._held_before + min(lasted, self._waits * _LONGEST_WAIT)

    def _read_processor(self) -> float:
        if sys.platform != "linux":
            return 0.0
        try:
            # The id that clock_getcpuclockid(3) makes.
            return time.clock_gettime(~self._pid << 3 | 2)
        except OSError:  # It has ended.
            return self._processor_before

    def _state(self) -> bytes:
        try:
            return _facts(self._pid)[0]
        except OSError:
            return _ASLEEP


def _facts(pid: int) -> list[bytes]:
    """The fields of its `stat`, from its state on."""
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].split()


class _TimeQueued:
    """How long a task has queued for a core in all, where the kernel says."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._file: int | None = None

    def open(self, schedstat: str) -> None:
        self.close()
        with suppress(FileNotFoundError, PermissionError):
            self._file = os.open(schedstat, os.O_RDONLY)

    def seconds(self) -> float:
        if self._file is not None:
            try:
                self._seconds = int(os.pread(self._file, 80, 0).split()[1]) / 1e9
            except ProcessLookupError:
                self.close()
        return self._seconds

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None
