"""Makes an interpreter what a bot expects. A fork server does it once for all its children."""

import _thread
import builtins
import faulthandler
import io
import os
import signal
import site
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn

_OURS = ("bots", "landlock", "msgspec")


def prepare_interpreter() -> None:
    site.setquit()
    sys.dont_write_bytecode = True
    for stream in (sys.stdout, sys.stderr):
        assert isinstance(stream, io.TextIOWrapper)
        # By the line, so that what a bot printed is not lost when it is stopped.
        stream.reconfigure(
            encoding="utf-8", errors="backslashreplace", newline="\n", line_buffering=True
        )
    faulthandler.enable(2, all_threads=False)
    # An operator's interrupt must not look like an exception in the bot.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A bot cannot import these, and may have modules of the same names. Our code keeps working.
    for name in [name for name in sys.modules if name.partition(".")[0] in _OURS]:
        del sys.modules[name]


def prepare_confined_interpreter() -> None:
    """Also empty the environment, and give words to refusals that Python would leave obscure."""
    # A stream remembers whether it can seek. A bot's is a pipe, so this one is opened on a pipe.
    os.dup2(2, 1)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)  # type: ignore[misc]
    prepare_interpreter()
    os.environ.clear()
    no_threads = _refusal(RuntimeError, "A bot cannot start threads: it has one core and one clock")
    no_processes = _refusal(PermissionError, "A bot cannot start another process")
    open_file = _with_null_device(io.open)
    for owner, name, replacement in (
        (threading.Thread, "start", no_threads),
        (_thread, "start_new_thread", no_threads),
        (subprocess.Popen, "__init__", no_processes),
        (os, "fork", no_processes),
        (os, "system", no_processes),
        (builtins, "open", open_file),
        (io, "open", open_file),
        (os, "open", _with_null_device(os.open)),
    ):
        setattr(owner, name, replacement)


def _refusal(error: type[Exception], why: str) -> Callable[..., NoReturn]:
    def refuse(*_arguments: object, **_keywords: object) -> NoReturn:
        raise error(why)

    return refuse


def _with_null_device(opener: Callable[..., Any]) -> Callable[..., Any]:
    """Nothing can be opened for writing, so `os.devnull` is served from the standard input.

    That is the null device, which the fork server opened both ways.
    """
    gives_a_descriptor = opener is os.open

    @wraps(opener)
    def open_(*arguments: Any, **keywords: Any) -> Any:
        file = arguments[0] if arguments else None
        if not isinstance(file, str | os.PathLike) or os.fspath(file) != os.devnull:
            return opener(*arguments, **keywords)
        null = os.dup(0)
        return null if gives_a_descriptor else opener(null, *arguments[1:], **keywords)

    # Like the built-in, it must not become a method when a class keeps it.
    return staticmethod(open_)
