"""Sends a migration's queries to the backup that it migrates, and not to the site's database."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_alias: ContextVar[str | None] = ContextVar("alias", default=None)


@contextmanager
def queries_to(alias: str) -> Iterator[None]:
    token = _alias.set(alias)
    try:
        yield
    finally:
        _alias.reset(token)


class Router:
    def db_for_read(self, model: type, **hints: object) -> str | None:
        return _alias.get()

    db_for_write = db_for_read
