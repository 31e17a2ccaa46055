"""The files that every bot may read: Python's library, its runtime, the games and what they use."""

import os
import re
import subprocess
import sys
import zoneinfo
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import engine
from bots.sandbox import interpreter
from bots.sandbox.interpreter import RUNTIMES, Preload
from engine.games import HIDDEN_FROM_BOTS

_INSTALLED = ("site-packages", "dist-packages")


@dataclass(frozen=True)
class ReadableFiles:
    """Everything under `paths`, less the `hidden` folders: installed packages, and house bots."""

    paths: list[Path]
    hidden: list[Path]

    @classmethod
    def survey(cls, preload: Preload) -> Self:
        """Call this in an interpreter that has that loaded, and only Python's own on its path."""
        standard = [Path(entry) for entry in sys.path if Path(entry).exists()]
        runtime = Path(sys.modules[RUNTIMES[preload.runtime].package].__path__[0])
        games = [Path(file) for (_, files, *_), _ in preload.games for file in files]
        packages = [Path(engine.__file__).parent, runtime, runtime.with_suffix(".libs"), *games]
        native = [[*folder.glob("*.so")] for folder in (*standard, *runtime.iterdir())]
        native += [[file] for file in games if file.suffix == ".so"]
        linked = {
            library
            for modules in native
            for library in _libraries_linked_from(modules)
            if not any(library.is_relative_to(package) for package in (*standard, *packages))
        }
        time_zones = map(Path, zoneinfo.TZPATH)
        paths = [*standard, *packages, *sorted(linked), Path("/etc/ld.so.cache"), *time_zones]
        hidden = [folder / name for folder in standard for name in _INSTALLED]
        hidden += HIDDEN_FROM_BOTS
        return cls([p for p in paths if p.exists()], [p for p in hidden if p.exists()])

    def without_hidden(self) -> Iterator[Path]:
        """The same files, as paths with nothing to hide under them."""
        for path in self.paths:
            yield from self._shown_of(path)

    def _shown_of(self, path: Path) -> Iterator[Path]:
        if any(path in hidden.parents for hidden in self.hidden):
            for inside in path.iterdir():
                if inside not in self.hidden and inside.exists():
                    yield from self._shown_of(inside)
        else:
            yield path


def _libraries_linked_from(modules: list[Path]) -> list[Path]:
    """Ask the dynamic linker, as `ldd` does, but about all the modules of one folder at once."""
    if not modules:
        return []
    names = " ".join(f"./{module.name}" for module in modules)
    trace = subprocess.run(
        [interpreter.PYTHON, "-S", "-c", ""],
        env=interpreter.environment() | {"LD_TRACE_LOADED_OBJECTS": "1", "LD_PRELOAD": names},
        cwd=modules[0].parent,
        capture_output=True,
        text=True,
    )
    found = re.findall(r"(?:=> |^\t)(/.*) \(0x\w+\)$", trace.stdout, re.MULTILINE)
    # The linker's own spelling, links and all: that is the name it will open under bubblewrap.
    return [Path(os.path.normpath(name)) for name in found]
