"""Files of logs, as Escalera writes them and as other tools save them again."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, TextIO, cast

import msgspec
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

# Parsed, a character can take 25 bytes. The longest true logs, indented, are a quarter of this.
_LONGEST_LOG_MB = 8
_LONGEST_LOG = _LONGEST_LOG_MB * 2**20
_LONGEST_WHOLE_FILE_MB = 1024
_BLANK = " \t\r\n\ufeff"  # files that were joined each bring their byte-order mark


class DamagedFile(Unusable):
    """The file began as logs do, and then broke off or went wrong."""


def read_logs(path: Path) -> Iterator[Log]:
    """Each JSON object of a file, in any form that docs/cli.md lists. `-` is standard input.

    Yields at least once or raises `Unusable`. Whether an object is a true log is for
    `engine.log.verify` to say.
    """
    try:
        with _opened(path) as file:
            for place, text in _texts(path, file):
                yield _parsed(f"{path}, {place}", text)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DamagedFile(f"{path}: the gzip file is cut off or damaged.") from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise DamagedFile(f"{path} is cut off or is not JSON ({error}).") from error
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
        first: Log = {}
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


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as raw:
        stream = cast(io.BufferedReader, raw)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = cast(io.BufferedReader, gzip.GzipFile(fileobj=stream))
        # Only names can be outside ASCII, so a byte that is replaced changes no step.
        yield io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), "replace")


def _texts(path: Path, file: TextIO) -> Iterator[tuple[str, str]]:
    """Where each log is, and its JSON. Only JSON Lines is read without holding the whole file."""
    lines = enumerate(iter(partial(file.readline, _LONGEST_LOG + 1), ""), start=1)
    filled = ((f"line {number}", line) for number, line in lines if line.strip(_BLANK))
    place, first = next(filled, ("", ""))
    start = first.strip(_BLANK)
    if start.startswith("{") and (start.endswith("}") or len(first) > _LONGEST_LOG):
        yield place, first
        yield from filled
        return
    if start.startswith("["):
        texts = msgspec.json.decode(first + _rest_of(path, file), type=list[msgspec.Raw])
    elif start.startswith("{"):  # indented objects, one after another
        texts = msgspec.json.Decoder(msgspec.Raw).decode_lines(first + _rest_of(path, file))
    elif start:
        raise Unusable(f"{path}, {place}: {start[:30]!r} is not a log.")
    if not (start and texts):
        raise Unusable(f"{path} has no log in it.")
    yield from ((f"log {number}", str(text, "utf-8")) for number, text in enumerate(texts, start=1))


def _rest_of(path: Path, file: TextIO) -> str:
    most = _LONGEST_WHOLE_FILE_MB * 2**20
    if len(rest := file.read(most)) == most:
        raise DamagedFile(
            f"{path} passes the limit of {_LONGEST_WHOLE_FILE_MB} MB for an array or indented logs."
            " Save it as JSON Lines, which may have any size."
        )
    return rest


def _parsed(place: str, text: str) -> Log:
    if len(text) > _LONGEST_LOG:
        raise DamagedFile(f"{place}: the log passes the limit of {_LONGEST_LOG_MB} MB.")
    try:
        log = json.loads(text.strip(_BLANK), parse_float=_number)
    except json.JSONDecodeError as error:
        raise DamagedFile(f"{place}: the log is cut off or is not JSON ({error.msg}).") from error
    except (ValueError, RecursionError) as error:
        raise DamagedFile(f"{place}: no log has such long numbers or deep nesting.") from error
    if not isinstance(log, dict):
        raise Unusable(f"{place}: {text[:30].strip()!r} is not a log.")
    return log


def _number(text: str) -> float:
    """pandas writes a column of seats as 0.0 and 1.0 once it holds a draw's null."""
    number = float(text)
    return int(number) if number.is_integer() else number
