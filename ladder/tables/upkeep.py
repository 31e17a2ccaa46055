"""Closing the tables that nobody plays at, and removing old ones."""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from ladder.tables import services
from ladder.tables.models import OPEN, Seat, Status, Table

UNCLAIMED_DAYS = 7
BATCH = 500


def close_idle() -> None:
    minutes = settings.TABLE_IDLE_MINUTES
    idle = Table.objects.open().filter(changed__lt=timezone.now() - timedelta(minutes=minutes))
    if idle.exists():  # which spares a site at rest the database's write lock
        services.close(idle, because=f"The table closed, as nobody moved for {minutes} minutes.")


def remove_expired() -> None:
    """Abandoned tables and guests' go after a week, and the rest as the operator says."""
    closed = Table.objects.exclude(status__in=OPEN)
    old = closed.filter(changed__lt=_days_ago(UNCLAIMED_DAYS))
    in_an_account = Seat.objects.filter(user__isnull=False).values("table")
    expired = [old.filter(status=Status.ABANDONED), old.exclude(pk__in=in_an_account)]
    if days := settings.KEEP_TABLE_DAYS:
        expired.append(closed.filter(changed__lt=_days_ago(days)))
    for tables in expired:
        if batch := list(tables.values_list("pk", flat=True)[:BATCH]):
            Table.objects.filter(pk__in=batch).delete()

    Seat.objects.filter(table__in=old).exclude(address="").update(address="")
    if days := settings.KEEP_OUTPUT_DAYS:
        printed = Seat.objects.filter(output__isnull=False, table__changed__lt=_days_ago(days))
        printed.update(output=None)


def _days_ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)
