"""Unpacked bundles, kept between matches in a private temporary folder."""

import os
import shutil
import tempfile
from pathlib import Path

from bots.bundle import Bundle
from bots.sandbox.locks import try_lock

_PREFIX = "escalera-bots-"
_MOST_BUNDLES = 64
_MOST_BYTES = 200 << 20


class Shelf:
    """The least recently played bundles make way for new ones, but never the last two."""

    def __init__(self) -> None:
        self._folders: dict[str, tuple[Path, int]] = {}
        made = Path(tempfile.mkdtemp(prefix="escalera-")).resolve()
        self._lock = try_lock(made)
        # It takes the name that others sweep only once it is locked.
        self.root = made.rename(made.with_name(_PREFIX + made.name.removeprefix("escalera-")))
        _sweep(self.root.parent)

    def folder_of(self, bundle: Bundle) -> Path:
        """Where its files are, under a name that another bot cannot work out."""
        kept = self._folders.pop(bundle.sha256, None)
        folder, size = kept or self._unpack(bundle)
        self._folders[bundle.sha256] = folder, size
        while len(self._folders) > 2 and self._is_overfull():
            oldest, _ = self._folders.pop(next(iter(self._folders)))
            shutil.rmtree(oldest)
        return folder

    def close(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)
        if self._lock is not None:
            os.close(self._lock)

    def _is_overfull(self) -> bool:
        sizes = [size for _, size in self._folders.values()]
        return len(sizes) > _MOST_BUNDLES or sum(sizes) > _MOST_BYTES

    def _unpack(self, bundle: Bundle) -> tuple[Path, int]:
        folder = Path(tempfile.mkdtemp(dir=self.root))
        for name, content in sorted(bundle.files.items()):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder, sum(map(len, bundle.files.values()))


def _sweep(temporary: Path) -> None:
    """Remove the shelves of processes that were killed: nothing holds their locks."""
    for root in temporary.glob(f"{_PREFIX}*"):
        if (lock := try_lock(root)) is not None:
            shutil.rmtree(root, ignore_errors=True)
            os.close(lock)
