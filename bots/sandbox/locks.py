"""Locks on folders. They leave nothing behind, and end with the process that holds them."""

import os
import sys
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
