"""Lets Django serve each game's drawing from wherever that game keeps it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage

from engine.registry import loaded_games
from ladder.viewer.drawings import STATIC, drawing_of


class DrawingsFinder(BaseFinder):
    def find(self, path: str, find_all: bool = False, **_options: Any) -> Any:
        file = _games_files().get(path)
        return [] if file is None else [str(file)] if find_all else str(file)

    def list(self, ignore_patterns: object) -> Iterator[tuple[str, FileSystemStorage]]:
        for name, file in _games_files().items():
            storage = FileSystemStorage(file.parent)
            storage.prefix = name.rpartition("/")[0]  # type: ignore[attr-defined]
            yield file.name, storage


def _games_files() -> dict[str, Path]:
    return {
        name: file
        for game in loaded_games()
        for name, file in drawing_of(game).files.items()
        if not (STATIC / name).exists()
    }
