"""What the referee needs of a bot's process, and the faults that are no bot's doing."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

BACKGROUND_NICENESS = 7
READ_SECONDS = 0.025
# Bubblewrap reports a death by signal as a shell does, as 128 and the signal's number.
BWRAP_KILLED = 128 + 9
# SIGHUP, SIGINT, SIGQUIT, SIGKILL and SIGTERM, which a confined bot has no way to send itself.
KILLED_FROM_OUTSIDE = (-1, -2, -3, -9, -15, BWRAP_KILLED)

_START_SECONDS = 120


class Process(Protocol):
    status: int | None
    """None until `read` finds that it has ended. Then its exit status, or minus a signal."""

    @property
    def pid(self) -> int:
        """It may be 0 until the process is ready, and is 0 once it has gone."""

    def send(self, data: bytes) -> None:
        """Never waits."""

    def read(self) -> tuple[bytes, bytes]:
        """What it has said to the referee, and what it has printed. Waits up to READ_SECONDS."""

    def close(self) -> None:
        """End it."""


class SandboxFault(Exception):
    """Our fault, not a bot's: the match has no result and should be played again."""


class NoSandbox(SandboxFault):
    """Nothing on this machine can confine a bot. The message says how to mend that."""


class FailedStart(SandboxFault):
    """A process gave up before it was ready for a bot."""


def wait_until_ready(process: Process, check: Callable[[], None] = lambda: None) -> None:
    """No bot's code has run yet, so whatever goes wrong here is our fault."""
    complaints, deadline = b"", time.monotonic() + _START_SECONDS
    while process.status is None and time.monotonic() < deadline:
        check()
        said, printed = process.read()
        if said:
            return
        complaints += printed
    if process.status is None or process.status < 0:
        raise SandboxFault("A process for a bot hung or was killed as it started.")
    raise FailedStart(f"A process for a bot could not start: {last_line(complaints)}")


def send_signal(pid: int, name: str) -> None:
    """Nothing happens if the process has gone, or the system has no such signal."""
    if pid and hasattr(signal, name):
        with suppress(ProcessLookupError):
            os.kill(pid, getattr(signal, name))


def lower_priority(pid: int) -> None:
    """To that of the ladder's matches, unless it is lower already."""
    if sys.platform != "win32":
        with suppress(OSError):  # it may have died, or a service manager may forbid the call
            niceness = max(BACKGROUND_NICENESS, os.getpriority(os.PRIO_PROCESS, pid))
            os.setpriority(os.PRIO_PROCESS, pid, niceness)


def last_line(complaints: bytes) -> str:
    return complaints.decode(errors="replace").strip().rpartition("\n")[2] or "it gave no reason"
