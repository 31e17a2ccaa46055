"""Keeping the garbage collector away from what a command loads."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def no_collecting() -> Iterator[None]:
    """Imports make little garbage. Looking for it, then and at the exit, slows a short command."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
