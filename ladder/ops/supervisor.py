"""Running several parts of the service as one foreground command.

The parts are forked from a process that has loaded Django, so they start at once and share its
memory. One that dies is started again.
"""

import ctypes
import gc
import logging
import multiprocessing
import os
import shutil
import signal
import tempfile
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from django.db import connections

from bots.sandbox.locks import ScratchFolder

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
    gc.freeze()  # as Python advises before a fork, or the collector would copy the shared pages
    scratch = ScratchFolder("escalera-parts-")
    running = {name: _start(name, part, scratch.path) for name, part in parts.items()}
    try:
        once_started()
        while told_to_stop not in wait([told_to_stop, *(p.sentinel for p in running.values())]):
            time.sleep(1)
            for name, process in running.items():
                if not process.is_alive():
                    logger.warning("The %s ended (%s), and starts again.", name, process.exitcode)
                    running[name] = _start(name, parts[name], scratch.path)
    finally:
        _stop(list(running.values()))
        scratch.close()


def _start(name: str, part: Part, scratch: Path) -> BaseProcess:
    """Each part has a folder for temporary files, which is emptied of what a killed one left."""
    folder = scratch / name.replace(" ", "-")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    process = multiprocessing.get_context("fork").Process(target=_run, args=[name, part, folder])
    process.start()
    return process


def _run(name: str, part: Part, folder: Path) -> None:
    from setproctitle import setproctitle  # only Linux has it installed

    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    os.setpgid(0, 0)  # Ctrl-C reaches the supervisor alone, which stops each part gently
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    setproctitle(f"escalera: {name}")
    tempfile.tempdir = str(folder)
    part()


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()
