"""Looks at the database that are cheap enough to take many times a second."""

from functools import cached_property
from typing import Any, Self

from django.db import connection
from django.db.models import QuerySet


class Poll:
    """A query whose SQL is built once, since that costs ten times what answering it does.

    Its values are fixed, so a time must be `Now()`. Its rows are as the driver gives them.
    """

    def __init__(self, rows: QuerySet[Any, Any]) -> None:
        self._query = rows.query

    @classmethod
    def for_any(cls, rows: QuerySet[Any, Any]) -> Self:
        """One that stops at the first row."""
        return cls(rows.order_by().values("pk")[:1])

    def rows(self) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(*self._statement)
            return list(cursor.fetchall())

    @cached_property
    def _statement(self) -> tuple[str, Any]:
        return self._query.sql_with_params()
