"""Finds the file that plays, and arranges the others around it."""

import keyword
from collections.abc import Mapping
from itertools import groupby
from pathlib import PurePosixPath

from bots.bundle import Bundle
from bots.uploads.imports import PROVIDED
from bots.uploads.outline import Outline
from bots.uploads.refusal import BadUpload, listed, shown

_WRITE_IT = "A bot needs a function act(turn) at the top level of its file."


def find_entry(outlines: Mapping[str, Outline]) -> str:
    """`bot.py`, else `main.py`, else the only module that defines `act`, as high up as can be."""
    for _, level in groupby(sorted(outlines, key=_depth), key=_depth):
        names = list(level)
        for candidates in (
            _named("bot.py", names),
            _named("main.py", names),
            [name for name in names if outlines[name].defines_act],
        ):
            if len(candidates) > 1:
                raise BadUpload(
                    f"More than one file could be the bot: {listed(candidates)}. "
                    "Name the one that plays bot.py, and put it in the top folder."
                )
            if candidates:
                return candidates[0]
    if len(outlines) > 1:
        raise BadUpload(f"None of {listed(outlines)} defines act(). {_WRITE_IT}")
    return next(iter(outlines))


def _depth(name: str) -> int:
    return name.count("/")


def _named(wanted: str, names: list[str]) -> list[str]:
    alike = [name for name in names if PurePosixPath(name).name.lower() == wanted]
    return [name for name in alike if name.endswith(wanted)] or alike


def check_has_act(entry: str, outlines: Mapping[str, Outline]) -> None:
    outline = outlines[entry]
    if outline.defines_act or outline.may_have_act:
        return
    if outline.inner_act:
        raise BadUpload(
            f"{shown(entry)}, line {outline.inner_act}: act() is inside a class or a function. "
            f"{_WRITE_IT} For a class, add a line like: act = MyBot().act"
        )
    if others := [name for name in outlines if outlines[name].defines_act]:
        raise BadUpload(
            f"{shown(entry)} is the entry file, but act() is in {listed(others)}. "
            "Import act in the entry file, or name the file that plays bot.py."
        )
    raise BadUpload(f"{shown(entry)} does not define act(). {_WRITE_IT}")


def arrange(files: Mapping[str, bytes], entry: str, outline: Outline, top: str) -> Bundle:
    """The entry's folder as a bundle. What lies outside that folder is no part of the bot.

    `top` is the name of the folder that holds all the files, where it is known.
    """
    path = PurePosixPath(top, entry)
    folder = entry.removesuffix(path.name)
    inside = {name.removeprefix(folder): files[name] for name in files if name.startswith(folder)}
    if len(inside) == 1:
        return Bundle({"bot.py": files[entry]})
    if _is_written_as_a_package(path, outline, inside):
        return _as_package(path, inside)
    # An entry named random.py would otherwise import itself in place of Python's module.
    if (path.stem in PROVIDED or path.suffix != ".py") and not _has("bot.py", inside):
        inside["bot.py"] = inside.pop(path.name)
        return Bundle(inside)
    return Bundle(inside, path.name)


def _has(name: str, files: Mapping[str, bytes]) -> bool:
    return any(other == name or other.startswith(f"{name}/") for other in files)


def _is_written_as_a_package(
    entry: PurePosixPath, outline: Outline, inside: Mapping[str, bytes]
) -> bool:
    """Whether the entry says `from . import x`, or `from mybot import x` inside `mybot/`."""
    own = entry.parent.name
    names_its_folder = own in outline.packages and own not in PROVIDED
    means_another = _has(own, inside) or f"{own}.py" in inside
    return "" in outline.packages or (names_its_folder and not means_another)


def _as_package(entry: PurePosixPath, inside: Mapping[str, bytes]) -> Bundle:
    """Keeps the folder as a package, under a one-line entry that imports it."""
    package = entry.parent.name
    if not _can_be_imported(package) or package in PROVIDED:
        package = "mybot"
    if not _can_be_imported(entry.stem):
        raise BadUpload(f"{shown(str(entry))} is part of a package. Rename it bot.py.")
    module = package if entry.stem == "__init__" else f"{package}.{entry.stem}"
    launcher = "main.py" if package == "bot" else "bot.py"
    files = {f"{package}/{name}": content for name, content in inside.items()}
    return Bundle({**files, launcher: f"from {module} import act\n".encode()}, launcher)


def _can_be_imported(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)
