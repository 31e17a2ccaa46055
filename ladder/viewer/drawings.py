"""Which files draw a game, and their names among the static files. Needs no Django."""

import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine import Game

STATIC = Path(__file__).parent / "static"
RELATIVE_IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*["'])(\.[^"']+)""")

_PLAIN = STATIC / "viewer" / "games" / "plain.js"


class Drawing(NamedTuple):
    """`script` and `sheet` are static names. `files` has every file of the drawing by that name."""

    script: str
    sheet: str | None
    files: dict[str, Path]


def drawing_of(game: Game | None) -> Drawing:
    """A game's drawing is served beside the plain one, so that `../dom.js` is the same module."""
    if not (game and game.drawing):
        return _drawing(_PLAIN, "")
    return _drawing(game.drawing, game.name if game.rules == 1 else f"{game.name}.{game.rules}")


@cache
def _drawing(script: Path, game: str) -> Drawing:
    sheet, parts = script.with_suffix(".css"), sorted(script.with_suffix("").rglob("*.js"))
    folder = f"viewer/game-{game}" if game else "viewer/games"
    files = {
        f"{folder}/{file.relative_to(script.parent).as_posix()}": file
        for file in (script, sheet, *parts)
        if file.is_file()
    }
    sheet_name = f"{folder}/{sheet.name}"
    return Drawing(f"{folder}/{script.name}", sheet_name if sheet_name in files else None, files)


def modules_of(script: str, drawing: Drawing) -> list[str]:
    """The static names of a script, a drawing and all that they import at their start."""
    found = [script, drawing.script]
    for name in found:
        file = drawing.files.get(name, STATIC / name)
        source = file.read_text("utf-8", "replace") if file.is_file() else ""
        imported = (
            resolved(name, each[2])
            for each in RELATIVE_IMPORT.finditer(source)
            if "(" not in each[1]
        )
        found += [each for each in dict.fromkeys(imported) if each not in found]
    return found


def resolved(importer: str, relative: str) -> str:
    return posixpath.normpath(f"{posixpath.dirname(importer)}/{relative}")
