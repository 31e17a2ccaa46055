"""The embedded broker: kombu's SQLAlchemy transport, on an SQLite file in the data folder."""

import sqlite3
from contextlib import closing, suppress
from functools import cached_property
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import sqlalchemy
from sqlalchemy.engine import Engine, create_engine
from sqlalchemy.exc import SQLAlchemyError

from ladder.celery import app
from ladder.core.tasks import QUEUES

_ANY_MESSAGE = (
    "SELECT 1 FROM kombu_message JOIN kombu_queue ON kombu_queue.id = queue_id"
    " WHERE visible AND name = ?"
)


def _connect() -> sqlite3.Connection:
    return sqlite3.connect(settings.BROKER_FILE, timeout=30, check_same_thread=False)


class Channel(sqlalchemy.Channel):
    def _engine_from_config(self) -> Engine:
        """The path stays out of the URL, where some of its characters would mean something else."""
        return create_engine("sqlite:///embedded", creator=_connect)

    def _get(self, queue: str, timeout: object = None) -> Any:
        """kombu's own look takes the write lock, and is too dear for an idle site to repeat."""
        with suppress(sqlite3.Error):  # kombu will meet it too, and report it
            if not self._reader.execute(_ANY_MESSAGE, [queue]).fetchall():
                raise Empty
        return super()._get(queue)  # type: ignore[no-untyped-call]

    @cached_property
    def _reader(self) -> sqlite3.Connection:
        return _connect()


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.25
    connection_errors = (SQLAlchemyError,)  # type: ignore[assignment]

    def drain_events(self, connection: Any, **_: Any) -> None:  # type: ignore[override]
        """Wait less than Celery asks, as only between two waits does it see that it must stop."""
        super().drain_events(connection, self.polling_interval)  # type: ignore[no-untyped-call]


def prepare() -> None:
    """Start from an empty file with its tables made, so that no two processes race to make them."""
    for suffix in ("", "-wal", "-shm"):
        settings.BROKER_FILE.with_name(settings.BROKER_FILE.name + suffix).unlink(missing_ok=True)
    with closing(_connect()) as file:
        file.execute("PRAGMA journal_mode=WAL")
    with app.connection_for_write() as broker:
        channel = broker.default_channel
        for queue in QUEUES:
            channel.queue_declare(queue)
        # The parts inherit all that SQLAlchemy has set up, but no connection may cross a fork.
        channel.session.close()
        channel.session.bind.dispose()


def prune() -> None:
    """The transport keeps every message that it has delivered."""
    with closing(_connect()) as file, file:
        file.execute("DELETE FROM kombu_message WHERE NOT visible")
