"""The runner: loads one bot, then answers the referee until the match is over."""

import faulthandler
import os
import signal
import site
import sys
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from types import FrameType
from typing import BinaryIO, NoReturn

from bots.runner import messages
from bots.runner.bot import Bot, forget
from engine import Turn, load_game
from engine.referee import Forfeit
from engine.turn import View

# JSON spells a character in up to six bytes.
_LONGEST_ERROR = messages.LONGEST_REPLY // 8


def prepare_interpreter() -> None:
    """Make this interpreter what a bot expects. A fork server does it once for all its children."""
    site.setquit()
    sys.dont_write_bytecode = True
    for stream in (sys.stdout, sys.stderr):
        assert isinstance(stream, TextIOWrapper)
        # By the line, so that what a bot printed is not lost when it is stopped.
        stream.reconfigure(
            encoding="utf-8", errors="backslashreplace", newline="\n", line_buffering=True
        )
    faulthandler.enable(2, all_threads=False)
    # An operator's interrupt must not look like an exception in the bot.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for ours in ("bots", "landlock", "msgspec"):
        forget(ours)


class Runner:
    """Speaks for the bot in the current folder."""

    def __init__(self, requests: BinaryIO, replies: int) -> None:
        self._requests = requests
        self._replies = replies
        self._prints = sys.stdout

    def run(self) -> NoReturn:
        os.write(self._replies, messages.READY)
        try:
            self._play(messages.LOAD.decode(self._receive()))
        except Forfeit as forfeit:
            self._give_up(forfeit)

    def _play(self, load: messages.Load) -> NoReturn:
        game, bot = load_game(load.game, load.rules), Bot(Path.cwd() / load.entry)
        if sys.platform != "win32":
            signal.signal(signal.SIGXCPU, partial(self._on_timeout, bot))
        bot.load(load.seed)
        self._send(None)
        decision = 0
        while True:
            ask = messages.ASK.decode(self._receive())
            get_view = partial(self._view, decision, ask.view)
            self._send(bot(Turn(game, load.seat, ask.actions, ask.events, get_view, ask.time_left)))
            decision += 1

    def _view(self, decision: int, sent: View | None) -> View:
        if sent is not None:
            return sent
        self._send(decision)
        return messages.VIEW.decode(self._receive())

    def _on_timeout(self, bot: Bot, _signal: int, frame: FrameType | None) -> NoReturn:
        self._give_up(Forfeit("timeout", bot.whereabouts(frame)))

    def _give_up(self, forfeit: Forfeit) -> NoReturn:
        error = forfeit.error[:_LONGEST_ERROR].encode(errors="replace").decode()
        self._send({"reason": forfeit.reason, "error": error})
        os._exit(0)

    def _receive(self) -> bytes:
        return self._requests.readline() or os._exit(0)

    def _send(self, reply: object) -> None:
        # Prints go out first, so that the referee files them under this step.
        for stream in (self._prints, sys.stdout, sys.stderr):
            try:
                stream.flush()
            except (AttributeError, OSError, RuntimeError, ValueError):
                continue  # The bot has closed or replaced it, or was stopped while writing to it.
        os.write(self._replies, messages.line(reply))
