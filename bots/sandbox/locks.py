"""Locks on folders. They leave nothing behind, and end with the process that holds them."""

import os
import shutil
import sys
import tempfile
from pathlib import Path


def try_lock(folder: Path) -> int | None:
    """A descriptor that holds the lock until it is closed, or None if the lock cannot be had."""
    if sys.platform == "win32":
        return None
    import fcntl

    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError:
        return None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        return None
    return descriptor


class ScratchFolder:
    """A private temporary folder. If its process is killed, the next one to be made removes it."""

    def __init__(self, prefix: str) -> None:
        made = Path(tempfile.mkdtemp(prefix="escalera-")).resolve()
        self._lock = try_lock(made)
        # It takes the name that others sweep only once it is locked.
        self.path = made.rename(made.with_name(prefix + made.name.removeprefix("escalera-")))
        for other in self.path.parent.glob(f"{prefix}*"):
            if (lock := try_lock(other)) is not None:
                shutil.rmtree(other, ignore_errors=True)
                os.close(lock)

    def close(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        if self._lock is not None:
            os.close(self._lock)
