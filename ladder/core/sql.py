"""Many rows in one plain statement, for where the ORM would take longer than the database."""

from collections.abc import Mapping, Sequence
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


def update(model: type[Model], rows: Mapping[int, Mapping[str, Any]]) -> None:
    """Give the row of each id its values. All have the same columns, in the same order."""
    if not rows:
        return
    listed, parameters = values([(pk, *row.values()) for pk, row in rows.items()])
    changes = ", ".join(
        f"{name} = new.column{place}{_cast(model, name)}"
        for place, name in enumerate(next(iter(rows.values())), start=2)
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {model._meta.db_table} SET {changes} FROM ({listed}) AS new"
            " WHERE id = new.column1",
            parameters,
        )


def _cast(model: type[Model], name: str) -> str:
    """PostgreSQL takes a column of nulls for text."""
    field = next(field for field in model._meta.fields if field.column == name)
    needed = field.null and connection.vendor == "postgresql"
    return f"::{field.db_type(connection)}" if needed else ""
