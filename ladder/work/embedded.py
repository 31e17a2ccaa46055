"""The embedded broker: a transport for kombu, on an SQLite file in the data folder.

kombu's own transport for SQLite loads SQLAlchemy, which takes a tenth of the site's memory, and
its transport for files loses messages.
"""

import json
import sqlite3
from contextlib import closing
from functools import cached_property
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual

# No id is used twice, so whoever deletes a row has read that very message.
_TABLE = "CREATE TABLE message (id INTEGER PRIMARY KEY AUTOINCREMENT, queue TEXT, body TEXT)"


def prepare() -> None:
    """Start from an empty file, before any process opens it."""
    for suffix in ("", "-wal", "-shm"):
        settings.BROKER_FILE.with_name(settings.BROKER_FILE.name + suffix).unlink(missing_ok=True)
    with closing(_connect()) as file:
        file.execute("PRAGMA journal_mode=WAL")
        file.execute(_TABLE)


def _connect() -> sqlite3.Connection:
    file = sqlite3.connect(
        settings.BROKER_FILE, timeout=30, isolation_level=None, check_same_thread=False
    )
    file.execute("PRAGMA synchronous=OFF")  # no message need outlive the machine
    return file


class Channel(virtual.Channel):
    @cached_property
    def _file(self) -> sqlite3.Connection:
        return _connect()

    def _put(self, queue: str, message: object, **_: object) -> None:
        row = queue, json.dumps(message)
        self._file.execute("INSERT INTO message (queue, body) VALUES (?, ?)", row)

    def _get(self, queue: str, timeout: object = None) -> Any:
        waiting = "SELECT id, body FROM message WHERE queue = ? ORDER BY id"
        for number, body in self._file.execute(waiting, [queue]).fetchall():
            if self._file.execute("DELETE FROM message WHERE id = ?", [number]).rowcount:
                return json.loads(body)
        raise Empty

    def _size(self, queue: str) -> int:
        count = "SELECT count(*) FROM message WHERE queue = ?"
        return int(self._file.execute(count, [queue]).fetchone()[0])

    def close(self) -> None:
        super().close()  # type: ignore[no-untyped-call]
        if file := vars(self).pop("_file", None):
            file.close()


class Transport(virtual.Transport):
    Channel = Channel
    driver_type, driver_name = "sql", "sqlite3"
    polling_interval = 0.25
    connection_errors = (sqlite3.Error,)

    def drain_events(self, connection: Any, **_: Any) -> None:  # type: ignore[override]
        """Wait less than Celery asks, as only between two waits does it see that it must stop."""
        super().drain_events(connection, self.polling_interval)  # type: ignore[no-untyped-call]
