"""Removing old output, and old ladder logs if the operator asks. Results are never touched."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from ladder.matches import counters
from ladder.matches.models import Counter, Kind, Match, Output, StoredLog

BATCH = 10_000


def remove_expired() -> None:
    """One batch of each. A mark remembers how far it has got, so no match is visited twice."""
    if days := settings.KEEP_OUTPUT_DAYS:
        _remove(Output, Q(), days=days, mark="output removed up to")
    if days := settings.KEEP_LADDER_LOG_DAYS:
        _remove(StoredLog, Q(match__kind=Kind.LADDER), days=days, mark="logs removed up to")


def _remove(model: type[Output | StoredLog], which: Q, *, days: int, mark: str) -> None:
    now, kept = timezone.now(), timedelta(days=days)

    def is_expired(finished: datetime | None) -> bool:
        """A time that far ahead came from a wrong clock, and must not hold back all the rest."""
        return finished is not None and abs(now - finished) > kept

    done = counters.read(mark)
    ahead = Match.objects.filter(sequence__gt=done).order_by("sequence")
    if not any(map(is_expired, ahead.values_list("finished", flat=True)[:1])):
        return
    last = done
    for sequence, finished in ahead.values_list("sequence", "finished")[:BATCH]:
        if not (sequence and is_expired(finished)):
            break
        last = sequence
    with transaction.atomic():
        model.objects.filter(which, match__sequence__gt=done, match__sequence__lte=last).delete()
        Counter.objects.update_or_create(name=mark, defaults={"value": last})
