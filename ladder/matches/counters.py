"""Counters in the database: the results' sequence, and the totals that /metrics reports."""

from django.db.models import F

from ladder.matches.models import Counter

MATCHES = "matches"
RETRIES = "retries"


def forfeits(reason: str) -> str:
    return f"forfeits {reason}"


def add(name: str, amount: int = 1) -> None:
    """The row stays locked until the transaction ends."""
    while not Counter.objects.filter(name=name).update(value=F("value") + amount):
        Counter.objects.get_or_create(name=name)


def read(name: str) -> int:
    return Counter.objects.filter(name=name).values_list("value", flat=True).first() or 0
