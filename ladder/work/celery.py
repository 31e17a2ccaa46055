"""The Celery app. A message carries no work: it wakes a worker, which then asks the database.

So a message may be lost or come twice, and the broker may be emptied, at no cost.
"""

import logging
import mmap
import os
import socket
import sqlite3
import sys
import warnings
from contextlib import closing
from functools import cache
from typing import Any

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from kombu.connection import Connection
from kombu.exceptions import KombuError
from kombu.transport import sqlalchemy
from sqlalchemy.exc import SQLAlchemyError

from bots.arena import Arena
from ladder.work.shift import Shift

CHECKS, MATCHES = "checks", "matches"

logger = logging.getLogger(__name__)

# kombu takes this only as an attribute. Each poll is a query, so it sets the cost of idling.
sqlalchemy.Transport.polling_interval = 0.8


class PromptConnection(Connection):
    """Celery's pauses between tries to reconnect grow to half a minute, and it has no setting."""

    def ensure_connection(self, *arguments: Any, **options: Any) -> Any:
        options["interval_max"] = 2
        return super().ensure_connection(*arguments, **options)  # type: ignore[no-untyped-call]


app = Celery("escalera", broker=settings.REDIS_URL or f"sqla+sqlite:///{settings.BROKER_FILE}")
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    # This cancels only tasks that acknowledge late, so none of ours. It silences a warning.
    worker_cancel_long_running_tasks_on_connection_loss=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.broker_transport_options = {"socket_connect_timeout": 3, "socket_timeout": 10}
    app.amqp.Connection = PromptConnection


@app.task(name="play")  # type: ignore[untyped-decorator]
def play(checks_only: bool = False) -> None:
    try:
        Shift(_arena(), stopping=lambda: bool(_stop_flag()[0])).work(checks_only=checks_only)
    except DatabaseError as error:
        logger.warning("A worker stopped playing, as the database failed: %s", error)
        connection.close()


def run_worker(queue: str, slots: int) -> None:
    """Checks have a worker of their own, so that they never wait behind matches."""
    _stop_flag()  # made before the pool forks, so that its processes share it
    # Its warning about root points at an option that we lack, and bots drop all privileges anyway.
    warnings.simplefilter("ignore", SecurityWarning)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # it holds only banners
    app.Worker(
        hostname=f"{queue}@{socket.gethostname()}",
        queues=[queue],
        pool_cls="solo" if queue == CHECKS else "prefork",
        concurrency=slots,
        # Celery's event loop never reads Redis again if a task ends while Redis is down.
        use_eventloop=False,
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def wake(queue: str, slots: int) -> None:
    """See that this many messages are waiting, counting those that already are."""
    with app.pool.acquire(block=True) as broker:
        try:
            broker.ensure_connection(max_retries=0)
            waiting = broker.default_channel.queue_declare(queue).message_count
            for _ in range(slots - waiting):
                play.apply_async([queue == CHECKS], queue=queue, connection=broker)
        except (*broker.connection_errors, KombuError, SQLAlchemyError) as error:
            logger.warning("No worker could be woken, as the broker failed: %s", error)
            broker.collect()


def prepare_embedded_broker() -> None:
    """Start from an empty file with its tables made, so that no two processes race to make them."""
    for suffix in ("", "-wal", "-shm"):
        settings.BROKER_FILE.with_name(settings.BROKER_FILE.name + suffix).unlink(missing_ok=True)
    with closing(sqlite3.connect(settings.BROKER_FILE)) as file:
        file.execute("PRAGMA journal_mode=WAL")
    with app.connection_for_write() as broker:
        for queue in (CHECKS, MATCHES):
            broker.default_channel.queue_declare(queue)
        broker.default_channel.session.close()
    for engine, _ in sqlalchemy.Channel._engines.values():
        engine.dispose()  # an SQLite connection must not cross a fork


def prune_embedded_broker() -> None:
    """The embedded transport keeps every message that it has delivered."""
    with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as file, file:
        file.execute("DELETE FROM kombu_message WHERE NOT visible")


@cache
def _arena() -> Arena:
    return Arena(kind=settings.SANDBOX)


@cache
def _stop_flag() -> mmap.mmap:
    return mmap.mmap(-1, 1)


@signals.worker_shutting_down.connect  # type: ignore[untyped-decorator]
def _ask_shifts_to_stop(**_: Any) -> None:
    _stop_flag()[0] = 1


@signals.worker_shutdown.connect  # type: ignore[untyped-decorator]
@signals.worker_process_shutdown.connect  # type: ignore[untyped-decorator]
def _close_arena(**_: Any) -> None:
    _arena().close()


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone once this signal has a receiver."""
