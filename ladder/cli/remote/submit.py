"""`escalera submit`."""

import hashlib
import json
import os
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer
from platformdirs import user_state_path

from bots.named import NamedBot
from bots.uploads import Upload, UploadLimits
from bots.uploads.folder import zip_folder
from bots.uploads.limits import MB
from ladder.cli import arguments
from ladder.cli.remote.client import Refusal, Site, pauses
from ladder.cli.remote.credentials import required_login
from ladder.cli.terminal import Failure, Unusable, printable, progress, quoted, say, warn

_FIELDS = ("id", "owner", "name", "number", "status", "url")
_PATIENCE_SECONDS = 15 * 60


def submit(
    game: arguments.GameName,
    path: Annotated[
        str,
        typer.Argument(
            metavar="PATH",
            help="A .py file, a notebook, a .wasm file, a zip or a folder. "
            "bot.py@NAME=VALUE replaces one of its constants.",
        ),
    ],
    name: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            help="The bot's name on the site. One of yours gets a new version.",
            show_default="the name of PATH",
        ),
    ] = None,
    standby: Annotated[
        bool, typer.Option("--standby", help="Check it, but leave the active version playing.")
    ] = False,
    owner: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Your username, to keep it out of your team's bots."),
    ] = None,
) -> None:
    """Upload a bot, wait for its check, and print the verdict."""
    game, bot = arguments.name_on_a_site(game), arguments.read_own_bot(path)
    upload = bot.bundle
    assert isinstance(upload, Upload)
    is_named, name = name is not None, bot.name if name is None else name
    form = {"game": game, "name": printable(name)} | ({"standby": "true"} if standby else {})
    form |= {"owner": printable(owner)} if owner else {}
    with closing(Site(*required_login())) as site:
        origin = _origin_file(site, owner, game, name)
        if not is_named:
            _check_replaces_no_other(bot, origin)
        _tell_of_hand_ins(site, owner, game)
        files = {"file": _as_sent(bot)}
        version = site.ask("POST", "versions/", *_FIELDS, data=form, files=files)
        origin.parent.mkdir(parents=True, exist_ok=True)
        origin.write_bytes(bytes(Path(bot.source).resolve()))
        if version["status"] != "checking":
            warn(f"That is the same code as v{version['number']}, so no version was added.")
        version = _wait_for_check(site, version)
    label, page = f"{version['owner']}/{version['name']} v{version['number']}", version["url"]
    rejected = version["status"] == "rejected"
    # Standard output has a pass's one line, or else the whole account of a rejection.
    tell = say if rejected else warn
    for line in (f"{upload.shown_entry} plays.", *(f"Notice: {each}" for each in upload.notices)):
        tell(line)
    if rejected:
        say(bot.in_own_name(version["message"]).replace("YOUR_BOT", quoted(path)))
        raise Failure(f"{label} was rejected. Any earlier version plays on: {page}")
    where = "active on the ladder" if version["status"] == "active" else "on standby"
    say(f"{label} passed its check and is {where}: {page}")


def _origin_file(site: Site, owner: str | None, game: str, name: str) -> Path:
    """It holds the path from which that bot was last sent."""
    key = json.dumps([site.address, owner or site.owners()[0], game, name.casefold()])
    return user_state_path("escalera") / "submitted" / hashlib.sha256(key.encode()).hexdigest()


def _check_replaces_no_other(bot: NamedBot, origin: Path) -> None:
    """Every starter is called bot.py, so the one in another folder may well be another bot."""
    if bot.name != "bot" or not origin.exists():
        return
    earlier = Path(os.fsdecode(origin.read_bytes()))
    if earlier.exists() and earlier.parent != Path(bot.source).resolve().parent:
        raise Unusable(
            f"Your bot called bot came from {earlier}. To add another bot, give it a --name. "
            "To replace that one, add --name bot."
        )


def _tell_of_hand_ins(site: Site, owner: str | None, game: str) -> None:
    """Before anything is sent. At a terminal the student may still say no."""
    try:
        assignments = site.rows("assignments/", "name", "game", "status", "your_owner")
    except Refusal as refusal:
        if refusal.http_status == 404:  # a site of a release that had no assignments
            return
        raise
    taken = [
        each
        for each in assignments
        if each["your_owner"] and each["game"] == game and each["status"] != "released"
    ]
    is_handed_in = False
    for each in taken:
        name, counted = each["name"], each["your_owner"]
        if counted.casefold() != (owner or site.owners()[0]).casefold():
            warn(f"This is not a hand-in for {name}, which takes the bots of {counted}.")
        elif each["open_to_you"]:
            warn(f"This is also a hand-in for {name}, so staff can read it.")
            is_handed_in = True
        else:
            warn(f"It is too late for {name}. Staff can read this only if they give you more time.")
    if is_handed_in and _can_ask() and not typer.confirm("Send it?", default=True, err=True):
        raise Failure("Nothing was sent.")


def _can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _as_sent(bot: NamedBot) -> tuple[str, bytes]:
    """The site reads what the author has, so that it has the same notices to show."""
    path = None if bot.values else bot.path  # the files on disk have the old values
    if path and path.is_file():
        return printable(path.name), path.read_bytes()
    whole = zip_folder(path) if path and path.is_dir() else b""
    fits = 0 < len(whole) <= UploadLimits.upload_mb * MB
    return "bot.zip", whole if fits else bot.bundle.pack()


def _wait_for_check(site: Site, version: dict[str, Any]) -> dict[str, Any]:
    deadline, waits = time.monotonic() + _PATIENCE_SECONDS, pauses()
    with progress("Uploaded.") as show:
        while version["status"] == "checking":
            show(0, f"Uploaded. {version['progress']}")
            if time.monotonic() > deadline:
                raise Failure(f"The site has not checked it yet. See {version['url']}")
            time.sleep(next(waits))
            version = site.ask("GET", f"versions/{version['id']}/", *_FIELDS)
    return version
