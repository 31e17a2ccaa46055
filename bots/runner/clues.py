"""Looks round a failed bot's process and folder for what the table of explanations asks about."""

import os
import re
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from types import FrameType

import numpy

import engine
from bots.clues import LFS_POINTER, nearest

LIBRARY_FOLDERS = sorted(
    {
        Path(os.__file__).parent,
        Path(numpy.__file__).parent.parent,
        Path(engine.__file__).parent.parent,
    }
    - {Path("/")},
    reverse=True,  # a folder comes before any that holds it
)
_MOST_FILES = 2000
_HEAD = 100_000


def about(error: BaseException, root: Path) -> dict[str, str]:
    """Fields for `Clues`, from an error of the bot whose files are in `root`."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = {str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames}
    found = {
        "numpy": f"numpy {numpy.__version__}",
        "inside": " ".join(modules & sys.stdlib_module_names),
        "handler": "SIGALRM" if any(map(_handles_the_alarm, frames)) else "",
    }
    # The bot may have left this process without memory, descriptors or a working library.
    with suppress(Exception):
        files = _files_in(root)
        found["near"] = _near(error, files)
        found["hider"] = _hider(error, files)
        found["pointer"] = next((n for n, path in files.items() if _is_a_pointer(path)), "")
        found["home"] = _home(error, files)
    return found


def _files_in(root: Path) -> dict[str, Path]:
    """By the paths that would open them from the bot's own folder."""
    paths = (Path(folder, name) for folder, _, names in os.walk(root) for name in sorted(names))
    return {Path(os.path.relpath(path)).as_posix(): path for path in islice(paths, _MOST_FILES)}


def _handles_the_alarm(frame: FrameType) -> bool:
    handler = None if sys.platform == "win32" else signal.getsignal(signal.SIGALRM)
    if isinstance(handler, partial) and handler.args:  # as the runner wraps it
        handler = handler.args[0]
    return getattr(handler, "__code__", None) is frame.f_code


def _near(error: BaseException, files: dict[str, Path]) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        return nearest(f"{error.name.rpartition('.')[2]}.py", files)
    if isinstance(error, FileNotFoundError) and error.filename:
        return nearest(os.fsdecode(error.filename), files)
    return ""


def _hider(error: BaseException, files: dict[str, Path]) -> str:
    if not isinstance(error, AttributeError | ImportError):
        return ""
    named = re.findall(r"(?:module|from|;) '(\w+)'", str(error))
    hiders = (f"{name}.py" for name in named if name in {*sys.stdlib_module_names, "numpy"})
    return next((name for name in hiders if name in files), "")


def _is_a_pointer(path: Path) -> bool:
    return _head(path, len(LFS_POINTER)) == LFS_POINTER


def _home(error: BaseException, files: dict[str, Path]) -> str:
    if missing := re.search(r"Can't get attribute '(\w+)'", str(error)):
        definition = re.compile(rf"(?m)^(class|def) {missing[1]}\b".encode())
        for name, path in files.items():
            is_running = path == Path(sys.modules["__main__"].__file__ or "")
            if name.endswith(".py") and not is_running and definition.search(_head(path, _HEAD)):
                return name.removesuffix(".py").replace("../", "").replace("/", ".")
    return ""


def _head(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)
