"""Decides which folder is the bot, and arranges its files as a bundle."""

import keyword
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from bots.bundle import Bundle
from bots.uploads.imports import PROVIDED, used_modules
from bots.uploads.intake import Intake
from bots.uploads.names import common_folder, depth, folder_above, folder_of, folders_in, last_part
from bots.uploads.paths import Mentions, parts_of
from bots.uploads.refusal import BadUpload, shown, some_of


def inside_its_folder(intake: Intake, entry: str) -> str:
    """Put a folder's name back on its files, if a path in the code has it. Returns the entry."""
    if not (intake.top.isidentifier() and intake.top.casefold() in _first_folders(intake, entry)):
        return entry
    intake.files = {f"{intake.top}/{name}": data for name, data in intake.files.items()}
    intake.outlines = {f"{intake.top}/{name}": each for name, each in intake.outlines.items()}
    return f"{intake.top}/{entry}"


def leave_out_the_rest(intake: Intake, entry: str) -> str:
    """Keep the entry's folder, or the one above it that holds all that it uses. Returns that."""
    package = _package_of(intake, entry)
    home = folder_of(entry) if package is None else package
    root = common_folder([home, *_used_outside(intake, entry, home)])
    if root != home:
        intake.notice(
            f"{intake.called(entry)} uses files or paths from above its own folder, so all of "
            f"{shown(root) or 'the upload'} is the bot. A relative path may start from either."
        )
    if outside := [name for name in intake.files if not name.startswith(root)]:
        intake.notice(
            f"Left out, as the bot's folder is {shown(root)} and its code names nothing "
            f"outside it: {some_of(outside)}."
        )
    for name in outside:
        intake.drop(name)
    return root


def arrange(intake: Intake, entry: str, root: str) -> Bundle:
    """The files, by their names within the bot's folder."""
    if entry.lower().endswith(".wasm"):
        files = _within(root, intake.files)
        files["bot.wasm"] = files.pop(last_part(entry))
        return Bundle(files, "bot.wasm")
    if len(intake.files) == 1:
        return Bundle({"bot.py": intake.files[entry]})
    if (package := _package_of(intake, entry)) is not None:
        return _as_package(intake, entry, package)
    files, path = _within(root, intake.files), PurePosixPath(entry.removeprefix(root))
    # An entry named random.py would otherwise import itself in place of Python's module.
    plain = str(path.with_name("bot.py"))
    if (path.stem in PROVIDED or path.suffix != ".py") and not _has(plain, files):
        files[plain] = files.pop(str(path))
        return Bundle(files, plain)
    return Bundle(files, str(path))


def _used_outside(intake: Intake, entry: str, home: str) -> set[str]:
    if entry not in intake.outlines:
        return set()
    modules = used_modules(intake, entry)
    inside = {part.casefold() for n in intake.files if n.startswith(home) for part in n.split("/")}
    mentions = Mentions(intake, modules)
    data = [n for n in intake.files if n not in intake.outlines and not n.startswith(home)]
    parts = {part for name in data for part in name.split("/") if part.casefold() not in inside}
    named = set(filter(mentions.spellings, parts))
    # "src/book.json" in src/bot.py starts from the folder that holds src.
    first = _first_folders(intake, entry)
    above = {folder for folder in folders_in([entry]) if last_part(folder).casefold() in first}
    return modules | above | {name for name in data if named.intersection(name.split("/"))}


def _first_folders(intake: Intake, entry: str) -> set[str]:
    """In lower case, the folders with which its paths begin, except those beside the entry."""
    modules = used_modules(intake, entry) & intake.outlines.keys()
    paths = (parts_of(text.value.casefold()) for m in modules for text in intake.outlines[m].texts)
    parts = {part.casefold() for name in intake.files for part in name.split("/")}
    beside = {name.casefold().split("/")[0] for name in _within(folder_of(entry), intake.files)}
    steps = ([part for part in path if part not in ("", ".", "..", "*")] for path in paths)
    return {s[0] for s in steps if len(s) > 1 and (s[1] in parts or "*" in s[1])} - beside


def _within(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name.removeprefix(folder): files[name] for name in files if name.startswith(folder)}


def _has(name: str, files: Collection[str]) -> bool:
    return any(other == name or other.startswith(f"{name}/") for other in files)


def _package_of(intake: Intake, entry: str) -> str | None:
    """The folder that the entry treats as a package: `from . import x`, `from mybot import x`."""
    if entry not in intake.outlines:
        return None
    imports = intake.outlines[entry].all_imports
    dots = max((len(module) - len(module.lstrip(".")) for module in imports), default=0)
    packages = {module.split(".")[0] for module in imports} - PROVIDED
    folder, found = folder_of(entry), None
    for level in range(1, depth(entry) + 2):
        name = _name_of(intake, folder)
        means_another = any(
            _has(f"{place}{name}{ending}", intake.files)
            for place in (folder_of(entry), folder)
            for ending in ("", ".py")
        )
        if level <= dots or (name and name in packages and not means_another):
            found, packages = folder, packages - {name}
        folder = folder_above(folder)
    return found


def _name_of(intake: Intake, folder: str) -> str:
    return last_part(folder.removesuffix("/")) or intake.top


def _as_package(intake: Intake, entry: str, folder: str) -> Bundle:
    """Keeps the folder as a package, beside a one-line entry that imports it."""
    package, beside = _name_of(intake, folder), folder_above(folder)
    if not _can_be_imported(package) or package in PROVIDED:
        package = "mybot"
    parts = PurePosixPath(entry.removeprefix(folder)).with_suffix("").parts
    if not all(map(_can_be_imported, parts)):
        raise BadUpload(
            f"{intake.called(entry)} is part of a package, so its path must do as a module's name. "
            "Rename it bot.py, with no spaces or dashes in its folders."
        )
    module = ".".join([package, *parts]).removesuffix(".__init__")
    launcher = beside + ("main.py" if package == "bot" else "bot.py")
    files = {name: data for name, data in intake.files.items() if not name.startswith(folder)}
    files |= {f"{beside}{package}/{n}": data for n, data in _within(folder, intake.files).items()}
    files[launcher] = f"from {module} import act\n".encode()
    intake.notice(
        f"{intake.called(entry)} is written as part of a package, so it is imported as "
        f"{shown(module)}. Relative paths start from the folder above {shown(package)}."
    )
    root = common_folder(files)
    return Bundle(_within(root, files), launcher.removeprefix(root))


def _can_be_imported(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)
