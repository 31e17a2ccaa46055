"""The clock of connected bots.

It runs in the web processes, and counts seconds one at a time. So it stands still whenever the
site could not have taken a move, be it the web server or the database that is down.
"""

import logging
import time
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import F
from django.db.models.functions import Now

from ladder.connected.models import are_welcome
from ladder.connected.services import close_unwelcome
from ladder.core.isolation import isolated
from ladder.tables import playing
from ladder.tables.models import Status, Table

SECOND = timedelta(seconds=1)
DOZE_SECONDS = 4  # between looks, while no connected bot is playing

logger = logging.getLogger(__name__)


def run() -> None:
    """For as long as the process lives."""
    is_busy = has_failed = False
    while True:
        time.sleep(1 if is_busy else DOZE_SECONDS)
        try:
            in_play = Table.objects.filter(status=Status.PLAYING, seats__connected__isnull=False)
            if is_busy := in_play.exists():
                tick()
            has_failed = False
        except DatabaseError as error:
            if not has_failed:
                logger.warning("The clocks stand still, as the database failed: %s", error)
            has_failed = True
            connection.close()


def tick() -> None:
    """Count a second for each bot that is to act, and forfeit those that have had their time."""
    if not are_welcome():
        close_unwelcome()
    running = Table.objects.filter(status=Status.PLAYING, on_the_clock=True)
    # Every web process comes here, and only the first in each second may count it.
    due = running.exclude(ticked__gt=Now() - SECOND, ticked__lt=Now() + SECOND)
    due.update(idle_seconds=F("idle_seconds") + 1, ticked=Now())
    for table in running.filter(idle_seconds__gt=settings.CONNECTED_SECONDS).with_seats():
        with isolated(f"the clock of {table}"):
            _time_out(table)


def _time_out(table: Table) -> None:
    with playing.closing_if_unplayable(table.pk):
        referee = table.referee()
        for seat in table.seats.all():
            if seat.connected and seat.number in table.waiting_for:
                referee.forfeit(seat.number, "timeout")
        playing.record(table, referee)  # which stores nothing if a move came first
