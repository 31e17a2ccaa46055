"""Follows a bot's imports: to the files that it uses, and to faults that must stop it loading."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator

from bots.clues import Clues, nearest
from bots.explanations import PYTHON
from bots.uploads.intake import Intake
from bots.uploads.names import folder_of, folders_in, last_part
from bots.uploads.refusal import BadUpload, advice_on, shown
from bots.uploads.source import canonical_source, check_is_readable
from engine import openspiel

PROVIDED = sys.stdlib_module_names | {"__main__", "engine", "numpy"}
# What Notepad, a hidden extension or a second download adds to a module's name.
_ADDED = re.compile(r"( ?\(\d+\))?\.py(\.py|\.txt)?$", re.IGNORECASE)
_DEEPEST = 32
_MOST_RENAMED = 10


def used_modules(intake: Intake, entry: str) -> set[str]:
    """The entry, and every module that it may come to import. This errs towards too many."""
    home, by_name = folder_of(entry), defaultdict(list)
    for name in intake.outlines:
        by_name[last_part(name[:-3].removesuffix("/__init__"))].append(name)
    used = [entry]
    for name in used:
        imports = intake.outlines[name].all_imports if name in intake.outlines else ()
        for word in sorted({word for module in imports for word in module.split(".")}):
            alike = by_name.pop(word, [])
            inside = [other for other in alike if other.startswith(home)]
            used += inside or ([] if word in PROVIDED else alike)
    return set(used)


def rename_near_misses(intake: Intake, entry: str) -> None:
    """Give `Odds.py`, `odds.py.txt` or `odds (1).py` the name by which the bot imports it."""
    for _ in range(_MOST_RENAMED):
        used = used_modules(intake, entry)
        if not (miss := next(_near_misses(intake, entry, used), None)):
            return
        old, new = miss
        intake.move(old, new, keep=_is_needed_as_it_is(intake, used, old, entry))
        if new in intake.files and new not in intake.outlines:
            intake.write({new: canonical_source(intake.files[new])})
        intake.notice(f"{shown(old)} was renamed {shown(new)}, which is what the code imports.")


def _is_needed_as_it_is(intake: Intake, used: set[str], name: str, entry: str) -> bool:
    word = last_part(name).removesuffix(".py")
    modules = (module for file in used for module in intake.outlines[file].all_imports)
    return f"{entry}/".startswith(f"{name}/") or any(word in m.split(".") for m in modules)


def _near_misses(intake: Intake, entry: str, used: set[str]) -> Iterator[tuple[str, str]]:
    folders, alike = folders_in(intake.files), defaultdict(list)
    for name in [*filter(_ADDED.search, intake.files), *folders_in(intake.outlines)]:
        alike[_ADDED.sub("", name).casefold()].append(name)
    for importer in sorted(used):
        for module in intake.outlines[importer].from_modules:
            relative = module.startswith(".")
            if module.startswith("..") or (not relative and module.split(".")[0] in PROVIDED):
                continue
            for path in _paths_of(module.lstrip("."), folder_of(importer if relative else entry)):
                if path in folders or path in intake.files or f"{path}.py" in intake.files:
                    continue
                if len(found := alike.get(path.casefold(), [])) == 1:
                    yield found[0], path if found[0] in folders else f"{path}.py"
                break


def check_loads(intake: Intake, entry: str) -> None:
    """Follow the imports that always run, from the entry on.

    A training script beside the bot may import what it likes, and so may a `try` block.
    """
    for name in sorted(used_modules(intake, entry)):
        check_is_readable(intake.called(name), intake.files[name])
    parts = {part for name in intake.files for part in name.split("/")}
    # A bot has OpenSpiel only in its games. In any other, the check says that it is missing.
    known = PROVIDED | {*openspiel.LIBRARIES, intake.top} | {part.split(".")[0] for part in parts}
    can_tell = not any(outline.changes_imports for outline in intake.outlines.values())
    reached = [entry]
    unreached = set(intake.outlines) - {entry}
    for name in reached:
        _check_syntax(intake, name)
        for line, module in intake.outlines[name].imports:
            library = module.split(".")[0]
            if can_tell and library and library not in known:
                cause = f"there is no module {shown(library)}."
                near = nearest(f"{library}.py", intake.files) or _in_other_capitals(library)
                advice = advice_on(Clues(cause, near=near))
                raise BadUpload(f"{intake.place(name, line)}: {cause}{advice}")
            found = unreached.intersection(_files_of(module, folder_of(entry)))
            unreached -= found
            reached += sorted(found)


def point_out_hidden_libraries(intake: Intake, entry: str) -> None:
    home = folder_of(entry)
    for library in sorted(PROVIDED):
        if (name := f"{home}{library}.py") in intake.files and name != entry:
            intake.notice(
                f"{shown(name)} hides the library of that name, also from other libraries. "
                "If the bot needs the library, rename your file."
            )


def _in_other_capitals(library: str) -> str:
    return library.lower() if library.lower() in PROVIDED else ""


def _files_of(module: str, folder: str) -> Iterator[str]:
    """The files that an absolute import may run."""
    for path in _paths_of(module, folder):
        yield from (f"{path}.py", f"{path}/__init__.py")


def _paths_of(module: str, folder: str) -> Iterator[str]:
    for part in module.split(".")[:_DEEPEST]:
        yield folder + part
        folder += f"{part}/"


def _check_syntax(intake: Intake, name: str) -> None:
    if error := intake.outlines[name].error:
        text = "".join(intake.text(name).split("\n", error.line)[error.line - 1 : error.line])
        cause = f"{error.kind}: {error.message}"
        advice = advice_on(Clues(cause, line=text[:500]))
        quote = f" The line is: {shown(text.strip())}" if text.strip() else ""
        raise BadUpload(
            f"{intake.place(name, error.line)}: SyntaxError in {PYTHON}: "
            f"{shown(error.message)}.{advice}{quote}"
        )
