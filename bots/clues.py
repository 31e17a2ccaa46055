"""What can be known about a fault in a bot, for `explanations` to go by."""

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass

LFS_POINTER = b"version https://git-lfs"


@dataclass(frozen=True)
class Clues:
    """What is known about a fault. A clue that does not apply, or is not known, is empty."""

    error: str
    """`KeyError: 'x'`; or `Timeout`; or `Returned int: 3`; or `NoAct`."""
    stage: str = "loading"
    """Or `playing`."""
    line: str = ""
    """The innermost of the bot's own lines."""
    source: str = ""
    """The whole file that the line is in."""
    inside: str = ""
    """The libraries that the traceback passes through, with spaces between."""
    near: str = ""
    """A file or a module whose name is nearly the one that is missing."""
    hider: str = ""
    """The bot's module that is involved, if it has the name of one of Python's."""
    pointer: str = ""
    """A file of the bot's that is only a Git LFS pointer."""
    home: str = ""
    """The bot's module that defines the class that a pickle lacks."""
    handler: str = ""
    """The signal whose handler raised the error."""
    numpy: str = "numpy"
    """Its name, with its version where that is known."""


def nearest(wanted: str, names: Collection[str]) -> str:
    """The path whose last part is most like that of `wanted`, if any is much like it."""
    by_last_part = {_last_part(name): name for name in sorted(names, key=len, reverse=True)}
    last = _last_part(wanted)
    longer = [part for part in by_last_part if part.startswith(f"{last}.")]
    close = difflib.get_close_matches(last, by_last_part, n=1, cutoff=0.85) or longer
    return by_last_part[close[0]] if close else ""


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", path)[-1][:60].casefold()
