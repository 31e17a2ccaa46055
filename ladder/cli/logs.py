"""`escalera logs`."""

import json
import mmap
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from ladder.cli.client import Site
from ladder.cli.credentials import current_login
from ladder.cli.progress import progress
from ladder.cli.terminal import Unusable, counted, say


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
    filters = {key: value for key, value in {"game": game, **ids}.items() if value is not None}
    with closing(Site(*current_login())) as site:
        if output is None:
            sys.stdout.buffer.writelines(_download(site, filters, after))
            return
        with output.open("a+b") as file, progress("Asking for new logs") as show:
            added = 0
            for line in _download(site, filters, max(after, _resume(file, output))):
                file.write(line)
                added += 1
                show(added, counted(added, "new log"))
    say(f"{output} is up to date, with {counted(added, 'new log')}.")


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


def _site_log(line: bytes) -> dict[str, Any] | None:
    try:
        log = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return log if isinstance(log, dict) and type(log.get("sequence")) is int else None


def _resume(file: BinaryIO, path: Path) -> int:
    """The sequence of the file's last log, once a line that was cut off after it is removed."""
    if not path.stat().st_size:
        return 0
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        whole = end = content.rfind(b"\n") + 1
        tail = content[whole:]
        while end and content[end - 1] in b"\r\n":
            end -= 1
        last_line = content[content.rfind(b"\n", 0, end) + 1 : end]
    if log := _site_log(tail):
        file.write(b"\n")
        return int(log["sequence"])
    log = _site_log(last_line)
    if (last_line and not log) or (tail and not _is_cut_off(tail)):
        raise Unusable(f"{path} is not a file that `escalera logs` wrote. Name another file.")
    file.truncate(whole)
    return log["sequence"] if log else 0


def _is_cut_off(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return line == b"{" or line.startswith(b'{"')
    return False
