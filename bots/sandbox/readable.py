"""The files that every bot may read: Python's library, numpy, engine and what they link to."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy

import engine
from bots.sandbox import interpreter

_INSTALLED = ("site-packages", "dist-packages")


@dataclass(frozen=True)
class ReadableFiles:
    """Everything under `paths`, less the folders of installed packages that are `hidden` there."""

    paths: list[Path]
    hidden: list[Path]

    @classmethod
    def survey(cls) -> Self:
        """Call this in an interpreter that has only the standard library on its path."""
        standard = [Path(entry) for entry in sys.path if Path(entry).exists()]
        numpy_folder = Path(numpy.__file__).parent
        packages = [Path(engine.__file__).parent, numpy_folder, numpy_folder.with_suffix(".libs")]
        linked = {
            library
            for folder in (*standard, *numpy_folder.iterdir())
            for library in _libraries_linked_from(folder)
            if not any(library.is_relative_to(package) for package in (*standard, *packages))
        }
        paths = [*standard, *packages, *sorted(linked), Path("/etc/ld.so.cache")]
        hidden = [folder / name for folder in standard for name in _INSTALLED]
        return cls([p for p in paths if p.exists()], [p for p in hidden if p.exists()])

    def without_hidden(self) -> Iterator[Path]:
        """The same files, as paths with nothing to hide under them."""
        for path in self.paths:
            if any(hidden.parent == path for hidden in self.hidden):
                yield from (p for p in path.iterdir() if p not in self.hidden and p.exists())
            else:
                yield path


def _libraries_linked_from(folder: Path) -> list[Path]:
    """Ask the dynamic linker, as `ldd` does, but about all of a folder's modules at once."""
    modules = " ".join(f"./{module.name}" for module in folder.glob("*.so"))
    if not modules:
        return []
    trace = subprocess.run(
        [interpreter.PYTHON, "-S", "-c", ""],
        env=interpreter.environment() | {"LD_TRACE_LOADED_OBJECTS": "1", "LD_PRELOAD": modules},
        cwd=folder,
        capture_output=True,
        text=True,
    )
    found = re.findall(r"(?:=> |^\t)(/.*) \(0x\w+\)$", trace.stdout, re.MULTILINE)
    # The linker's own spelling, links and all: that is the name it will open under bubblewrap.
    return [Path(os.path.normpath(name)) for name in found]
