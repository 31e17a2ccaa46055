"""The names of a bot's files: which are safe, and which are only litter."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from bots.uploads.refusal import BadUpload, shown

ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
# Only these parts go, because `python -m venv .` puts an environment right beside the bot.
ENVIRONMENT_PARTS = ENVIRONMENT_MARKS | {
    *("bin", "etc", "include", "lib", "lib64", "man", "share", "ssl"),
    *("Include", "Lib", "Library", "Scripts", "CACHEDIR.TAG"),
}
_LITTER = frozenset({"__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini"})
_LITTER_ENDINGS = (".pyc", ".pyo", ".egg-info", "~", "#", ":zone.identifier", "icon\r")
_NOBODY_MEANS = re.compile(
    r"(?is)__macosx|__pycache__|thumbs\.db|desktop\.ini|\.ds_store|\._.*|.*:zone\.identifier|icon\r"
    r"|\.(git.*|idea|vscode|ipynb_checkpoints|\w+_cache)"
)
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
_UNWRITABLE = re.compile("[\0-\x1f\x7f\ud800-\udfff]")
_LONGEST_PART = 255
_LONGEST_NAME = 500
_DEEPEST = 30


def folder_of(name: str) -> str:
    """`a/b/` for `a/b/c`, and nothing for a file in the top folder."""
    return name[: name.rfind("/") + 1]


def folder_above(folder: str) -> str:
    return folder_of(folder.removesuffix("/"))


def common_folder(names: Collection[str]) -> str:
    """The lowest folder that holds them all."""
    folder = folder_of(min(names))
    while not max(names).startswith(folder):
        folder = folder_above(folder)
    return folder


def last_part(name: str) -> str:
    return name.rpartition("/")[2]


def depth(name: str) -> int:
    return name.count("/")


def folders_in(names: Iterable[str]) -> set[str]:
    """Every folder on the way to these files, with no closing slash."""
    return {folder[:-1] for name in names for folder, _ in _steps(name) if folder}


def is_litter(part: str) -> bool:
    """Whether a file or folder of this name was left by a system, an editor or a tool."""
    part = part.lower()
    return part.startswith(".") or part in _LITTER or part.endswith(_LITTER_ENDINGS)


def worth_telling(litter: Iterable[str]) -> set[str]:
    """Of the paths that are left out, the tops of those that their author might have meant."""
    tops = set()
    for name in litter:
        parts = [part for part in name.replace("\\", "/").split("/", _DEEPEST) if part != "."]
        top = next(filter(is_litter, parts), "a virtual environment")
        if parts and not _NOBODY_MEANS.fullmatch(top):
            tops.add(top)
    return tops


def clean_name(raw: str) -> str | None:
    """The relative POSIX name under which a file is kept, or None for litter."""
    name = raw.replace("\\", "/")
    if _OUTSIDE.search(name):
        raise BadUpload(
            f"{shown(raw)} names a place outside the bot's folder. "
            "Zip the folder again, with relative names only."
        )
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if not parts or any(map(is_litter, parts[:_DEEPEST])):
        return None
    if _UNWRITABLE.search(name):
        raise BadUpload(f"The name {shown(raw)} has a character that cannot be stored. Rename it.")
    _check_length(parts)
    # macOS stores é as two characters, and an editor types it as one.
    parts = [unicodedata.normalize("NFC", part) for part in parts]
    _check_length(parts)
    if _OUTSIDE.search(name := "/".join(parts)):
        raise BadUpload(f"The name {shown(raw)} reads as a drive letter. Rename it.")
    return name


def _check_length(parts: list[str]) -> None:
    sizes = [len(part.encode()) for part in parts]
    if len(parts) > _DEEPEST or max(sizes) > _LONGEST_PART or sum(sizes) > _LONGEST_NAME:
        raise BadUpload(f"The path {shown('/'.join(parts))} is too long or too deep. Shorten it.")


def outside_environments(names: Collection[str]) -> set[str]:
    """The names that are no part of a virtual environment."""
    marked = (name for name in names if any(mark in name for mark in ENVIRONMENT_MARKS))
    homes = {home for name in marked for home, part in _steps(name) if part in ENVIRONMENT_MARKS}
    if not homes:
        return set(names)
    return {
        name
        for name in names
        if not any(home in homes and part in ENVIRONMENT_PARTS for home, part in _steps(name))
    }


def check_no_file_is_a_folder(names: Collection[str]) -> None:
    for name in names:
        for folder, _ in _steps(name):
            if folder[:-1] in names:
                raise BadUpload(f"{shown(folder[:-1])} is both a file and a folder. Rename one.")


def _steps(name: str) -> list[tuple[str, str]]:
    """`a/b` is `a` in the top folder, then `b` in `a/`."""
    steps, folder = [], ""
    for part in name.split("/"):
        steps.append((folder, part))
        folder += part + "/"
    return steps
