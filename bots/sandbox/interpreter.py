"""How to start a Python that has our runner and nothing of this process."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

# Not a virtual environment's link to it, which leads to everything installed there.
PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))

_START = """\
import sys
standard = sys.path[:]
sys.path += {roots!r}
from {module} import main
sys.path[:] = standard
main(*{arguments!r})
"""


def command(module: str, *arguments: object) -> list[str]:
    """Call `main(*arguments)` of one of our modules, with only the standard library on the path."""
    folders = (package_folder(name) for name in ("bots", "engine", "numpy", "msgspec", "landlock"))
    roots = list(dict.fromkeys(str(folder.parent) for folder in folders if folder))
    start = _START.format(roots=roots, module=module, arguments=arguments)
    return [PYTHON, "-S", "-P", "-X", "utf8", "-c", start]


def environment() -> dict[str, str]:
    """All that such a Python needs to start. With more threads, OpenBLAS hangs under our limits."""
    needed = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    return needed | {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}


def package_folder(name: str) -> Path | None:
    spec = find_spec(name)
    return Path(spec.origin).resolve().parent if spec and spec.origin else None
