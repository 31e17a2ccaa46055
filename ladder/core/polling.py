"""A look at the database that is cheap enough to take twice a second on an idle site."""

from django.db import connection
from django.db.models import Model


def any_with_status(model: type[Model], *statuses: str) -> bool:
    """In plain SQL, since building a query costs ten times what answering this one does."""
    places = ", ".join(["%s"] * len(statuses))
    query = f"SELECT 1 FROM {model._meta.db_table} WHERE status IN ({places}) LIMIT 1"
    with connection.cursor() as cursor:
        cursor.execute(query, [str(status) for status in statuses])
        return cursor.fetchone() is not None
