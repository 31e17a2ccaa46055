"""Waiting for things, and finding the processes that a test has started."""

import atexit
import contextlib
import os
import signal
import socket
import time
from pathlib import Path


def wait_for(condition, what, seconds=90):
    """The condition's first true value. The deadline is there to end a hang, not to time it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.1)
    return value


def free_port():
    """A port that refuses connections until the test starts a server on it.

    It stays bound, or the kernel could lend it to another test's connection in the meantime.
    A server shares it through SO_REUSEADDR, as long as the holder does not listen.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    atexit.register(holder.close)
    return holder.getsockname()[1]


def children(pid):
    found = []
    with contextlib.suppress(OSError):  # a process, or one of its threads, may end at any moment
        for thread in list(Path(f"/proc/{pid}/task").iterdir()):
            with contextlib.suppress(OSError):
                found += map(int, (thread / "children").read_text().split())
    return found


def family(pid):
    """A process and all its descendants, parents first."""
    return [pid, *(each for child in children(pid) for each in family(child))]


def freeze(pids):
    """Tell them to stop, and say whether every thread of theirs has done so yet."""
    send(pids, signal.SIGSTOP)
    states = set()
    for pid in pids:
        with contextlib.suppress(OSError):
            for thread in list(Path(f"/proc/{pid}/task").iterdir()):
                states.add((thread / "stat").read_bytes().rpartition(b")")[2].split()[0])
    return states <= {b"T", b"Z"}


def title(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes().replace(b"\0", b" ").decode().strip()
    return ""


def is_alive(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def send(pids, signal):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal)
