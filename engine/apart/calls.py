"""Calling a function in a game's process. No call needs an earlier one, so any may be ended."""

import atexit
import copy
import os
import pickle
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import cache, partial
from io import BufferedReader
from pathlib import Path
from typing import Any, TypeVar, cast

from engine.faults import GameFault, failed
from engine.game import BrokenGame, Game, Origin, UnknownGame
from engine.games import BUILT_IN_NAMES
from engine.log import BadLog, game_of
from engine.openspiel import PREFIX
from engine.sources import Mistake, source_digest
from engine.state import IllegalAction

Answer = TypeVar("Answer")

SECONDS = 5
"""For one call of the game's code, such as `play`, `view` or `words`."""
LOADING_SECONDS = 15
_MOST_IDLE = 6
_REMEMBERED_SECONDS = 60
_FRAME = re.compile(r'File "(.*)", line (\d+)')
_TIMEOUT = re.compile(r"Timeout \(0:00:0?(\d+)\)")

_idle: list["_Process"] = []
# So that asking again for what has just failed keeps no more threads waiting.
_failed: dict[int, tuple[float, GameFault]] = {}
_changing = threading.Lock()


def runs_apart(game: Game) -> bool:
    """Whether it has code of its own, which a variant has not."""
    return bool(game.origin.digest) and not game.origin.source.lower().endswith(".json")


def call(game: Game, function: Callable[..., Answer], *arguments: object) -> Answer:
    """`function(game, *arguments)`. The function, its arguments and its answer must pickle."""
    if not runs_apart(game):
        return function(game, *arguments)
    request = pickle.dumps((function, arguments))
    key = hash((game.origin, game.rules, request))
    until, fault = _failed.get(key, (0, None))
    if fault and time.monotonic() < until:
        raise copy.copy(fault)
    try:
        return cast(Answer, _ask(game, request))
    except _Ended as ended:
        fault = failed(game, ended.mistake)
        fault.trace = ended.stack
    with _changing:
        for old in [each for each, (until, _) in _failed.items() if until < time.monotonic()]:
            del _failed[old]
        _failed[key] = time.monotonic() + _REMEMBERED_SECONDS, fault
    raise copy.copy(fault)


def call_quietly(game: Game, function: Callable[..., Answer], *arguments: object) -> Answer:
    """As `call`, for trial matches, in which an added game's prints would fill the screen."""
    if not runs_apart(game):
        return function(game, *arguments)
    return cast(Answer, call(game, _without_prints, function, *arguments))


def with_log(function: Callable[..., Answer], log: Any, *arguments: Any, **options: Any) -> Answer:
    """`function(log, *arguments, **options)`, in the process of the log's game."""
    try:
        whole = partial(function, log, *arguments, **options)
        return cast(Answer, call(game_of(log), _without_game, whole))
    except GameFault as fault:
        steps = [step for step in log["steps"] if isinstance(step, dict)]
        fault.steps = [str(step.get("action")) for step in steps]
        raise


def try_loading(source: str) -> None:
    """Raise BrokenGame if importing a game here would hang, crash or take all the memory."""
    if source in BUILT_IN_NAMES or source.startswith(PREFIX) or source.lower().endswith(".json"):
        return
    path = Path(source).expanduser()
    code = str(path.resolve()) if path.exists() else source.replace("-", "_")
    try:
        if path.exists():
            _load_once(Origin(source, (code,), digest=source_digest(Path(code))))
        else:
            _Process(Origin(source, (code,)), game=None).close()
    except _Ended as ended:
        raise BrokenGame(f"The game {source} cannot be loaded: {ended}") from None
    except BrokenGame:
        raise
    except UnknownGame:
        return  # as the caller will find, who may know it by name


@cache
def _load_once(origin: Origin) -> None:
    """Only a success is remembered, and only until the game's files change."""
    _Process(origin, game=None).close()


def _without_game(_game: Game, function: Callable[[], Answer]) -> Answer:
    return function()


def _without_prints(game: Game, function: Callable[..., Answer], *arguments: object) -> Answer:
    with redirect_stdout(None):
        return function(game, *arguments)


def _ask(game: Game, request: bytes) -> object:
    """A process that ends without a word may have been killed from outside, so it gets a second."""
    try:
        return _ask_once(game, request)
    except _Ended as ended:
        if ended.stack:
            raise
    return _ask_once(game, request)


def _ask_once(game: Game, request: bytes) -> object:
    process, is_sound = _take(game), False
    try:
        value, error = process.exchange(request)
        is_sound = isinstance(error, BadLog | IllegalAction | None)
    finally:
        if is_sound:
            _put_back(process)
        else:
            process.close()
    if error:
        raise error
    return value


def _take(game: Game) -> "_Process":
    with _changing:
        for process in reversed(_idle):
            if process.can_serve(game) and process.is_alive():
                _idle.remove(process)
                return process
    return _Process(game.origin, game)


def _put_back(process: "_Process") -> None:
    with _changing:
        _idle.append(process)
        if len(_idle) > _MOST_IDLE:
            _idle.pop(0).close()


class _Ended(Exception):
    """A process gave no answer, but at most the stack that `faulthandler` wrote."""

    def __init__(self, stack: str, files: tuple[str, ...]) -> None:
        own = [at for at in _FRAME.findall(stack) if any(file in at[0] for file in files)]
        line = f"{Path(own[0][0]).name}, line {own[0][1]}" if own else ""
        what = "its process crashed."
        if timeout := _TIMEOUT.match(stack):
            what = (
                f"the rules were still running here after {timeout[1]} seconds. "
                "Look for a loop that never ends."
            )
        self.stack, self.mistake = stack, Mistake(what, line)
        super().__init__(self.mistake)


class _Process:
    def __init__(self, origin: Origin, game: Game | None) -> None:
        self.serves, self._game = (origin, game.rules if game else None), game
        settings = {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "ESCALERA_GAMES": BUILT_IN_NAMES[0],  # so that it loads no other added game
            "OPENBLAS_NUM_THREADS": "1",  # each would reserve a good part of the memory
        }
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "engine.apart"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | settings,
            start_new_session=True,  # Ctrl-C is for us
        )
        try:
            if error := self.exchange(pickle.dumps(self.serves))[1]:
                raise error
        except BaseException:
            self.close()
            raise

    def exchange(self, request: bytes) -> tuple[object, Exception | None]:
        calls, answers = self._child.stdin, cast(BufferedReader, self._child.stdout)
        assert calls
        with suppress(BrokenPipeError):
            calls.write(request)
            calls.flush()
        if answers.peek(1).startswith(pickle.PROTO):
            with suppress(EOFError, pickle.UnpicklingError):  # it ended in the middle
                value, error = pickle.load(answers)
                return value, error
        raise _Ended(answers.read().decode(errors="replace"), self.serves[0].files)

    def can_serve(self, game: Game) -> bool:
        """A value model's weights are in no digest, so loading its game again needs a new one."""
        if game.value_model:
            return game is self._game
        return self.serves == (game.origin, game.rules)

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def close(self) -> None:
        with suppress(BrokenPipeError), self._child:
            self._child.kill()


@atexit.register
def _close_all() -> None:
    while _idle:
        _idle.pop().close()


if sys.platform != "win32":
    os.register_at_fork(before=_close_all)  # or two processes would share their pipes
