"""How commands fail, and how they print: text that someone else wrote, tables and progress."""

import re
import shlex
import shutil
import subprocess
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

INTERRUPTED = 130  # the exit status that shells give to Ctrl-C

# Control characters drive a terminal, and the bidirectional marks reorder what it shows.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Failure(Exception):
    """The check or the request failed. Its message is the one line that the user sees."""

    status = 1


class Unusable(Failure):
    """The command was used wrongly, or was given an input that it cannot use."""

    status = 2


def printable(text: str) -> str:
    """The text with its lines and tabs, and with every other control character spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    """Print a result on standard output."""
    print(printable(text), flush=True)


def say_wrapped(line: str) -> None:
    """A pipe gets one line. A terminal gets it broken between words."""
    width = shutil.get_terminal_size().columns
    say(textwrap.fill(line, width, subsequent_indent="  ") if sys.stdout.isatty() else line)


def warn(text: str) -> None:
    """Print one line on standard error."""
    print(printable(" ".join(text.splitlines())), file=sys.stderr, flush=True)


def quoted(argument: str) -> str:
    """An argument as it must be typed in this system's shell."""
    return subprocess.list2cmdline([argument]) if sys.platform == "win32" else shlex.quote(argument)


def command_line(*arguments: str) -> str:
    return " ".join(["escalera", *map(quoted, arguments)])


def say_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, text_column: int
) -> None:
    """Print columns, each aligned on the right but for the one of text."""
    table = [[_cell(value) for value in row] for row in (headings, *rows)]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    for row in table:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (
            cell + gap if column == text_column else gap + cell
            for column, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        say("  ".join(cells).rstrip())


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else " ".join(printable(str(value)).split())


def _width(text: str) -> int:
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


@contextmanager
def progress(words: str, total: int | None = None) -> Iterator[Callable[[int, str], None]]:
    """A bar on a terminal, nothing in a pipe. Gives a function of how much is done, and words."""
    if not sys.stderr.isatty():
        yield lambda done, words: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    text = TextColumn("{task.description}", markup=False)
    with Progress(
        *(BarColumn(bar_width=12), TimeElapsedColumn(), text),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(printable(words), total=total)
        yield lambda done, words: bar.update(task, completed=done, description=printable(words))
