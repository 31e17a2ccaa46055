"""Files of logs, as Escalera writes them and as other tools save them again."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, Any, TextIO, cast

import typer

from engine import apart
from engine.log import BadLog, Log, verify
from engine.telling import counted
from ladder.cli.terminal import Unusable, warn

LogFiles = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="One log or many, gzipped or not. - is standard input."),
]
LogFile = Annotated[Path, typer.Argument(metavar="FILE", help="A log, or a file of several.")]
MatchNumber = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Take the Nth log of the file, not the first."),
]

_CHUNK = 1 << 16
# Parsed, a character can take 25 bytes. The longest true logs, indented, are a quarter of this.
_LONGEST_LOG_MB = 8
_BETWEEN_LOGS = " \t\r\n,[]\ufeff"


def _number(text: str) -> float:
    """pandas writes a column of seats as 0.0 and 1.0 once it holds a draw's null."""
    number = float(text)
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


class DamagedFile(Unusable):
    """The file began as logs do, and then broke off or went wrong."""


def read_logs(path: Path) -> Iterator[dict[str, Any]]:
    """Each JSON object of a file, one in memory at a time. `-` is standard input.

    Takes one object, JSON Lines or an array, indented or not, in UTF-8, 16 or 32, gzipped or
    not. Yields at least once or raises `Unusable`. Whether an object is a true log is for
    `engine.log.verify` to say.
    """
    try:
        with ExitStack() as stack:
            raw = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
            stream = cast(io.BufferedReader, raw)
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = cast(io.BufferedReader, gzip.GzipFile(fileobj=stream))
            encoding = json.detect_encoding(stream.peek(4)[:4])
            # Only names can be outside ASCII, so a wrong guess here changes no step.
            yield from _objects(path, io.TextIOWrapper(stream, encoding, "replace"))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DamagedFile(f"{path}: the gzip file is cut off or damaged.") from error
    except OSError as error:
        raise Unusable(f"{path}: {error.strerror}.") from error


def chosen_log(file: Path, match: int | None) -> Log:
    """The first log of a file, or the one of that number, once it is known to be true."""
    log = _chosen(file, match)
    try:
        apart.with_log(verify, log)
    except BadLog as error:
        raise Unusable(f"{file}: {error}") from error
    return log


def check_can_save(file: Path) -> None:
    """Refuse before any match is played. Logs replace nothing but those of an earlier run."""
    if file.is_dir() or not file.parent.is_dir():
        raise Unusable(f"Nothing can be saved as {file}. Name a file in a folder that exists.")
    if file.is_file() and file.stat().st_size:
        first: dict[str, Any] = {}
        with suppress(Unusable):
            first = next(read_logs(file))
        if "steps" not in first or "sequence" in first:
            what = "the logs from a site in" if "sequence" in first else "your file"
            raise Unusable(f"The log would replace {what} {file}. Give it another name.")


def _chosen(file: Path, match: int | None) -> Log:
    logs = read_logs(file)
    if match is None:
        first = next(logs)
        if next(logs, None) is not None:
            warn(f"{file} has several logs. This is the first: choose another with --match N.")
        return first
    number = 0
    for number, log in enumerate(logs, start=1):
        if number == match:
            return log
    raise Unusable(f"{file} has {counted(number, 'log')}, so there is no match {match}.")


def _objects(path: Path, text: TextIO) -> Iterator[dict[str, Any]]:
    unread, line, open_arrays, found = "", 1, 0, False
    while True:
        start = len(unread) - len(unread.lstrip(_BETWEEN_LOGS))
        open_arrays += unread.count("[", 0, start) - unread.count("]", 0, start)
        line, unread = line + unread.count("\n", 0, start), unread[start:]
        if unread[:1] not in "{":
            fault = f"{path}, line {line}: {unread[:30].splitlines()[0]!r} is not a log."
            raise DamagedFile(fault) if found else Unusable(fault)
        try:
            log, end = _DECODER.raw_decode(unread)
        except json.JSONDecodeError as error:
            room = (_LONGEST_LOG_MB << 20) - len(unread)
            if more := text.read(min(room, max(_CHUNK, len(unread)))):
                unread += more
                continue
            if not unread:
                break
            fault = "is cut off or" if room else f"passes the limit of {_LONGEST_LOG_MB} MB or"
            where = f"{path}, line {line + error.lineno - 1}"
            raise DamagedFile(f"{where}: the log {fault} is not JSON ({error.msg}).") from error
        except (ValueError, RecursionError) as error:
            fault = "no log has such long numbers or deep nesting"
            raise DamagedFile(f"{path}, line {line}: {fault}.") from error
        yield log
        line, unread, found = line + unread.count("\n", 0, end), unread[end:], True
    if open_arrays:
        raise DamagedFile(f"{path} is cut off before the end of its array.")
    if not found:
        raise Unusable(f"{path} has no log in it.")
