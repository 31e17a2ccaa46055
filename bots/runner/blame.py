"""Tells a bot's owner what went wrong, and where in their own code."""

import dis
import errno
import inspect
import linecache
import mmap
import os
import re
import reprlib
import traceback
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

from bots import places
from bots.answers import cure_for, legal_actions
from bots.clues import Clues
from bots.explanations import explain
from bots.runner import clues

_FRAMES_SHOWN = 30
_LONGEST_MESSAGE = 1000
_LINES_READ = 5000
# Where Python, numpy and the engine lie on this machine is none of a bot's business.
_LIBRARY_FOLDERS = re.compile(
    "|".join(re.escape(f"{folder}{os.sep}") for folder in clues.LIBRARY_FOLDERS)
)
_FOLDERS_SEARCHED = re.compile(r"(?s)(?<=init\.tcl) in the following directories.*")  # by tkinter

# Address space that is given back to describe a bot that has used up all the rest.
_RESERVE = mmap.mmap(-1, 8 << 20, access=mmap.ACCESS_COPY)


@dataclass(frozen=True)
class Source:
    """A bot's folder and entry file, and its `act` if it has come as far as defining one."""

    root: Path
    entry: Path
    act: object
    stage: str

    def owns(self, filename: str | None) -> bool:
        return filename is not None and filename.startswith(self._prefix)

    def own_frames(self, frames: Iterable[tuple[FrameType, int]]) -> traceback.StackSummary:
        own = (pair for pair in frames if self.owns(pair[0].f_code.co_filename))
        return traceback.StackSummary.extract(iter(deque(own, _FRAMES_SHOWN)))

    def account(self, place: str, sentence: str, trace: str = "") -> str:
        text = f"{place}: {sentence}\n\n{trace}".replace(self._prefix, "")
        text = _LIBRARY_FOLDERS.sub("", text.replace(str(self.root), "."))
        return text.replace(f"'{self.root.parent}{os.sep}", "'../").strip()

    def place(self, stack: Sequence[traceback.FrameSummary] = (), *, returned: bool = False) -> str:
        """The innermost of the bot's own lines, or else the line that stands for `act`."""
        if stack:
            return _place(stack[-1].filename, stack[-1].lineno)
        spot = self.spot_of_act(returned=returned)
        return _place(*spot) if spot else str(self.entry)

    def spot_of_act(self, *, returned: bool) -> tuple[str, int | None] | None:
        """Its first line, or its only `return` once it has returned."""
        if not inspect.isfunction(self.act) or not self.owns(self.act.__code__.co_filename):
            return None
        code = self.act.__code__
        returns = {
            step.positions.lineno
            for step in dis.get_instructions(code)
            if step.positions and step.opname in ("RETURN_VALUE", "RETURN_CONST")
        }
        line = returns.pop() if returned and len(returns) == 1 else code.co_firstlineno
        return code.co_filename, line

    @property
    def _prefix(self) -> str:
        return f"{self.root}{os.sep}"


def free_the_reserve() -> None:
    _RESERVE.close()


def reason_for(error: BaseException) -> str:
    no_memory = isinstance(error, OSError) and error.errno == errno.ENOMEM
    return "memory" if no_memory or isinstance(error, MemoryError) else "crash"


def for_error(error: BaseException, source: Source) -> str:
    stack = source.own_frames(traceback.walk_tb(error.__traceback__))
    place, cause = source.place(stack), _headline(error)
    spot = (stack[-1].filename, stack[-1].lineno) if stack else ("", None)
    if isinstance(error, SyntaxError) and error.filename and source.owns(error.filename):
        spot = error.filename, error.lineno
        place, cause = _place(*spot), f"{type(error).__name__}: {error.msg}"
    found = clues.about(error, source.root)
    advice = explain(
        Clues(
            source.account("", cause).removeprefix(": "),
            source.stage,
            line=linecache.getline(spot[0], spot[1] or 0)[:_LONGEST_MESSAGE],
            source=_text_of(spot[0]),
            **found,
        )
    )
    sentence = f"{cause.rstrip('.')}. {advice}" if advice else cause
    earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    trace = _trace(stack, _headline(error))
    if earlier and (before := source.own_frames(traceback.walk_tb(earlier.__traceback__))):
        trace = f"{_trace(before, _headline(earlier))}\n\nThat led to:\n\n{trace}"
    return source.account(place, sentence, trace)


def for_answer(answer: object, actions: Sequence[str], source: Source, *, lists_some: bool) -> str:
    sentence = f"act() returned {reprlib.repr(answer)}."
    if inspect.iscoroutine(answer) or inspect.isgenerator(answer):
        answer.close()
        sentence = "act() must be a plain function that returns its action: no async, no yield."
    else:
        file, number = source.spot_of_act(returned=True) or ("", None)
        line = linecache.getline(file, number or 0)[:_LONGEST_MESSAGE]
        found = Clues(f"Returned {type(answer).__name__}:", source.stage, line)
        sentence = f"{sentence} {cure_for(answer, actions) or explain(found)}".rstrip()
    legal = legal_actions(actions, lists_some=lists_some)
    return source.account(source.place(returned=True), f"{sentence} {legal}")


def for_timeout(frame: FrameType | None, source: Source) -> str:
    stack = source.own_frames(reversed(list(traceback.walk_stack(frame))))
    sentence = f"the bot ran out of time.\n{explain(Clues('Timeout', source.stage))}"
    return source.account(source.place(stack), sentence.rstrip(), _trace(stack))


def for_no_act(source: Source) -> str:
    advice = explain(Clues("NoAct", source=_text_of(str(source.entry))))
    return f"{source.entry.name} must define a function act(turn). {advice}".rstrip()


def _place(filename: str, line: int | None) -> str:
    return places.place(filename, line or 1, _text_of(filename))


def _text_of(filename: str) -> str:
    return "".join(linecache.getlines(filename)[:_LINES_READ])


def _headline(error: BaseException) -> str:
    name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    summary = traceback.TracebackException(type(error), error, None, limit=0)
    message = _FOLDERS_SEARCHED.sub("", str(summary))
    return f"{name}: {message}"[:_LONGEST_MESSAGE] if message else name


def _trace(stack: traceback.StackSummary, ending: str = "") -> str:
    return f"Traceback (most recent call last):\n{''.join(stack.format())}{ending}" if stack else ""
