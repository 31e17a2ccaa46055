"""The files of a site beside its database: the lock, the secret key and the list of games."""

import fcntl
import json
import os
import secrets
import shlex
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.db import connection

from engine import registry
from ladder.core.errors import Refused
from ladder.roster.models import Bot


def keep_private() -> None:
    """Whatever this process writes is its owner's alone, and so is what earlier releases wrote."""
    os.umask(0o077)
    if not os.environ.get("DATABASE_URL"):
        settings.DATA.mkdir(parents=True, exist_ok=True)
    databases = [settings.BROKER_FILE]
    if connection.vendor == "sqlite":
        databases.append(connection.settings_dict["NAME"])
    # The folder itself stays as it is, since it may hold much else.
    files = [Path(f"{database}{end}") for database in databases for end in ("", "-wal", "-shm")]
    for file in (*files, settings.SECRET_KEY_FILE, settings.GAMES_FILE):
        if os.access(file, os.F_OK) and (mode := file.stat().st_mode) & 0o077:
            file.chmod(mode & 0o700)


def lock() -> None:
    """For as long as this process or any that it forks is alive."""
    settings.DATA.mkdir(parents=True, exist_ok=True)
    file = os.open(settings.DATA / "lock", os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise Refused(
            f"Escalera is already running on {settings.DATA}."
            " Stop it, or choose another folder with --data."
        ) from None


def keep_secret_key() -> None:
    if not settings.SECRET_KEY_FILE.exists() and not os.environ.get("ESCALERA_SECRET_KEY"):
        settings.SECRET_KEY = secrets.token_urlsafe(50)
        _write(settings.SECRET_KEY_FILE, settings.SECRET_KEY)


def recall_games() -> None:
    """They are code, so they are listed in a file: no row and no backup can add one."""
    registry.offer_by_default(_remembered_games()[0])


def remember_games() -> None:
    """What ESCALERA_GAMES lists, and the source of each game that the site has ever offered."""
    if offered := registry.listed_sources():
        sources = once_listed() | _listed_now()
        _write(settings.GAMES_FILE, json.dumps({"offered": offered, "sources": sources}, indent=2))


def once_listed() -> dict[str, str]:
    """The source of each game that the site has ever offered, by name."""
    return _remembered_games()[1]


def _listed_now() -> dict[str, str]:
    return {game.name: game.origin.source for game, *_ in registry.listed_games()}


def games_in_words() -> Iterator[str]:
    offered = registry.offered_names()
    yield f"Games: {', '.join(offered) or 'none'}."
    now = _listed_now()
    left_out = sorted(set(Bot.objects.exclude(game__in=now).values_list("game", flat=True)))
    if not left_out:
        return
    yield f"Not offered: {', '.join(left_out)}. The bots, matches and ratings are kept."
    sources = {name: name for name in left_out if registry.find_game(name)} | once_listed()
    listed = [*now.values(), *(sources[name] for name in left_out if name in sources)]
    how = f"To bring them back, start once with ESCALERA_GAMES={shlex.quote(','.join(listed))}"
    if lost := [name for name in left_out if name not in sources]:
        how += f" and add to that list the file, or the openspiel:NAME, of {', '.join(lost)}."
    yield how


def put_in_place(draft: Path, file: Path) -> None:
    """Rename it, so that even after a power cut the file is there and whole."""
    _flush(draft)
    draft.rename(file)
    _flush(file.parent)


def _flush(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def _write(file: Path, text: str) -> None:
    draft = file.with_suffix(".new")
    draft.write_text(text)
    put_in_place(draft, file)


def _remembered_games() -> tuple[list[str], dict[str, str]]:
    if not os.access(settings.GAMES_FILE, os.F_OK):
        return [], {}
    try:
        games = json.loads(settings.GAMES_FILE.read_bytes())
        return [str(source) for source in games["offered"]], dict(games["sources"])
    except (ValueError, TypeError, KeyError) as error:
        raise Refused(
            f"{settings.GAMES_FILE} is damaged. Delete it, and start once with ESCALERA_GAMES."
        ) from error
