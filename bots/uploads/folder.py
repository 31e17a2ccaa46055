"""Reads a folder on the author's machine, as if they had zipped it."""

from collections.abc import Iterator
from pathlib import Path

from bots.uploads.limits import UploadLimits
from bots.uploads.names import ENVIRONMENT_MARKS, ENVIRONMENT_PARTS, clean_name, is_litter


def read_folder(root: Path, limits: UploadLimits) -> dict[str, bytes]:
    """The folder's files by their clean names, without its litter. Links are followed."""
    paths: dict[str, Path] = {}
    for path in _walk(root, above=frozenset()):
        if name := clean_name(path.relative_to(root).as_posix()):
            paths[name] = path
            limits.check_count(len(paths))
    limits.check_unpacked({name: path.stat().st_size for name, path in paths.items()})
    return {name: path.read_bytes() for name, path in paths.items()}


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:
        return
    children = {child.name: child for child in folder.iterdir() if not is_litter(child.name)}
    skipped = ENVIRONMENT_PARTS if ENVIRONMENT_MARKS & children.keys() else frozenset()
    for name in sorted(children.keys() - skipped):
        if children[name].is_dir():
            yield from _walk(children[name], above | {real})
        elif children[name].is_file():
            yield children[name]
