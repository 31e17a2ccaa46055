"""`escalera logs`, and the file that it keeps: JSON Lines by rising sequence, only added to."""

import json
import mmap
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from engine.log import Log
from engine.telling import counted
from ladder.cli.arguments import name_on_a_site
from ladder.cli.remote.client import Site
from ladder.cli.remote.credentials import current_login
from ladder.cli.terminal import Unusable, progress, say


def _by_id(subject: str) -> Any:
    return typer.Option(metavar="ID", help=f"Only the matches of this {subject}.")


def logs(
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Only the matches of this game.")
    ] = None,
    bot: Annotated[int | None, _by_id("bot")] = None,
    version: Annotated[int | None, _by_id("version")] = None,
    tournament: Annotated[int | None, _by_id("tournament")] = None,
    challenge: Annotated[int | None, _by_id("challenge")] = None,
    after: Annotated[
        int, typer.Option(metavar="SEQUENCE", min=0, help="Only logs later than this one.")
    ] = 0,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Add the logs that are newer than this file's last.",
            show_default="print them",
        ),
    ] = None,
) -> None:
    """Download logs as JSON Lines, or bring a file of them up to date."""
    ids = {"bot": bot, "version": version, "tournament": tournament, "challenge": challenge}
    game = game and name_on_a_site(game)
    filters = {key: value for key, value in {"game": game, **ids}.items() if value is not None}
    with closing(Site(*current_login())) as site:
        if output:
            _update(output, site, filters, after)
        else:
            sys.stdout.buffer.writelines(_download(site, filters, after))
            sys.stdout.buffer.flush()


def _update(path: Path, site: Site, filters: dict[str, Any], after: int) -> None:
    with _open_for_adding(path) as (file, last), progress("Asking for new logs") as show:
        if last and last["sequence"] > after:
            _check_goes_on_from(last, site, filters)
            after = last["sequence"]
        added = 0
        for added, line in enumerate(_download(site, filters, after), start=1):
            file.write(line)
            show(added, counted(added, "new log"))
    say(f"{path} is up to date, with {counted(added, 'new log')}.")


def _check_goes_on_from(last: dict[str, Any], site: Site, filters: dict[str, Any]) -> None:
    """Going on from the log of another site or filter would silently skip the earlier ones."""
    sequence = last["sequence"]
    lines = site.lines("logs/", filters | {"after": sequence - 1, "limit": 1})
    found = [(log["sequence"], log.get("seed")) for log in map(_site_log, lines) if log]
    if found != [(sequence, last.get("seed"))]:
        raise Unusable(
            "The file's last log is not among those that this site gives for these filters. "
            f"Name another file, or add --after {sequence} to go on from there all the same."
        )


def _download(site: Site, filters: dict[str, Any], after: int) -> Iterator[bytes]:
    """The site gives only so many at a call, so ask until it has no more."""
    asked_after = None
    while after != asked_after:
        asked_after = after
        for line in site.lines("logs/", filters | {"after": after}):
            log = _site_log(line)
            if log is None or log["sequence"] <= after:
                raise site.not_a_site()
            after = log["sequence"]
            # Written again in ASCII, in which no name can drive a terminal or split a line.
            yield json.dumps(log, separators=(",", ":")).encode() + b"\n"


def _site_log(line: bytes) -> Log | None:
    """The log on this line, if it is a whole one from a site."""
    try:
        log = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return log if isinstance(log, dict) and type(log.get("sequence")) is int else None


@contextmanager
def _open_for_adding(path: Path) -> Iterator[tuple[BinaryIO, Log | None]]:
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
    if log := _site_log(tail):
        file.write(b"\n")
        return log
    log = _site_log(last_line)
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
