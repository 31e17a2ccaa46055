"""Stops a check when the game's code loops for ever."""

import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

SECONDS = 5.0


class Endless(BaseException):
    """Not an Exception, so that the game's own `except` does not swallow it."""


@contextmanager
def loops_stopped(*places: str) -> Iterator[None]:
    """Raise Endless if one call of the code in those files or folders goes on for SECONDS.

    Windows has no alarm, so there it takes Ctrl-C.
    """
    last_call: FrameType | None = None

    def look(_signal: int, frame: FrameType | None) -> None:
        nonlocal last_call
        own = [
            at for at in traceback.walk_stack(frame) if at[0].f_code.co_filename.startswith(places)
        ]
        if own and own[-1][0] is last_call:
            innermost, line = own[0]
            raise Endless(
                f"{Path(innermost.f_code.co_filename).name}, line {line}: the rules were still "
                f"running here after {SECONDS:g} seconds. Look for a loop that never ends."
            )
        last_call = own[-1][0] if own else None

    if sys.platform == "win32":
        yield
        return
    before = signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, SECONDS, SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
