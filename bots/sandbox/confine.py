"""What a process does to itself before it loads a bot, under either kind of sandbox."""

import ctypes
import fcntl
import os
import resource
import signal
import struct

from bots.runner.messages import Restrictions

REQUESTS, REPLIES = 3, 4

_MB = 1 << 20
_OPEN_FILES = 64

_PR_SET_PDEATHSIG = 1
_PR_SET_DUMPABLE = 4
_PR_SET_SECCOMP = 22
_PR_SET_CHILD_SUBREAPER = 36
_PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_libc.capset.argtypes = [ctypes.c_char_p, ctypes.c_char_p]


class _Filter(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


def adopt_orphans() -> None:
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def die_with(parent: int) -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def tell_pid() -> None:
    """The referee reads it back from the pipe of prints, translated out of any namespace."""
    fcntl.fcntl(1, fcntl.F_SETOWN, os.getpid())


def close_all_but_the_pipes() -> None:
    # Our interpreters start with three descriptors and open only a few more.
    os.closerange(REPLIES + 1, 1024)


def lock_down(restrictions: Restrictions, base_memory: int, program: bytes) -> None:
    """Set the limits, give up every privilege and load the seccomp `program`, all for good.

    `base_memory` is the address space that the fork server took. It is not held against the bot.
    """
    os.chdir(restrictions.folder)
    close_all_but_the_pipes()
    _limit(resource.RLIMIT_AS, base_memory + restrictions.memory_mb * _MB)
    _limit(resource.RLIMIT_CPU, restrictions.processor_seconds)
    _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
    for forbidden in (resource.RLIMIT_CORE, resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC):
        _limit(forbidden, 0)
    _check(_libc.capset(struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24)), "capset")
    # The limit on cores does not stop the kernel from piping a dump to a crash reporter.
    _prctl(_PR_SET_DUMPABLE, 0)
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)
    filter_ = _Filter(len(program) // 8, program)
    _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(filter_))


def _limit(kind: int, value: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _prctl(option: int, first: int, second: int = 0) -> None:
    _check(_libc.prctl(option, first, second, 0, 0), f"prctl({option})")


def _check(status: int, call: str) -> None:
    if status != 0:
        raise OSError(ctypes.get_errno(), f"{call}: {os.strerror(ctypes.get_errno())}")
