"""A bot's end of its pipes to the referee."""

import os
import sys
from typing import BinaryIO, NoReturn, Protocol

from bots.runner import messages
from engine.referee import Forfeit

# JSON spells a character in up to six bytes.
_LONGEST_ERROR = messages.LONGEST_REPLY // 8


class Runner(Protocol):
    """The module that speaks for one kind of bot."""

    def run(self, pipe: "RefereePipe") -> NoReturn:
        """Play the bot in the current folder until the match is over, or raise Forfeit."""


class RefereePipe:
    def __init__(self, requests: BinaryIO, replies: int) -> None:
        self._requests = requests
        self._replies = replies
        self._prints = sys.stdout

    def serve(self, runner: Runner) -> NoReturn:
        os.write(self._replies, messages.READY)
        try:
            runner.run(self)
        except Forfeit as forfeit:
            self.give_up(forfeit)

    def begin(self) -> None:
        """Say that the bot's own part begins. If this process ends sooner, the fault is ours."""
        os.write(self._replies, messages.READY)

    def receive(self) -> bytes:
        return self._requests.readline() or os._exit(0)

    def send(self, reply: object) -> None:
        # Prints go out first, so that the referee files them under this step.
        for stream in (self._prints, sys.stdout, sys.stderr):
            try:
                stream.flush()
            except (AttributeError, OSError, RuntimeError, ValueError):
                continue  # The bot has closed or replaced it, or was stopped while writing to it.
        os.write(self._replies, messages.line(reply))

    def send_bytes(self, data: bytes | bytearray) -> None:
        self.send(len(data))
        with os.fdopen(self._replies, "wb", closefd=False) as replies:
            replies.write(data)

    def give_up(self, forfeit: Forfeit) -> NoReturn:
        error = forfeit.error[:_LONGEST_ERROR].encode(errors="replace").decode()
        self.send({"reason": forfeit.reason, "error": error})
        os._exit(0)
