"""A local file of a site's logs: JSON Lines by rising sequence, only ever added to."""

import json
import mmap
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from engine.log import Log
from ladder.cli.terminal import Unusable


def site_log(line: bytes) -> Log | None:
    """The log on this line, if it is a whole one from a site."""
    try:
        log = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return log if isinstance(log, dict) and type(log.get("sequence")) is int else None


@contextmanager
def open_mirror(path: Path) -> Iterator[tuple[BinaryIO, Log | None]]:
    """The file, ready for a new line, and its last log. A line that was cut off is removed."""
    if path.suffix == ".gz":
        raise Unusable(f"Logs are saved as plain text, so name the file {path.stem}.")
    with path.open("a+b") as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)  # two runs at once would add the same logs twice
        yield file, _mend(file, path) if path.stat().st_size else None


def _mend(file: BinaryIO, path: Path) -> Log | None:
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        whole = end = content.rfind(b"\n") + 1
        tail = content[whole:]
        while end and content[end - 1] in b"\r\n":
            end -= 1
        last_line = content[content.rfind(b"\n", 0, end) + 1 : end]
    if log := site_log(tail):
        file.write(b"\n")
        return log
    log = site_log(last_line)
    if (last_line and not log) or (tail and not _is_cut_off(tail)):
        raise Unusable(f"{path} is not a file that `escalera logs` wrote. Name another file.")
    file.truncate(whole)
    return log


def _is_cut_off(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return line == b"{" or line.startswith(b'{"')
    return False
