"""Sending messages, and looking after the embedded broker's file."""

import logging
import multiprocessing
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache

from celery.canvas import Signature
from django.conf import settings
from kombu.exceptions import KombuError
from sqlalchemy.exc import SQLAlchemyError

from ladder.celery import app
from ladder.core.tasks import ANALYSIS, CHECKS, MATCHES, UPKEEP

logger = logging.getLogger(__name__)


def wake(queue: str, calls: Sequence[Signature]) -> None:
    """Send these calls, less as many as there are messages waiting already."""
    with app.pool.acquire(block=True) as broker:
        try:
            broker.ensure_connection(max_retries=0)
            waiting = broker.default_channel.queue_declare(queue).message_count
            for call in calls[waiting:]:
                call.apply_async(queue=queue, connection=broker)
        except (*broker.connection_errors, KombuError, SQLAlchemyError) as error:
            _warn_once(str(error), minute=int(time.monotonic() // 60))
            broker.collect()


@lru_cache(maxsize=8)
def _warn_once(cause: str, *, minute: int) -> None:
    """Once in each minute, although the scheduler tries several times a second."""
    logger.warning("No worker could be woken, as the broker failed: %s", cause)


def redis_problem() -> str:
    """Why a worker could not reach Redis, or nothing."""
    with app.connection_for_write() as broker:
        try:
            broker.ensure_connection(max_retries=0)
        except (*broker.connection_errors, KombuError) as error:
            return str(error)
    return ""


def prepare_embedded() -> None:
    """Start from an empty file with its tables made, so that no two processes race to make them."""
    for suffix in ("", "-wal", "-shm"):
        settings.BROKER_FILE.with_name(settings.BROKER_FILE.name + suffix).unlink(missing_ok=True)
    # kombu keeps its connections for good, and an SQLite connection must not cross a fork.
    maker = multiprocessing.get_context("fork").Process(target=_make_tables)
    maker.start()
    maker.join()


def prune_embedded() -> None:
    """The embedded transport keeps every message that it has delivered."""
    with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as file, file:
        file.execute("DELETE FROM message WHERE NOT visible")


def _make_tables() -> None:
    with closing(sqlite3.connect(settings.BROKER_FILE)) as file:
        file.execute("PRAGMA journal_mode=WAL")
    with app.connection_for_write() as broker:
        for queue in (UPKEEP, CHECKS, MATCHES, ANALYSIS):
            broker.default_channel.queue_declare(queue)
