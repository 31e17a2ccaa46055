"""Has a WebAssembly bot compiled, in a confined process of its own and off the bot's clock.

A module could take that process over, so the machine code is believed no more than the module is.
It is kept in the bot's own folder, and only the bot's own sandbox ever loads it.
"""

import math
from collections.abc import Callable
from contextlib import closing

import msgspec

from bots import wasm
from bots.runner import messages
from bots.runner.messages import Failure, Restrictions
from bots.sandbox.bundle_cache import Unpacked
from bots.sandbox.interpreter import Preload
from bots.sandbox.launcher import Launcher
from bots.sandbox.process import (
    KILLED_FROM_OUTSIDE,
    Process,
    SandboxFault,
    last_line,
    wait_until_ready,
)
from bots.sandbox.stopwatch import Stopwatch

_MOST_BYTES = (wasm.LARGEST_COMPILED_MB << 20) + messages.LONGEST_REPLY
_SIMPLIFY = "Build it optimised, with fewer libraries and no enormous function."


def compile_once(launcher: Launcher, files: Unpacked, check: Callable[[], None]) -> Failure | None:
    """Why the module is refused. If it is not, its machine code is now beside it."""
    with files.compiling:
        if files.compiled:
            return files.refusal
        seconds = math.ceil(2 * wasm.COMPILE_SECONDS)
        restrictions = Restrictions(str(files.folder), wasm.COMPILER_MB, seconds)
        with closing(launcher.start(Preload("wasm"), restrictions)) as process:
            wait_until_ready(process, check)
            outcome = _compile(process, files.entry, check)
        if isinstance(outcome, Failure):
            files.refusal = outcome
        else:
            files.size += (files.folder / wasm.COMPILED).write_bytes(outcome)
        files.compiled = True
        return files.refusal


def _compile(process: Process, entry: str, check: Callable[[], None]) -> bytearray | Failure:
    heard, complaints = bytearray(), b""
    with closing(Stopwatch()) as stopwatch:
        stopwatch.watch(process.pid)
        stopwatch.start()
        process.send(messages.line(messages.Compile(entry)))
        while len(heard) <= _MOST_BYTES:
            check()
            said, printed = process.read()
            heard += said
            complaints = (complaints + printed)[-messages.LONGEST_REPLY :]
            if not said and process.status is not None:
                break
            if stopwatch.has_passed(wasm.COMPILE_SECONDS):
                slow = f"{entry} took more than {wasm.COMPILE_SECONDS} s to compile."
                return Failure("timeout", f"{slow} {_SIMPLIFY}")
    if process.status in KILLED_FROM_OUTSIDE:
        raise SandboxFault("The process that compiled a bot was killed from outside.")
    if not heard:
        raise SandboxFault(f"This machine cannot compile WebAssembly: {last_line(complaints)}")
    line, _, code = heard.removeprefix(messages.READY).partition(b"\n")
    try:
        reply = messages.REPLY.decode(line[: messages.LONGEST_REPLY])
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        reply = None
    if isinstance(reply, Failure):
        return Failure("crash", reply.error)
    if reply == len(code):
        return code
    died = f"{entry} could not be compiled in {wasm.COMPILER_MB} MB of memory."
    return Failure("crash", f"{died} {_SIMPLIFY}")
