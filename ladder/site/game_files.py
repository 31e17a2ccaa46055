"""How an author gets one of this site's games onto their own machine."""

import io
import zipfile
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

from engine import Game, openspiel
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
    path = Path(source)
    return HowToGet(path.name, download=f"{path.name}.zip" if path.is_dir() else path.name)


def content(game: Game) -> bytes:
    """A game's one file, or a zip of its folder without hidden and compiled files."""
    path = Path(game.origin.source)
    if not path.is_dir():
        return path.read_bytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if file.is_file() and not (hidden or file.is_symlink() or file.suffix == ".pyc"):
                archive.write(file, file.relative_to(path.parent))
    return packed.getvalue()
