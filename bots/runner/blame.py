"""Tells a bot's owner what went wrong, and where in their own code."""

import dis
import errno
import inspect
import mmap
import os
import reprlib
import sys
import traceback
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

import numpy

_FRAMES_SHOWN = 30
_LONGEST_MESSAGE = 1000
_PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"

# Address space that is given back to describe a bot that has used up all the rest.
_RESERVE = mmap.mmap(-1, 8 << 20, access=mmap.ACCESS_COPY)


@dataclass(frozen=True)
class Source:
    """A bot's entry file, and its `act` if it has come as far as defining one."""

    entry: Path
    act: object

    def owns(self, filename: str | None) -> bool:
        return filename is not None and filename.startswith(self._prefix)

    def own_frames(self, frames: Iterable[tuple[FrameType, int]]) -> traceback.StackSummary:
        own = (pair for pair in frames if self.owns(pair[0].f_code.co_filename))
        return traceback.StackSummary.extract(iter(deque(own, _FRAMES_SHOWN)))

    def account(self, place: str, sentence: str, trace: str = "") -> str:
        return f"{place}: {sentence}\n\n{trace}".replace(self._prefix, "").strip()

    def place(self, stack: Sequence[traceback.FrameSummary] = (), *, returned: bool = False) -> str:
        """The innermost of the bot's own lines, or else the line that stands for `act`."""
        if stack:
            return f"{stack[-1].filename}, line {stack[-1].lineno}"
        if not inspect.isfunction(self.act) or not self.owns(self.act.__code__.co_filename):
            return self.entry.name
        code = self.act.__code__
        returns = {
            step.positions.lineno
            for step in dis.get_instructions(code)
            if step.positions and step.opname in ("RETURN_VALUE", "RETURN_CONST")
        }
        line = returns.pop() if returned and len(returns) == 1 else code.co_firstlineno
        return f"{code.co_filename}, line {line}"

    @property
    def _prefix(self) -> str:
        return f"{self.entry.parent}{os.sep}"


def free_the_reserve() -> None:
    _RESERVE.close()


def reason_for(error: BaseException) -> str:
    no_memory = isinstance(error, OSError) and error.errno == errno.ENOMEM
    return "memory" if no_memory or isinstance(error, MemoryError) else "crash"


def for_error(error: BaseException, source: Source) -> str:
    stack = source.own_frames(traceback.walk_tb(error.__traceback__))
    place, cause = source.place(stack), _headline(error)
    if isinstance(error, SyntaxError) and source.owns(error.filename):
        place, cause = f"{error.filename}, line {error.lineno}", f"SyntaxError: {error.msg}"
    advice = _advice(error, in_own_code=bool(stack))
    sentence = f"{cause.rstrip('.')}. {advice}" if advice else cause
    earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    trace = _trace(stack, _headline(error))
    if earlier and (before := source.own_frames(traceback.walk_tb(earlier.__traceback__))):
        trace = f"{_trace(before, _headline(earlier))}\n\nThat led to:\n\n{trace}"
    return source.account(place, sentence, trace)


def for_answer(answer: object, actions: Sequence[str], source: Source) -> str:
    sentence = f"act() returned {reprlib.repr(answer)}."
    if inspect.iscoroutine(answer) or inspect.isgenerator(answer):
        answer.close()
        sentence = "act() must be a plain function that returns its action: no async, no yield."
    legal = f"The legal actions were: {', '.join(actions)}."
    return source.account(source.place(returned=True), f"{sentence} {legal}")


def for_timeout(frame: FrameType | None, source: Source) -> str:
    stack = source.own_frames(reversed(list(traceback.walk_stack(frame))))
    return source.account(source.place(stack), "the bot ran out of time.", _trace(stack))


def _headline(error: BaseException) -> str:
    name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    summary = traceback.TracebackException(type(error), error, None, limit=0)
    return f"{name}: {summary}"[:_LONGEST_MESSAGE] if str(summary) else name


def _trace(stack: traceback.StackSummary, ending: str = "") -> str:
    return f"Traceback (most recent call last):\n{''.join(stack.format())}{ending}" if stack else ""


def _advice(error: BaseException, *, in_own_code: bool) -> str:
    if isinstance(error, ModuleNotFoundError):
        return (
            f"A bot can import the standard library of {_PYTHON}, "
            f"numpy {numpy.__version__}, engine and its own modules."
        )
    if isinstance(error, SystemExit):
        return "The bot called exit(). It must stay until the match is over."
    if isinstance(error, TypeError) and not in_own_code:
        return "act must take one argument: def act(turn)."
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "A bot has no input: all that it needs is in `turn`."
    if reason_for(error) == "memory":
        return "The bot ran out of memory."
    if isinstance(error, OSError) and _is_the_sandboxs_refusal(error):
        return (
            "A bot may read its own files. It cannot write, read other files, use the network "
            "or start a process."
        )
    return ""


def _is_the_sandboxs_refusal(error: OSError) -> bool:
    # tempfile tries each folder in turn, and then reports that it found none.
    by_tempfile = str(error.strerror).startswith("No usable temporary directory")
    return by_tempfile or error.errno in (errno.EPERM, errno.EACCES, errno.EROFS)
