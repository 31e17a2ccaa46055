"""The fallback for kernels without Landlock: a new interpreter in namespaces of its own."""

import os
import sys
from pathlib import Path
from typing import NoReturn

import msgspec

import bots
from bots.runner import messages
from bots.runner.pipe import RefereePipe, Runner
from bots.runner.preparation import prepare_confined_interpreter
from bots.sandbox import confine, interpreter
from bots.sandbox.interpreter import Preload
from bots.sandbox.readable import ReadableFiles

_ISOLATION = ["--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL"]


class BubblewrapSandbox:
    def __init__(
        self,
        readable: ReadableFiles,
        bwrap: str,
        preload: Preload,
        base_memory: int,
        program: bytes,
    ) -> None:
        loaded = {"__init__", "__pycache__"}
        loaded |= {name.split(".")[1] for name in sys.modules if name.startswith("bots.")}
        ours = [path for path in Path(bots.__file__).parent.iterdir() if path.stem in loaded]
        shown = [*readable.paths, *ours, Path(msgspec.__file__).parent, Path(interpreter.PYTHON)]
        mounts = [(path, ["--ro-bind", str(path), str(path)]) for path in shown]
        mounts += [(path, ["--tmpfs", str(path)]) for path in readable.hidden]
        self._bwrap = [bwrap, *_ISOLATION]
        # Outer paths first, since numpy may lie inside a hidden folder inside the library.
        for _, mount in sorted(mounts):
            self._bwrap += mount
        self._read_only = [
            word for path in (*readable.hidden, "/") for word in ("--remount-ro", str(path))
        ]
        self._preload = preload
        self._arguments = base_memory, program

    def run_bot(self) -> NoReturn:
        """In a new child: wait to be told its restrictions, and become bubblewrap."""
        restrictions = os.fdopen(confine.REQUESTS, "rb", closefd=False).readline()
        folder = messages.RESTRICTIONS.decode(restrictions).folder
        python = interpreter.command(__name__, self._preload, restrictions, *self._arguments)
        command = [*self._bwrap, "--ro-bind", folder, folder, *self._read_only, "--", *python]
        os.execve(command[0], command, interpreter.environment())


def main(runner: Runner, restrictions: bytes, base_memory: int, program: bytes) -> NoReturn:
    """Inside the namespaces."""
    prepare_confined_interpreter()
    confine.tell_pid()
    confine.lock_down(messages.RESTRICTIONS.decode(restrictions), base_memory, program)
    RefereePipe(os.fdopen(confine.REQUESTS, "rb"), confine.REPLIES).serve(runner)
