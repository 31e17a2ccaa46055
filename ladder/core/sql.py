"""Many rows in one plain statement, for where the ORM would take longer than the database."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

Rows = Sequence[Sequence[Any]]


def values(rows: Rows) -> tuple[str, list[Any]]:
    """A VALUES list with its parameters. Both databases call its columns column1, column2…"""
    one = f"({', '.join(['%s'] * len(rows[0]))})"
    return f"VALUES {', '.join([one] * len(rows))}", [value for row in rows for value in row]


def upsert(
    model: type[Model],
    columns: Sequence[str],
    rows: Rows,
    *,
    unique: Sequence[str],
    add_up: Sequence[str] = (),
) -> None:
    """Insert rows. One that is there already is overwritten, or added to in those columns."""
    if not rows:
        return
    table, (listed, parameters) = model._meta.db_table, values(rows)
    changes = ", ".join(
        f"{name} = excluded.{name}" + (f" + {table}.{name}" if name in add_up else "")
        for name in columns
        if name not in unique
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(columns)}) {listed}"
            f" ON CONFLICT ({', '.join(unique)}) DO UPDATE SET {changes}",
            parameters,
        )
