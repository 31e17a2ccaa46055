"""Counters in the database: the results' sequence, and the totals that /metrics reports."""

from django.db import connection

from ladder.matches.models import Counter

MATCHES = "matches"
RETRIES = "retries"


def forfeits(reason: str) -> str:
    return f"forfeits {reason}"


def add(name: str, amount: int = 1) -> int:
    """Return the new value. The row stays locked until the transaction ends."""
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO matches_counter (name, value) VALUES (%s, %s) ON CONFLICT (name)"
            " DO UPDATE SET value = matches_counter.value + excluded.value RETURNING value",
            [name, amount],
        )
        return int(cursor.fetchone()[0])


def read(name: str) -> int:
    return Counter.objects.filter(name=name).values_list("value", flat=True).first() or 0
