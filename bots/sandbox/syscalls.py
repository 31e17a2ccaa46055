"""The system calls that a bot may make. Any other fails with EPERM, an ordinary Python error.

Landlock guards only the opening of files, and older kernels less of that. So this list alone
must keep out truncation, changes of metadata, sockets, signals and tracing.
"""

import errno
import fcntl
import mmap
import os
import resource
import termios
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import pyseccomp
from pyseccomp import EQ, MASKED_EQ, Arg

from bots.sandbox.process import BWRAP_KILLED

_HARMLESS = {
    "descriptors": "read readv pread64 write writev lseek close dup dup2 dup3",
    "paths": "stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat",
    "folders": "getdents64 getcwd chdir",
    "memory": "brk munmap mremap mprotect",
    "time": "clock_gettime clock_getres gettimeofday time times getrusage",
    "waiting": "nanosleep clock_nanosleep select pselect6 poll ppoll pause",
    "own signals": "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall",
    "alarms": "alarm getitimer setitimer",
    "facts": "getpid gettid getuid geteuid getgid getegid getrlimit uname sysinfo getrandom",
}
# With O_DIRECT every read waits for the disk, and such a wait is free however long it lasts.
_MORE_THAN_READING = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC | os.O_DIRECT
# MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE and its registration, which concern the caller alone.
_SYNC_OWN_CORE = (32, 64)
_FUTEX_PRIVATE_WAITS_AND_WAKES = (128, 129, 137, 138)
_FUTEX_WITHOUT_CLOCK = 0xFF
_AS_A_TREE = 2  # which the kernel loads sooner than a list


@cache
def program() -> bytes:
    """The list as a BPF program. A call made as another architecture ends the process."""
    allowed = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    allowed.set_attr(pyseccomp.Attr.ACT_BADARCH, pyseccomp.KILL_PROCESS)
    with suppress(OSError):  # before libseccomp 2.5
        allowed.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, _AS_A_TREE)
    for name, *conditions in _rules():
        allowed.add_rule(pyseccomp.ALLOW, name, *conditions)
    # SQLite takes a read lock. It is told that it has one, which nobody else could see or wait for.
    allowed.add_rule(pyseccomp.ERRNO(0), "fcntl", Arg(1, EQ, fcntl.F_SETLK))
    read_end, write_end = os.pipe()
    with os.fdopen(read_end, "rb") as exported:
        with os.fdopen(write_end, "wb") as file:
            allowed.export_bpf(file)  # a few kilobytes, which a pipe holds
        return exported.read()


def _rules() -> Iterator[tuple[str | Arg, ...]]:
    yield from ((name,) for names in _HARMLESS.values() for name in names.split())
    yield "open", Arg(1, MASKED_EQ, _MORE_THAN_READING, os.O_RDONLY)
    yield "openat", Arg(2, MASKED_EQ, _MORE_THAN_READING, os.O_RDONLY)
    # Shared anonymous pages stay allocated when partly unmapped, which would evade the limit.
    yield "mmap", Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0)
    yield "mmap", Arg(3, MASKED_EQ, mmap.MAP_ANONYMOUS, 0)
    for advice in (mmap.MADV_DONTNEED, mmap.MADV_HUGEPAGE):
        yield "madvise", Arg(2, EQ, advice)
    for action in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        yield "fcntl", Arg(1, EQ, action)
    for request in (termios.FIOCLEX, termios.FIONCLEX):
        yield "ioctl", Arg(1, EQ, request)
    for operation in _FUTEX_PRIVATE_WAITS_AND_WAKES:
        yield "futex", Arg(1, MASKED_EQ, _FUTEX_WITHOUT_CLOCK, operation)
    for command in _SYNC_OWN_CORE:  # On ARM, wasmtime does that before it runs new machine code.
        yield "membarrier", Arg(0, EQ, command)
    yield "sched_getaffinity", Arg(0, EQ, 0)
    # It may read its own limits, and set that of its stack, as recipes for deep recursion do.
    yield "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0)
    yield "prlimit64", Arg(0, EQ, 0), Arg(1, EQ, resource.RLIMIT_STACK)
    # Any status but the one that means "killed from outside", which would undo a lost match.
    for bit in (1 << place for place in range(8)):
        yield "exit_group", Arg(0, MASKED_EQ, bit, bit & ~BWRAP_KILLED)
