"""What happens to tables by itself: as time passes, and as their players sign in or leave."""

from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.db.models import F
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from engine.referee import Referee
from ladder.accounts.models import User
from ladder.accounts.signals import user_deleted, user_disabled
from ladder.core.errors import Refused
from ladder.matches.models import Heartbeat
from ladder.roster.models import Bot
from ladder.roster.signals import bot_disabled
from ladder.tables.admission import guest_of
from ladder.tables.models import OPEN, Seat, SeatQuerySet, Status, Table, Visitor
from ladder.tables.playing import close, goes_on_without, play, time_out

IDLE_CHECK_SECONDS = 30
UNCLAIMED_DAYS = 7
BATCH = 500


def close_idle() -> None:
    """Each call counts as IDLE_CHECK_SECONDS, so the time that the site was down does not count."""
    now, minutes = timezone.now(), settings.TABLE_IDLE_MINUTES
    quiet = Table.objects.open().filter(changed__lt=now - timedelta(seconds=IDLE_CHECK_SECONDS))
    quiet = quiet.exclude(status=Status.PLAYING, on_the_clock=True)  # closing would spare a loss
    if not quiet.exists():  # which spares a site at rest the database's write lock
        return
    if not Heartbeat.objects.workers().exists():
        quiet = quiet.filter(waits_for_bot=False)
    # Two schedulers count twice as fast, so the clock must agree.
    idle = quiet.filter(
        idle_seconds__gte=60 * minutes - IDLE_CHECK_SECONDS,
        changed__lt=now - timedelta(minutes=minutes),
    )
    for table in idle.with_seats():
        time_out(table, because=f"The table closed, as nobody moved for {minutes} minutes.")
    quiet.update(idle_seconds=F("idle_seconds") + IDLE_CHECK_SECONDS)


def remove_expired() -> None:
    """Abandoned tables and guests' go after a week, and the rest as the operator says."""
    closed = Table.objects.exclude(status__in=OPEN)
    old = closed.filter(changed__lt=_days_ago(UNCLAIMED_DAYS))
    in_an_account = Seat.objects.exclude(user=None, connected=None).values("table")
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


@receiver(user_logged_in)
def vacate_the_guests_seats(request: HttpRequest, user: User, **_: object) -> None:
    """This browser now plays as the user, so nobody could move for its guest."""
    if (guest := guest_of(request)).guest:
        because = "The table closed, as a player signed in where a guest had another of its seats."
        _vacate(Seat.objects.of(guest).filter(table__in=Table.objects.of(Visitor(user))), because)


@receiver(bot_disabled)
def vacate_seats_of_bot(bot: Bot, **_: object) -> None:
    because = "The table closed, as its bot has left the site."
    _vacate(Seat.objects.filter(version__bot=bot), because)


@receiver(user_disabled)
def vacate_seats_of_user(user: User, **_: object) -> None:
    _vacate(Seat.objects.of(Visitor(user)), "The table closed, as a player has left the site.")


@receiver(user_deleted)
def erase_tables(user: User, **_: object) -> None:
    """A match against a friend stays for the friend, without the name."""
    vacate_seats_of_user(user)
    Seat.objects.filter(version__bot__owner=user).update(output=None)
    friends = Seat.objects.people().exclude(user=user)
    Table.objects.of(Visitor(user)).exclude(pk__in=friends.values("table")).delete()


def _vacate(seats: SeatQuerySet, because: str) -> None:
    """Stand-ins take these seats where other people can play on. Any other table closes."""
    for table in Table.objects.open().filter(pk__in=seats.values("table")).with_seats():
        numbers = [*seats.filter(table=table).values_list("number", flat=True)]
        with suppress(Refused):
            if table.status == Status.PLAYING and goes_on_without(table, numbers):
                play(table, partial(_resign, numbers))
                continue
        close(Table.objects.filter(pk=table.pk), because=because)


def _resign(numbers: list[int], referee: Referee) -> None:
    for number in numbers:
        if not referee.result:
            referee.resign(number)
