"""Removing old output, and old ladder logs if the operator asks. Results are never touched."""

from datetime import timedelta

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
    cutoff = timezone.now() - timedelta(days=days)
    done = counters.read(mark)
    ahead = Match.objects.filter(sequence__gt=done).order_by("sequence")
    if not any(at and at < cutoff for at in ahead.values_list("finished", flat=True)[:1]):
        return
    last = done
    for sequence, finished in ahead.values_list("sequence", "finished")[:BATCH]:
        if not (sequence and finished and finished < cutoff):
            break
        last = sequence
    with transaction.atomic():
        model.objects.filter(which, match__sequence__gt=done, match__sequence__lte=last).delete()
        Counter.objects.update_or_create(name=mark, defaults={"value": last})
