"""A worker's hold on a pair.

A lease is short and is renewed while the pair plays. Its times come from the database's clock,
so the workers' own clocks need not agree.
"""

import logging
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Now

from ladder.matches import counters
from ladder.matches.models import Kind, Match, Pair, PairQuerySet, Status
from ladder.matches.queue import move, playable

LEASE = timedelta(seconds=15)
ATTEMPTS = 5

logger = logging.getLogger(__name__)


@transaction.atomic
def claim(*, checks_only: bool = False) -> Pair | None:
    """Take the most deserving queued pair for this worker, if there is one."""
    # A user's checks are played one at a time, so that slow ones cannot take every slot.
    earlier = (
        playable().open().filter(kind=Kind.CHECK, flow=OuterRef("flow"), pk__lt=OuterRef("pk"))
    )
    queued = playable().queued().filter(~Q(kind=Kind.CHECK) | ~Exists(earlier))
    queued = (queued.filter(kind=Kind.CHECK) if checks_only else queued).most_deserving_first()
    # Two workers cannot pick one pair: PostgreSQL skips locked rows, and SQLite has one writer.
    queued = queued.select_for_update(of=["self"], no_key=True, skip_locked=True)
    pair = queued.select_related("first", "second").first()
    if pair is None:
        return None
    pair.status, pair.lease = Status.RUNNING, uuid4()
    Pair.objects.filter(pk=pair.pk).update(
        status=pair.status, lease=pair.lease, lease_expires=Now() + LEASE
    )
    Match.objects.filter(pair_id=pair.pk).update(status=pair.status)
    return pair


def held(pair: Pair) -> PairQuerySet:
    """The pair's row, for as long as this claim is the one that counts."""
    return Pair.objects.filter(pk=pair.pk, lease=pair.lease)


def renew(pair: Pair) -> bool:
    """False means that the pair was cancelled, or went to another worker."""
    return bool(held(pair).update(lease_expires=Now() + LEASE))


def hand_back(pair: Pair) -> None:
    """Return a pair to the queue through nobody's fault, as when a worker is stopping."""
    move(held(pair), Status.QUEUED)


def report_fault(pair: Pair, cause: str) -> bool:
    """We spoiled this attempt: queue the pair again, or fail it. False if it was not ours."""
    return _spoil(pair, held(pair), cause)


def sweep() -> None:
    """Free the pairs whose workers have gone silent."""
    # Such a lease was given before the clock stepped back.
    too_long = Pair.objects.running().filter(lease_expires__gt=Now() + 2 * LEASE)
    if too_long.exists():
        too_long.update(lease_expires=Now() + LEASE)
    expired = Pair.objects.running().filter(lease_expires__lt=Now())
    for pair in expired:
        _spoil(pair, expired & held(pair), "Its worker stopped answering.")


def _spoil(pair: Pair, row: PairQuerySet, cause: str) -> bool:
    faults = pair.faults + 1
    status = Status.FAILED if faults >= ATTEMPTS else Status.QUEUED
    with transaction.atomic():
        if not move(row, status, faults=faults, last_fault=cause):
            return False
        counters.add(counters.RETRIES)
    matches = list(pair.matches.order_by("id").values_list("id", flat=True))
    logger.warning("pair=%s matches=%s is now %s: %s", pair.pk, matches, status, cause)
    return True
