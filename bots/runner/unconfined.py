"""The start of a bot's process where there is no sandbox."""

import os
import threading
import time
from typing import NoReturn

from bots.runner.pipe import RefereePipe, Runner
from bots.runner.preparation import prepare_interpreter


def main(runner: Runner) -> NoReturn:
    """Talk over the standard input and output, after moving them out of the bot's way."""
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    threading.Thread(target=_die_with, args=[os.getppid()], daemon=True).start()
    prepare_interpreter()
    RefereePipe(os.fdopen(requests, "rb"), replies).serve(runner)


def _die_with(parent: int) -> NoReturn:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
