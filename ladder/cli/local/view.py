"""`escalera view`: a replay as one page that works offline."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from engine import apart
from engine.log import BadLog, Log, verify
from engine.telling import counted
from ladder.cli.local.logfiles import read_logs
from ladder.cli.terminal import Unusable, say, warn


def view(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A log, or a file of several.")],
    html: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Write the page here instead of opening a browser."),
    ] = None,
    match: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Show the Nth log of the file, not the first."),
    ] = None,
) -> None:
    """Watch a match in the replay viewer, as one file that works offline."""
    import webbrowser

    from ladder.viewer.offline import offline_page

    log = _chosen(file, match)
    try:
        apart.with_log(verify, log)
    except BadLog as error:
        raise Unusable(f"{file}: {error}") from error
    # JSON lets a name hold half of a surrogate pair, which UTF-8 cannot.
    page = offline_page(log).encode("utf-8", "replace")

    if html:
        # A page replaces nothing but an earlier page.
        if html.is_file() and not page.startswith(html.read_bytes()[: len("<!doctype html>")]):
            raise Unusable(f"The page would replace your file {html}. Give --html another name.")
        html.write_bytes(page)
        say(f"Wrote {html}")
        return
    with tempfile.NamedTemporaryFile(prefix="escalera-", suffix=".html", delete=False) as kept:
        kept.write(page)
    opened = webbrowser.open(Path(kept.name).as_uri())
    say(f"Opened {kept.name}" if opened else f"No browser was found. Open {kept.name} in one.")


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
