"""Running several parts of the service as one foreground command.

The parts are forked from a process that has loaded Django, so they start at once and share its
memory. One that dies is started again.
"""

import ctypes
import gc
import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from django.db import connections

PR_SET_PDEATHSIG = 1
STOP_SECONDS = 15
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

Part = Callable[[], object]

logger = logging.getLogger(__name__)


def supervise(parts: Mapping[str, Part], *, once_started: Callable[[], object]) -> None:
    """Returns once a signal has asked it to stop, and every part has ended."""
    told_to_stop, tell = os.pipe()
    for number in STOP_SIGNALS:
        # `nohup` and background jobs ask us to ignore a signal, and we leave SIGHUP so.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: os.write(tell, b"."))
    connections.close_all()
    gc.freeze()  # or the collector would copy the shared pages into each part
    running = {name: _start(name, part) for name, part in parts.items()}
    try:
        once_started()
        while told_to_stop not in wait([told_to_stop, *(p.sentinel for p in running.values())]):
            time.sleep(1)
            for name, process in running.items():
                if not process.is_alive():
                    logger.warning("The %s ended (%s), and starts again.", name, process.exitcode)
                    running[name] = _start(name, parts[name])
    finally:
        _stop(list(running.values()))


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _start(name: str, part: Part) -> BaseProcess:
    process = multiprocessing.get_context("fork").Process(target=_run, args=[name, part])
    process.start()
    return process


def _run(name: str, part: Part) -> None:
    from setproctitle import setproctitle  # only Linux has it installed

    die_with_parent()
    os.setpgid(0, 0)  # Ctrl-C reaches the supervisor alone, which stops each part gently
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    setproctitle(f"escalera: {name}")
    part()


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()
