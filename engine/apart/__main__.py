"""A game's process. It reads pickled calls, and writes what each returned or raised.

If the game's code hangs or crashes, `faulthandler` writes the stack instead, and ends the process.
"""

import faulthandler
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from types import FrameType
from typing import BinaryIO

from engine.apart.calls import LOADING_SECONDS, SECONDS
from engine.faults import GameFault, raised_by
from engine.game import Game, UnknownGame
from engine.log import BadLog
from engine.registry import load_game, open_game, reopen_game
from engine.state import IllegalAction

_MEMORY_MB = 1024
_LOOK_SECONDS = 0.25


def main() -> None:
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # for a game's input()
    os.dup2(2, 1)  # and its print()
    sys.stdout = sys.stderr
    faulthandler.enable(answers)
    _limit_memory(_MEMORY_MB)
    origin, rules = pickle.load(calls)
    faulthandler.dump_traceback_later(LOADING_SECONDS, exit=True, file=answers)
    try:
        game = load_game(reopen_game(origin).name, rules) if rules else open_game(origin.source)
    except UnknownGame as error:
        _send(answers, None, error)
        return
    faulthandler.cancel_dump_traceback_later()
    _watch(game, answers)
    _send(answers, None, None)
    while calls.peek(1):
        function, arguments = pickle.load(calls)
        try:
            _send(answers, function(game, *arguments), None)
        except (BadLog, IllegalAction, GameFault) as error:
            _send(answers, None, error)
        except BaseException as error:  # noqa: BLE001 (a game's code may raise anything)
            _limit_memory(2 * _MEMORY_MB)  # room to describe it, whatever the game has kept
            _send(answers, None, raised_by(game, error))


def _send(answers: BinaryIO, value: object, error: Exception | None) -> None:
    answers.write(pickle.dumps((value, error)))
    answers.flush()


def _limit_memory(megabytes: int) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit has been set for us
            hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20, hard))


def _watch(game: Game, answers: BinaryIO) -> None:
    """Keep putting off the end of this process, unless the game is still in the same call."""
    last_call: FrameType | None = None
    model = game.value_model and game.value_model.partition(":")[0]  # which may lie elsewhere

    def is_own(frame: FrameType) -> bool:
        is_in_the_model = bool(model) and frame.f_globals.get("__name__") == model
        return is_in_the_model or frame.f_code.co_filename.startswith(game.origin.files)

    def look(_signal: int, frame: FrameType | None) -> None:
        nonlocal last_call
        stack = [each for each, _ in traceback.walk_stack(frame)] if frame else []
        call = next(filter(is_own, reversed(stack)), None)
        if call is None or call is not last_call:
            seconds = LOADING_SECONDS if call and call.f_code.co_name == "<module>" else SECONDS
            faulthandler.dump_traceback_later(seconds, exit=True, file=answers)
        last_call = call

    if sys.platform != "win32":  # which has no alarm, so there it takes Ctrl-C
        look(0, None)
        signal.signal(signal.SIGALRM, look)
        signal.setitimer(signal.ITIMER_REAL, _LOOK_SECONDS, _LOOK_SECONDS)


if __name__ == "__main__":
    with suppress(BrokenPipeError, EOFError):  # its parent has gone
        main()
