"""Looks at the database that are cheap enough to take many times a second."""

from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet


class Poll:
    """A query whose SQL is built once, since that costs ten times what answering it does.

    Its values are fixed, so a time must be `Now()`. Its rows are as the driver gives them.
    """

    def __init__(self, rows: QuerySet[Any, Any]) -> None:
        self._sql, self._values = rows.query.sql_with_params()

    def rows(self) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(self._sql, self._values)
            return list(cursor.fetchall())


def any_with_status(model: type[Model], *statuses: str) -> bool:
    return bool(_first_with_status(model, statuses).rows())


@cache
def _first_with_status(model: type[Model], statuses: tuple[str, ...]) -> Poll:
    return Poll(model._base_manager.filter(status__in=statuses).order_by().values("pk")[:1])
