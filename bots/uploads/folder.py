"""Reads a folder on the author's machine, as if they had zipped it."""

from collections.abc import Iterator
from pathlib import Path

from bots.bundle import Bundle
from bots.uploads.intake import Intake
from bots.uploads.limits import UploadLimits
from bots.uploads.names import ENVIRONMENT_MARKS, ENVIRONMENT_PARTS, clean_name, is_litter


def read_folder(root: Path, limits: UploadLimits) -> Intake:
    """The folder's files by their clean names, without its litter. Links are followed."""
    paths: dict[str, Path] = {}
    litter: list[str] = []
    for path in _walk(root, litter, above=frozenset()):
        if name := clean_name(path.relative_to(root).as_posix()):
            paths[name] = path
            limits.check_count(len(paths))
    limits.check_unpacked({name: path.stat().st_size for name, path in paths.items()})
    intake = Intake({name: path.read_bytes() for name, path in paths.items()}, root.resolve().name)
    intake.notice_litter(litter)
    return intake


def zip_folder(root: Path) -> bytes:
    """A zip that reads as the folder does. `read_folder` has found it within the limits."""
    name = root.resolve().name
    top = f"{name}/" if name.isidentifier() and not is_litter(name) else ""  # it may be a package
    paths = ((clean_name(p.relative_to(root).as_posix()), p) for p in _walk(root, [], frozenset()))
    return Bundle({top + name: path.read_bytes() for name, path in paths if name}, entry="").pack()


def _walk(folder: Path, litter: list[str], above: frozenset[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:
        return
    children = {child.name: child for child in folder.iterdir()}
    skipped = set(filter(is_litter, children))
    if ENVIRONMENT_MARKS & children.keys():
        skipped |= ENVIRONMENT_PARTS & children.keys()
    litter += skipped
    for name in sorted(children.keys() - skipped):
        if children[name].is_dir():
            yield from _walk(children[name], litter, above | {real})
        elif children[name].is_file():
            yield children[name]
