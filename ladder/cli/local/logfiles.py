"""Reads files of logs, as Escalera writes them and as other tools save them again."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, TextIO, cast

import typer

from ladder.cli.terminal import Unusable

LogFiles = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="One log or many, gzipped or not. - is standard input."),
]

_CHUNK = 1 << 16
# Parsed, a character can take 25 bytes. The longest true logs, indented, are a quarter of this.
_LONGEST_LOG_MB = 8
_BETWEEN_LOGS = re.compile(r"[\s,\ufeff]*")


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
            yield from _Scanner(path, io.TextIOWrapper(stream, encoding, "replace")).objects()
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DamagedFile(f"{path}: the gzip file is cut off or damaged.") from error
    except OSError as error:
        raise Unusable(f"{path}: {error.strerror}.") from error


class _Scanner:
    """Finds JSON objects one after another in a stream of text, inside arrays or not."""

    def __init__(self, path: Path, stream: TextIO) -> None:
        self._path = path
        self._stream = stream
        self._unread = ""
        self._line = 1

    def objects(self) -> Iterator[dict[str, Any]]:
        found = in_array = False
        while mark := self._next_mark():
            if mark == "{":
                yield self._object()
                found = True
            elif mark == ("]" if in_array else "["):
                in_array = not in_array
                self._skip(1)
            elif found:
                raise self._damage(0, f"a log begins with {{, not with {self._excerpt()}")
            else:
                raise Unusable(
                    f"{self._path} is not a log, which is a JSON object: "
                    f"line {self._line} has {self._excerpt()}."
                )
        if in_array:
            raise self._damage(0, "the file is cut off before the end of its array")
        if not found:
            raise Unusable(f"{self._path} has no log in it.")

    def _next_mark(self) -> str:
        """The next character that means something, or nothing at the end."""
        while True:
            self._skip(cast(re.Match[str], _BETWEEN_LOGS.match(self._unread)).end())
            if self._unread or not self._read_more():
                return self._unread[:1]

    def _object(self) -> dict[str, Any]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._unread)
            except json.JSONDecodeError as error:
                # No JSON token spans lines, so more text can only mend a fault in the last one.
                if "\n" in self._unread[error.pos :].rstrip() or not self._read_more():
                    fault = f"the log is cut off or is not JSON ({error.msg}: column {error.colno})"
                    raise self._damage(error.pos, fault) from error
            except (ValueError, RecursionError) as error:
                raise self._damage(0, "no log has such long numbers or deep nesting") from error
            else:
                self._skip(end)
                return cast(dict[str, Any], value)

    def _read_more(self) -> bool:
        room = (_LONGEST_LOG_MB << 20) - len(self._unread)
        if room <= 0:
            raise self._damage(0, f"too long to be a log, whose limit is {_LONGEST_LOG_MB} MB")
        more = self._stream.read(min(room, max(_CHUNK, len(self._unread))))
        self._unread += more
        return bool(more)

    def _skip(self, length: int) -> None:
        self._line += self._unread.count("\n", 0, length)
        self._unread = self._unread[length:]

    def _excerpt(self) -> str:
        return repr(self._unread[:30].partition("\n")[0])

    def _damage(self, position: int, problem: str) -> DamagedFile:
        line = self._line + self._unread.count("\n", 0, position)
        return DamagedFile(f"{self._path}, line {line}: {problem}.")
