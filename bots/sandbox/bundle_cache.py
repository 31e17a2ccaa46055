"""Unpacked bundles, kept between matches in a private temporary folder."""

import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from bots.bundle import Bundle, StoredBundle
from bots.runner.messages import Failure
from bots.sandbox.locks import ScratchFolder
from bots.sandbox.process import SandboxFault

_PREFIX = "escalera-bots-"
_MOST_BUNDLES = 256
_MOST_BYTES = 500 << 20


def native_problem() -> str:
    """Why a Python bot could not load a native library of its own here. Empty if it could."""
    folder = tempfile.gettempdir()
    if sys.platform == "linux" and os.statvfs(folder).f_flag & os.ST_NOEXEC:
        return (
            f"{folder} is mounted noexec, so a bot cannot load a native library of its own. "
            "Mount it with exec, or set TMPDIR to a folder that is."
        )
    return ""


@dataclass
class Unpacked:
    folder: Path
    """Its name is one that another bot cannot work out."""
    entry: str
    runtime: str
    size: int
    users: int = 0
    compiling: threading.Lock = field(default_factory=threading.Lock)
    compiled: bool = False
    refusal: Failure | None = None
    """Why its WebAssembly could not be compiled."""


class BundleCache:
    """The least recently played bundles make way for new ones, unless they are in use."""

    def __init__(self) -> None:
        self._kept: dict[str, Unpacked] = {}
        self._changing = threading.Lock()
        self._scratch = ScratchFolder(_PREFIX)
        self.root = self._scratch.path

    @contextmanager
    def unpacked(self, bundle: Bundle | StoredBundle) -> Iterator[Unpacked]:
        with self._changing:
            unpacked = self._kept.pop(bundle.sha256, None) or self._unpack(bundle)
            self._kept[bundle.sha256] = unpacked
            unpacked.users += 1
        try:
            yield unpacked
        finally:
            with self._changing:
                unpacked.users -= 1

    def close(self) -> None:
        self._scratch.close()

    def _unpack(self, bundle: Bundle | StoredBundle) -> Unpacked:
        if isinstance(bundle, StoredBundle):
            bundle = bundle.fetch()
        files = bundle.on_disk()
        if _has_a_native_library(bundle) and (problem := native_problem()):
            raise SandboxFault(problem)
        size = sum(map(len, files.values()))
        self._make_room(size)
        folder = Path(tempfile.mkdtemp(dir=self.root))
        try:
            for name, content in sorted(files.items()):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
        except OSError:
            shutil.rmtree(folder)
            raise
        return Unpacked(folder, bundle.entry, bundle.runtime, size)

    def _make_room(self, size: int) -> None:
        size += sum(each.size for each in self._kept.values())
        for sha256, unpacked in list(self._kept.items()):
            if len(self._kept) < _MOST_BUNDLES and size <= _MOST_BYTES:
                return
            if not unpacked.users:
                del self._kept[sha256]
                shutil.rmtree(unpacked.folder)
                size -= unpacked.size


def _has_a_native_library(bundle: Bundle) -> bool:
    return bundle.runtime == "python" and any(
        content.startswith(b"\x7fELF") and Path(name).suffix not in ("", ".o", ".out")
        for name, content in bundle.files.items()
    )
