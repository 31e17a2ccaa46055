"""How many tables there may be: in all, for each visitor, and for the guests at one address."""

import math
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from ladder.core.errors import Refused
from ladder.matches import counters
from ladder.tables.models import OPEN, Seat, Table
from ladder.tables.visitors import Visitor

TABLES_AN_HOUR = 120
GUESTS_AN_HOUR = 600  # at one address, which a whole class may share


def lock_seating() -> None:
    """Until this transaction ends nobody else sits down, so two cannot take the last place."""
    counters.add("table seats")


def check_site() -> None:
    if not settings.TABLES:
        raise Refused("People cannot play on this site.", code="forbidden")
    if Table.objects.open().count() >= settings.TABLES:
        raise Refused(
            f"The house is full: all {settings.TABLES} tables are taken."
            " Try again in a few minutes.",
            code="unavailable",
            retry_after=60,
        )


def check_visitor(visitor: Visitor) -> None:
    seats = Seat.objects.of(visitor)
    if seats.filter(table__status__in=OPEN).count() >= settings.TABLES_EACH:
        raise Refused(
            f"The limit is {settings.TABLES_EACH} open tables for each person."
            " Finish or leave one of yours first.",
            code="quota",
        )

    hourly = TABLES_AN_HOUR
    if not visitor.user:
        seats, hourly = Seat.objects.filter(address=visitor.address), GUESTS_AN_HOUR
        taken = seats.filter(table__status__in=OPEN).values("table").distinct().count()
        if taken >= math.ceil(settings.TABLES / 2):
            raise Refused(
                "Guests on your network have all the tables that they may. Sign in to play.",
                code="quota",
            )
    if seats.filter(table__created__gt=timezone.now() - timedelta(hours=1)).count() >= hourly:
        raise Refused(
            f"The limit is {hourly} new tables an hour. Try again later.",
            code="quota",
            retry_after=600,
        )
