"""How to start a Python that has a runner and nothing of this process."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

# Not a virtual environment's link to it, which leads to everything installed there.
PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))

_START = """\
import sys
standard = sys.path[:]
sys.path += {roots!r}
from {module} import main
import {runner} as runner
from engine.registry import load_game, reopen_game
sys.path[:] = standard
for origin, rules in {games!r}:
    load_game(reopen_game(origin).name, rules)
main(runner, *{arguments!r})
"""


class Runtime(NamedTuple):
    """The module that is the bot's `Runner`, and the installed package that it rests on."""

    runner: str
    package: str


RUNTIMES = {
    "python": Runtime("bots.runner.loop", "numpy"),
    "wasm": Runtime("bots.wasm.runner", "wasmtime"),
}


class Preload(NamedTuple):
    """What an interpreter loads before it is confined: a runtime, and games by origin and rules."""

    runtime: str = "python"
    games: tuple[tuple[tuple[str, tuple[str, ...], str, str], int], ...] = ()
    apart: bool = False
    """For a game's earlier files. One interpreter holds only one set of a game's files."""


def command(module: str, preload: Preload, *arguments: object) -> list[str]:
    """Call `main(runner, *arguments)` of one of our modules, with only Python's own on the path."""
    runner, package = RUNTIMES[preload.runtime]
    folders = (package_folder(name) for name in ("bots", "engine", package, "msgspec", "landlock"))
    roots = list(dict.fromkeys(str(folder.parent) for folder in folders if folder))
    start = _START.format(
        roots=roots, module=module, runner=runner, games=preload.games, arguments=arguments
    )
    return [PYTHON, "-S", "-P", "-X", "utf8", "-c", start]


def environment() -> dict[str, str]:
    """All that such a Python needs to start. With more threads, OpenBLAS hangs under our limits."""
    needed = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    # Under bubblewrap there is no /proc, where the linker would learn what $ORIGIN means.
    needed["LD_ORIGIN_PATH"] = str(Path(PYTHON).parent)
    return needed | {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}


def package_folder(name: str) -> Path | None:
    spec = find_spec(name)
    return Path(spec.origin).resolve().parent if spec and spec.origin else None
