"""WASI preview 1, as Python functions. Wasmtime's own starts threads, which the sandbox forbids."""

import errno
import random
import struct
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NoReturn

from wasmtime import Caller, Func, FuncType, ImportType, Module, Store

from bots.wasm.files import Files
from bots.wasm.memory import GuestMemory

_ERROR_NUMBERS = {
    errno.EACCES: 2,
    errno.EBADF: 8,
    errno.EFAULT: 21,
    errno.EINVAL: 28,
    errno.EISDIR: 31,
    errno.EMFILE: 33,
    errno.ENAMETOOLONG: 37,
    errno.ENOENT: 44,
    errno.ENOSYS: 52,
    errno.ENOTDIR: 54,
    errno.EROFS: 69,
    errno.ESPIPE: 70,
}
# A language's library imports these whether or not a bot uses them, so they fail only if called.
_FIXED_ANSWERS = {
    name: _ERROR_NUMBERS.get(error, 0)
    for error, names in {
        0: "environ_get fd_advise fd_datasync fd_fdstat_set_flags fd_sync sched_yield",
        errno.EINVAL: "path_readlink",
        errno.ENOSYS: "fd_fdstat_set_rights fd_renumber proc_raise "
        "sock_accept sock_recv sock_send sock_shutdown",
        errno.EROFS: "fd_allocate fd_filestat_set_size fd_filestat_set_times fd_pwrite "
        "path_create_directory path_filestat_set_times path_link path_remove_directory "
        "path_rename path_symlink path_unlink_file",
    }.items()
    for name in names.split()
}
_CLOCKS = (time.time_ns, time.perf_counter_ns, time.process_time_ns, time.process_time_ns)
_MONOTONIC, _FIRST_READING = 1, 10**15
_PROGRAM_NAME = b"bot.wasm\0"
_TIMER, _ABSOLUTE_TIME = 0, 1
_MOST_SUBSCRIPTIONS = 64


class System:
    """The calls that concern no file. Each method is the call of that name."""

    def __init__(self, memory: GuestMemory, seed: int, on_exit: Callable[[int], NoReturn]) -> None:
        self._memory = memory
        self._random = random.Random(seed)
        self._on_exit = on_exit
        self._offset: int | None = None

    def args_sizes_get(self, number_at: int, size_at: int) -> None:
        self._memory.pack("I", number_at, 1)
        self._memory.pack("I", size_at, len(_PROGRAM_NAME))

    def args_get(self, pointers_at: int, text_at: int) -> None:
        self._memory.pack("I", pointers_at, text_at)
        self._memory.write(text_at, _PROGRAM_NAME)

    def environ_sizes_get(self, number_at: int, size_at: int) -> None:
        self._memory.pack("I", number_at, 0)
        self._memory.pack("I", size_at, 0)

    def clock_res_get(self, _clock: int, resolution_at: int) -> None:
        self._memory.pack("Q", resolution_at, 1000)

    def clock_time_get(self, clock: int, _precision: int, time_at: int) -> None:
        self._memory.pack("Q", time_at, self._now(clock))

    def random_get(self, buffer_at: int, size: int) -> None:
        buffer = self._memory.at(buffer_at, size)
        for start in range(0, size, 1 << 16):
            part = buffer[start : start + (1 << 16)]
            part[:] = self._random.randbytes(len(part))

    def poll_oneoff(self, wishes_at: int, events_at: int, number: int, number_at: int) -> None:
        """A descriptor is always ready. With timers alone, this sleeps until the first is due."""
        if not 0 < number <= _MOST_SUBSCRIPTIONS:
            raise OSError(errno.EINVAL, "no subscriptions, or too many")
        waits = []
        for index in range(number):
            tag, kind, clock, due, flags = self._memory.unpack(
                "QB7xI4xQ8xH", wishes_at + 48 * index
            )
            if kind == _TIMER and flags & _ABSOLUTE_TIME:
                due -= self._now(clock)
            wait = due if kind == _TIMER else 0
            waits.append((max(wait, 0), struct.pack("<Q2xB21x", tag, kind)))
        shortest = min(wait for wait, _ in waits)
        time.sleep(min(shortest / 1e9, 1e6))
        events = [event for wait, event in waits if wait == shortest]
        self._memory.write(events_at, b"".join(events))
        self._memory.pack("I", number_at, len(events))

    def proc_exit(self, status: int) -> NoReturn:
        self._on_exit(status)

    def _now(self, clock: int) -> int:
        """The monotonic clock's first reading is fixed, since Go 1.21 seeds its numbers with it."""
        if clock >= len(_CLOCKS):
            raise OSError(errno.EINVAL, "no such clock")
        now = _CLOCKS[clock]()
        if clock != _MONOTONIC:
            return now
        if self._offset is None:
            self._offset = _FIRST_READING - now
        return now + self._offset


def offers(wanted: ImportType) -> bool:
    """Whether we have this import, with the arguments and the result that the module expects."""
    name, kind = wanted.name or "", wanted.type
    if wanted.module != "wasi_snapshot_preview1" or not isinstance(kind, FuncType):
        return False
    if list(map(str, kind.results)) != ([] if name == "proc_exit" else ["i32"]):
        return False
    if name in _FIXED_ANSWERS:
        return True
    call = None if name.startswith("_") else vars(Files).get(name) or vars(System).get(name)
    integers = all(str(each) in ("i32", "i64") for each in kind.params)
    return call is not None and integers and call.__code__.co_argcount == 1 + len(kind.params)


def imports_for(
    module: Module,
    store: Store,
    memory: GuestMemory,
    files: Files,
    system: System,
    calling: Callable[[], AbstractContextManager[None]],
) -> list[Func]:
    """What a module imports, all of which we offer. Each call is made inside `calling()`."""

    def function(name: str, kind: FuncType) -> Func:
        if name in _FIXED_ANSWERS:
            return Func(store, kind, lambda *_: _FIXED_ANSWERS[name])
        call = getattr(files, name, None) or getattr(system, name)
        # Addresses and sizes come as signed numbers.
        masks = [0xFFFFFFFF if str(each) == "i32" else -1 for each in kind.params]

        def answer(caller: Caller, *arguments: int) -> int:
            memory.attach(caller)
            try:
                with calling():
                    call(*map(int.__and__, arguments, masks))
            except OSError as error:
                return _ERROR_NUMBERS.get(error.errno or 0, _ERROR_NUMBERS[errno.EACCES])
            except (ValueError, OverflowError):
                return _ERROR_NUMBERS[errno.EINVAL]
            return 0

        return Func(store, kind, answer, access_caller=True)

    return [
        function(each.name or "", kind)
        for each in module.imports
        if isinstance(kind := each.type, FuncType)
    ]
