"""Making a copy of a game's files, and loading the game from one."""

import atexit
import io
import zipfile
from functools import cache
from pathlib import Path

from django.conf import settings

from bots.bundle import Bundle
from bots.sandbox.locks import ScratchFolder
from engine import Game, openspiel, sources
from engine.game import BrokenGame
from engine.game_files import files_of, has_files, parts_of
from ladder.copies.models import Copy

MOST_MB = 100


def copy_of(versions: list[Game], fingerprint: str) -> Copy:
    """Unsigned and unsaved. Raises BrokenGame if none can be made."""
    game = versions[0]
    bundle = _bundle(versions) if has_files(game) else Bundle({}, game.origin.source)
    return Copy(
        game=game.name,
        rules=game.rules,
        entry=bundle.entry,
        target=game.origin.target,
        sha256=bundle.sha256,
        packed=bundle.pack(),
        fingerprint=fingerprint,
    )


def load(copy: Copy, *, apart: bool) -> list[Game]:
    """Run a copy that is signed, or that was just made. See `from_copy` for `apart`."""
    if copy.entry.startswith(openspiel.PREFIX):
        return [openspiel.load(copy.entry)]
    folder = _unpacked() / copy.sha256
    if not folder.exists():
        with zipfile.ZipFile(io.BytesIO(copy.packed)) as archive:
            archive.extractall(folder)
    versions = sources.from_copy(folder / copy.entry, copy.game, copy.target, apart=apart)
    game = versions[0]
    if (game.name, game.rules) != (copy.game, copy.rules):
        raise BrokenGame(f"Its copy loads as {game.name}, rules {game.rules}.")
    if lacking := [file for file in game.files() if not file.exists()]:
        raise BrokenGame(f"Its copy lacks {lacking[0].name}.")
    if outside := [file for file in parts_of(game) if not file.is_relative_to(folder)]:
        raise BrokenGame(f"It does not name {outside[0]} from Path(__file__).parent.")
    return versions


def _bundle(versions: list[Game]) -> Bundle:
    try:
        found = files_of(versions, without=settings.DATA)
        if sum(file.stat().st_size for file in found.files.values()) > MOST_MB * 2**20:
            raise BrokenGame(f"Its files are over {MOST_MB} MB.")
        return Bundle(found.read(), found.entry)
    except OSError as error:
        raise BrokenGame(f"{error.filename} cannot be read: {error.strerror}.") from error


@cache
def _unpacked() -> Path:
    """A folder for as long as this command runs. A server's parts may write nowhere else."""
    folder = ScratchFolder("escalera-games-")
    atexit.register(folder.close)
    return folder.path
