"""Tells whether the files of a game's rules have changed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# A game's folder may also hold its drawing, its words, logs, or a site's own data.
_SUFFIXES = (".py", ".json")


def source_digest(path: Path) -> str:
    """Of a game's one file, or of the Python and JSON files in its folder."""
    digest = hashlib.sha256()
    for file in sorted(_sources_in(path)) if path.is_dir() else [path]:
        with suppress(OSError):  # what cannot be read was not loaded either
            digest.update(bytes(file) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def _sources_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, or links, which may lead nowhere inside the sandbox."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            file = Path(parent, name)
            if name.endswith(_SUFFIXES) and not (name.startswith(".") or file.is_symlink()):
                yield file
