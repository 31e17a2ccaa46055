"""The files that make up an added game: all that it needs on another machine, and no more."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from engine import openspiel
from engine.game import Game

_ENGINE = Path(__file__).parent
_STARTERS = (".c", ".rs", ".go")
_DATABASE = b"SQLite format 3\0"


class GameFiles(NamedTuple):
    """`files` has them by their relative names. `entry` names the file or folder that is loaded."""

    entry: str
    files: dict[str, Path]

    def read(self) -> dict[str, bytes]:
        return {name: file.read_bytes() for name, file in self.files.items()}


def has_files(game: Game) -> bool:
    """A built-in game has none of its own, nor has one of OpenSpiel's."""
    return bool(game.origin.files) and not game.origin.source.startswith(openspiel.PREFIX)


def files_of(versions: Sequence[Game], *, without: Path) -> GameFiles:
    """A game's file or folder, and what its parts name. `without` is a site's data folder."""
    code = Path(versions[0].origin.files[0])
    named = [code, *(path for game in versions for path in parts_of(game))]
    root = Path(os.path.commonpath([path.parent for path in named]))
    found = (file for path in named for file in _inside(path, without.resolve()))
    files = {file.relative_to(root).as_posix(): file for file in found}
    return GameFiles(code.relative_to(root).as_posix(), files)


def parts_of(game: Game) -> list[Path]:
    """The files and folders that it names and those that go with them, except for the engine's."""
    beside = [game.starter.with_suffix(suffix) for suffix in _STARTERS] if game.starter else []
    if game.drawing:
        beside += [game.drawing.with_suffix(".css"), *game.drawing.with_suffix("").rglob("*.js")]
    paths = (Path(os.path.normpath(path.absolute())) for path in (*game.files(), *beside))
    return [path for path in paths if path.exists() and not path.is_relative_to(_ENGINE)]


def _inside(path: Path, data: Path) -> Iterator[Path]:
    """A folder may also hold what must not be handed out: a site's data, a backup, a venv."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        is_data = child == data or (path == data and child.name in ("secret-key", "games.json"))
        if not (is_data or _is_clutter(child)):
            yield from _inside(child, data)


def _is_clutter(path: Path) -> bool:
    if path.name.startswith(".") or path.is_symlink() or not os.access(path, os.R_OK):
        return True
    if path.is_dir():
        return path.name == "__pycache__" or (path / "pyvenv.cfg").exists()
    if not path.is_file() or path.name.endswith((".pyc", "-wal", "-shm")):
        return True
    with path.open("rb") as file:
        return file.read(len(_DATABASE)) == _DATABASE
