"""Running a Celery worker for one queue."""

import mmap
import os
import socket
import sys
import warnings
from functools import cache
from importlib import import_module
from typing import Any

from celery import signals
from celery.apps.worker import Worker
from celery.exceptions import SecurityWarning

from bots.sandbox.availability import Confinement
from bots.sandbox.process import BACKGROUND_NICENESS
from ladder.celery import app
from ladder.core.tasks import ANALYSIS, CHECKS, MATCHES, UPKEEP
from ladder.work import heartbeats

UPKEEP_THREADS = 3


def load_tasks() -> None:
    """Before the parts fork, so that they share them. The scheduler asks each whether it is due."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's, which would load all pages in each worker
    app.loader.import_default_modules()
    import_module("numpy.random")  # or every slot, the scheduler and the fit would each load numpy


def play_matches(slots: int, confinement: Confinement) -> None:
    """The heartbeat comes from this process, so that it ends when the work does."""

    def begin_beating(**_: Any) -> None:
        heartbeats.keep_beating(slots, confinement)

    os.nice(BACKGROUND_NICENESS)  # people are waiting for pages, tables, checks and fits
    signals.worker_ready.connect(begin_beating)
    _run(MATCHES, "prefork", slots)


def play_checks() -> None:
    """Checks have a worker of their own, so that they never wait behind matches."""
    _run(CHECKS, "solo", 1)


def analyse() -> None:
    os.nice(3)  # somebody is waiting, but not as for a page
    _run(ANALYSIS, "solo", 1)


def do_upkeep() -> None:
    """In threads, so that a long fit and a slow mail server do not wait for each other."""
    _run(UPKEEP, "threads", UPKEEP_THREADS)


def is_stopping() -> bool:
    """Whether this worker has been told to stop. A long task asks between its steps."""
    return bool(_stop_flag()[0])


def _run(queue: str, pool: str, concurrency: int) -> None:
    _stop_flag()  # made before the pool forks, so that its processes share it
    # Its warning about root points at an option that we lack, and bots drop all privileges anyway.
    warnings.simplefilter("ignore", SecurityWarning)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # it holds only banners
    Worker(
        app=app,
        hostname=f"{queue}@{socket.gethostname()}",
        queues=[queue],
        pool_cls=pool,
        concurrency=concurrency,
        # Celery's event loop never reads Redis again if a task ends while Redis is down.
        use_eventloop=False,
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


@cache
def _stop_flag() -> mmap.mmap:
    return mmap.mmap(-1, 1)


@signals.worker_shutting_down.connect  # type: ignore[untyped-decorator]
def _ask_tasks_to_stop(**_: Any) -> None:
    _stop_flag()[0] = 1
