"""The runner of a Python bot: loads it, then answers the referee until the match is over."""

import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from bots.runner import messages
from bots.runner.bot import Bot
from bots.runner.pipe import RefereePipe
from engine import Turn, load_game
from engine.referee import Forfeit
from engine.turn import View

_Handler = Callable[[int, FrameType | None], object]

_LEFT_RUNNING = (
    "An alarm rang between two decisions, and its {} was ignored. "
    "Cancel it with signal.alarm(0) before act() returns."
)


def run(pipe: RefereePipe) -> NoReturn:
    load = messages.LOAD.decode(pipe.receive())
    game = load_game(load.game, load.rules)
    bot = Bot(Path.cwd() / load.entry, Path.cwd(), lists_some=load.lists_some)
    if sys.platform != "win32":
        signal.signal(signal.SIGXCPU, partial(_on_timeout, pipe, bot))
    signal.signal = partial(_set_handler, signal.signal)
    pipe.begin()
    bot.load(load.seed)
    pipe.send(None)
    decision = 0
    while True:
        ask = messages.ASK.decode(pipe.receive())
        get_view = partial(_view, pipe, decision, ask.view)
        pipe.send(bot(Turn(game, load.seat, ask.actions, ask.events, get_view, ask.time_left)))
        decision += 1


def _view(pipe: RefereePipe, decision: int, sent: View | None) -> View:
    if sent is not None:
        return sent
    pipe.send(decision)
    return messages.VIEW.decode(pipe.receive())


def _on_timeout(pipe: RefereePipe, bot: Bot, _signal: int, frame: FrameType | None) -> NoReturn:
    pipe.give_up(Forfeit("timeout", bot.whereabouts(frame)))


def _set_handler(set_handler: Callable[[int, Any], Any], signalnum: int, handler: Any) -> Any:
    """Stands in for `signal.signal`, so that a bot's handler cannot raise into the runner."""
    before = set_handler(signalnum, partial(_handle, handler) if callable(handler) else handler)
    return before.args[0] if isinstance(before, partial) and before.func is _handle else before


def _handle(handler: _Handler, number: int, frame: FrameType | None) -> None:
    try:
        handler(number, frame)
    except BaseException as error:
        if _is_inside_the_bot(frame):
            raise
        print(_LEFT_RUNNING.format(type(error).__name__), file=sys.stderr)


def _is_inside_the_bot(frame: FrameType | None) -> bool:
    while frame and (frame := frame.f_back):
        if frame.f_code in (Bot.load.__code__, Bot.__call__.__code__):
            return True
    return False
