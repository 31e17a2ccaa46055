"""WASI's calls on descriptors and paths: three streams, and the bot's own files to read.

Each method is the call of that name. Its arguments and its structures are WASI preview 1's.
"""

import errno
import os
import stat
import struct
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import BinaryIO

from bots.wasm import COMPILED
from bots.wasm.memory import GuestMemory

_ROOT = 3
_TERMINAL, _FOLDER, _FILE = 2, 3, 4
_MAY_SEEK, _MAY_TELL, _MAY_WRITE, _ALL_RIGHTS = 1 << 2, 1 << 5, 1 << 6, (1 << 30) - 1
_CREATE, _FOLDER_ONLY, _TRUNCATE = 1, 2, 8
_MOST_OPEN = 48


@dataclass
class _Open:
    """A folder has a path alone, and a stream has neither."""

    path: Path | None = None
    file: BinaryIO | None = None


class Files:
    """`read_input` gives up to so many bytes. `write_output` takes a descriptor and bytes."""

    def __init__(
        self,
        memory: GuestMemory,
        root: Path,
        read_input: Callable[[int], bytes],
        write_output: Callable[[int, bytes], None],
    ) -> None:
        self._memory = memory
        self._root = root
        self._read_input = read_input
        self._write_output = write_output
        self._open = {0: _Open(), 1: _Open(), 2: _Open(), _ROOT: _Open(root)}
        self._inodes: dict[Path | None, int] = {}

    def fd_read(self, fd: int, buffers: int, number: int, size_at: int) -> None:
        read = self._read_input if fd == 0 and not self._find(0).path else self._file(fd).read
        self._fill(buffers, number, size_at, read)

    def fd_pread(self, fd: int, buffers: int, number: int, offset: int, size_at: int) -> None:
        file = self._file(fd)
        before = file.tell()
        file.seek(offset)
        try:
            self._fill(buffers, number, size_at, file.read)
        finally:
            file.seek(before)

    def fd_write(self, fd: int, buffers: int, number: int, size_at: int) -> None:
        if fd == 0 or self._find(fd).path:
            raise _error(errno.EBADF)
        parts = self._memory.buffers(buffers, number)
        for part in parts:
            for start in range(0, len(part), 1 << 16):
                self._write_output(fd, bytes(part[start : start + (1 << 16)]))
        self._memory.pack("I", size_at, sum(map(len, parts)) & 0xFFFFFFFF)

    def fd_seek(self, fd: int, offset: int, whence: int, position_at: int) -> None:
        if whence > os.SEEK_END:
            raise _error(errno.EINVAL)
        self._memory.pack("Q", position_at, self._file(fd).seek(offset, whence))

    def fd_tell(self, fd: int, position_at: int) -> None:
        self._memory.pack("Q", position_at, self._file(fd).tell())

    def fd_close(self, fd: int) -> None:
        if file := self._find(fd).file:
            file.close()
        del self._open[fd]

    def fd_fdstat_get(self, fd: int, facts_at: int) -> None:
        # To C's library a stream that cannot seek is a terminal, which it writes to line by line.
        path = self._find(fd).path
        rights = _ALL_RIGHTS if path else _ALL_RIGHTS & ~(_MAY_SEEK | _MAY_TELL)
        self._memory.pack("BxH4xQQ", facts_at, _kind(path), 0, rights, rights)

    def fd_filestat_get(self, fd: int, facts_at: int) -> None:
        self._describe(self._find(fd).path, facts_at)

    def fd_prestat_get(self, fd: int, facts_at: int) -> None:
        if fd != _ROOT:
            raise _error(errno.EBADF)
        self._memory.pack("II", facts_at, 0, len(b"/"))

    def fd_prestat_dir_name(self, fd: int, name_at: int, size: int) -> None:
        self._memory.write(name_at, b"/"[:size])

    def fd_readdir(self, fd: int, buffer: int, size: int, first: int, size_at: int) -> None:
        paths = sorted(path for path in self._folder(fd).iterdir() if path.name != COMPILED)
        listing = b"".join(
            self._entry(number, path) for number, path in enumerate(paths, 1) if number > first
        )[:size]
        self._memory.write(buffer, listing)
        self._memory.pack("I", size_at, len(listing))

    def path_open(
        self,
        fd: int,
        _lookup: int,
        name_at: int,
        name_size: int,
        how: int,
        rights: int,
        _inherited_rights: int,
        _flags: int,
        opened_at: int,
    ) -> None:
        if how & (_CREATE | _TRUNCATE) or rights & _MAY_WRITE:
            raise _error(errno.EROFS)
        if len(self._open) >= _MOST_OPEN:
            raise _error(errno.EMFILE)
        path = self._path(fd, name_at, name_size)
        is_folder = _kind(path) == _FOLDER
        if how & _FOLDER_ONLY and not is_folder:
            raise _error(errno.ENOTDIR)
        opened = next(free for free in count(_ROOT + 1) if free not in self._open)
        self._memory.pack("I", opened_at, opened)
        self._open[opened] = _Open(path, None if is_folder else path.open("rb"))

    def path_filestat_get(
        self, fd: int, _lookup: int, name_at: int, name_size: int, facts_at: int
    ) -> None:
        self._describe(self._path(fd, name_at, name_size), facts_at)

    def _fill(self, buffers: int, number: int, size_at: int, read: Callable[[int], bytes]) -> None:
        """One buffer alone, which is a short read: the input has no more once its line is taken."""
        buffer = next(filter(len, self._memory.buffers(buffers, number)), None)
        data = read(min(len(buffer), 1 << 22)) if buffer else b""
        if buffer:
            buffer[: len(data)] = data
        self._memory.pack("I", size_at, len(data))

    def _describe(self, path: Path | None, facts_at: int) -> None:
        kind = _kind(path)
        size = path.stat().st_size if path and kind == _FILE else 0
        self._memory.pack("QQB7xQQ24x", facts_at, 1, self._inode(path), kind, 1, size)

    def _entry(self, number: int, path: Path) -> bytes:
        name = path.name.encode()
        return struct.pack("<QQIB3x", number, self._inode(path), len(name), _kind(path)) + name

    def _inode(self, path: Path | None) -> int:
        """Not the disk's own, which would differ from match to match."""
        return self._inodes.setdefault(path, len(self._inodes) + 1)

    def _find(self, fd: int) -> _Open:
        if fd not in self._open:
            raise _error(errno.EBADF)
        return self._open[fd]

    def _file(self, fd: int) -> BinaryIO:
        found = self._find(fd)
        if found.file is None:
            raise _error(errno.EISDIR if found.path else errno.ESPIPE)
        return found.file

    def _folder(self, fd: int) -> Path:
        found = self._find(fd)
        if found.file or not found.path:
            raise _error(errno.ENOTDIR)
        return found.path

    def _path(self, fd: int, name_at: int, name_size: int) -> Path:
        name = bytes(self._memory.at(name_at, min(name_size, 4096))).decode()
        path = Path(os.path.normpath(self._folder(fd) / name))
        if not path.is_relative_to(self._root):
            raise _error(errno.EACCES)
        return path


def _kind(path: Path | None) -> int:
    if path is None:
        return _TERMINAL
    return _FOLDER if stat.S_ISDIR(path.stat().st_mode) else _FILE


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))
