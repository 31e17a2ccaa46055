"""A progress bar on a terminal, and nothing at all in a pipe."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ladder.cli.terminal import printable

Show = Callable[[int, str], None]


@contextmanager
def progress(words: str, total: int | None = None) -> Iterator[Show]:
    """Gives a function that takes how much is done, and new words. The bar goes at the end."""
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
