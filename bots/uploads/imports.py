"""Finds faults that are certain to stop a bot from loading: bad syntax and missing libraries."""

import sys
from collections.abc import Collection, Iterator, Mapping

from bots.uploads.outline import Outline
from bots.uploads.refusal import BadUpload, shown

PROVIDED = sys.stdlib_module_names | {"__main__", "engine", "numpy"}
_PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"


def check_loads(entry: str, outlines: Mapping[str, Outline], names: Collection[str]) -> None:
    """Follow the imports that always run, from the entry on.

    A training script beside the bot may import what it likes, and so may a `try` block.
    """
    folder = entry[: entry.rfind("/") + 1]
    known = PROVIDED | {part.split(".")[0] for name in names for part in name.split("/")}
    can_tell = not any(outline.changes_imports for outline in outlines.values())
    reached = [entry]
    unreached = set(outlines) - {entry}
    for name in reached:
        _check_syntax(name, outlines[name])
        for line, module in outlines[name].imports:
            library = module.split(".")[0]
            if can_tell and library and library not in known:
                raise BadUpload(
                    f"{shown(name)}, line {line}: there is no module {shown(library)}. A bot can "
                    f"import the standard library of {_PYTHON}, numpy, engine and its own modules. "
                    "If the module is yours, send the folder or a zip that holds both files."
                )
            found = unreached.intersection(_files_of(module, folder))
            unreached -= found
            reached += sorted(found)


def _files_of(module: str, folder: str) -> Iterator[str]:
    """The files that an absolute import may run. No path is deeper than a few dozen parts."""
    path = folder
    for part in module.split(".")[:32]:
        path += part
        yield from (f"{path}.py", f"{path}/__init__.py")
        path += "/"


def _check_syntax(name: str, outline: Outline) -> None:
    if outline.error:
        line, message, text = outline.error
        quote = f" The line is: {shown(text.strip())}" if text.strip() else ""
        raise BadUpload(
            f"{shown(name)}, line {line}: SyntaxError in {_PYTHON}: {shown(message)}.{quote}"
        )
