"""The start of a bot's process where there is no sandbox."""

import os
import threading
import time
from typing import NoReturn

from bots.runner.loop import Runner, prepare_interpreter


def main() -> NoReturn:
    """Talk over the standard input and output, after moving them out of the bot's way."""
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    threading.Thread(target=_die_with, args=[os.getppid()], daemon=True).start()
    prepare_interpreter()
    Runner(os.fdopen(requests, "rb"), replies).run()


def _die_with(parent: int) -> NoReturn:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
