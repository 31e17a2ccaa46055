"""`escalera view`: a replay as one page that works offline."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from ladder.cli.local.logfiles import LogFile, MatchNumber, chosen_log
from ladder.cli.terminal import Unusable, say


def view(
    file: LogFile,
    html: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Write the page here instead of opening a browser."),
    ] = None,
    match: MatchNumber = None,
    step: Annotated[int | None, typer.Option(metavar="N", min=0, help="Open at this step.")] = None,
) -> None:
    """Watch a match in the replay viewer, as one file that works offline."""
    import webbrowser

    from ladder.viewer.offline import offline_page

    log = chosen_log(file, match)
    # JSON lets a name hold half of a surrogate pair, which UTF-8 cannot.
    page = offline_page(log, step).encode("utf-8", "replace")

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
