"""How an author gets one of this site's games onto their own machine."""

from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

from django.conf import settings

from bots.bundle import Bundle
from engine import Game, openspiel
from engine.game_files import GameFiles, files_of
from engine.registry import versions_of
from engine.sources import ENTRY_POINTS


@dataclass(frozen=True)
class HowToGet:
    """`argument` is the GAME of their commands, once they have `download` or else `package`."""

    argument: str
    download: str = ""
    package: str = ""

    @property
    def is_code(self) -> bool:
        return Path(self.download).suffix.lower() != ".json"


def how_to_get(game: Game) -> HowToGet | None:
    """None for a game that comes with Escalera."""
    source, files, target, _ = game.origin
    if source.startswith(openspiel.PREFIX):
        return HowToGet(source)
    if target:
        found = (point.dist for point in entry_points(group=ENTRY_POINTS, name=game.name))
        package = next((f"{each.name} {each.version}" for each in found if each), game.name)
        return HowToGet(game.name, package=package)
    if not files:
        return None
    entry, handed_out = _files(game)
    if [*handed_out] == [entry]:
        return HowToGet(entry, download=entry)
    return HowToGet(entry, download=f"{entry.partition('/')[0]}.zip")


def earlier_rules(game: Game) -> list[int]:
    """The other numbers of its rules that have files of their own."""
    return sorted(each.rules for each in versions_of(game.name) if each.origin != game.origin)


def content(game: Game) -> bytes:
    """A game's one file, or a zip of one folder."""
    found = _files(game)
    files = found.read()
    return files[found.entry] if [*files] == [found.entry] else Bundle(files, entry="").pack()


def _files(game: Game) -> GameFiles:
    """Loose files go in a folder, where none can be taken for the author's own bot.py."""
    declared = [each for each in versions_of(game.name) if each.origin == game.origin]
    entry, files = found = files_of(declared, without=settings.DATA)
    if len({name.partition("/")[0] for name in files}) == 1:
        return found
    inside = {f"{game.name}/{name}": file for name, file in files.items()}
    return GameFiles(f"{game.name}/{entry}", inside)
