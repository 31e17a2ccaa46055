"""A module's memory, as the WASI calls read and write it."""

import ctypes
import errno
import struct
from collections.abc import Mapping
from typing import Any

from wasmtime import Caller, Memory, Store

_MOST_BUFFERS = 1024


class GuestMemory:
    """An address outside it raises the OSError that a kernel would."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._memory: Memory | None = None
        self._bytes = memoryview(b"")

    def attach(self, exports: Caller | Mapping[str, object]) -> None:
        """Call this before each use, since the memory may have grown."""
        if self._memory is None:
            memory = exports["memory"]
            assert isinstance(memory, Memory)
            self._memory = memory
        if self.size != len(self._bytes):
            self._bytes = memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")

    @property
    def size(self) -> int:
        return self._memory.data_len(self._store) if self._memory else 0

    @property
    def span(self) -> tuple[int, int]:
        """Its address in this process, and its size."""
        if not self._memory or not self.size:
            return 0, 0
        return ctypes.addressof(self._memory.data_ptr(self._store).contents), self.size

    def at(self, address: int, size: int) -> memoryview:
        if address + size > len(self._bytes):
            raise OSError(errno.EFAULT, "outside the module's memory")
        return self._bytes[address : address + size]

    def write(self, address: int, data: bytes) -> None:
        self.at(address, len(data))[:] = data

    def pack(self, layout: str, address: int, *values: int) -> None:
        self.write(address, struct.pack(f"<{layout}", *values))

    def unpack(self, layout: str, address: int) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.at(address, struct.calcsize(f"<{layout}")))

    def buffers(self, address: int, count: int) -> list[memoryview]:
        """The buffers that an array of iovecs points to."""
        if count > _MOST_BUFFERS:
            raise OSError(errno.EINVAL, "too many buffers")
        return [self.at(*span) for span in struct.iter_unpack("<II", self.at(address, 8 * count))]
