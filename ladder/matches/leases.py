"""A worker's lease on a pair, or on a batch of quick ones."""

import logging
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from ladder.matches import counters
from ladder.matches.models import Kind, Match, Pair, PairQuerySet, Status
from ladder.matches.queue import match_seconds, move, playable

ATTEMPTS = 5
# A visit to the database costs a quick pair a good part of its time, and holds up other workers.
# So as many as take about this long are claimed together, and stored together.
BATCH_SECONDS = 0.5
LARGEST_BATCH = 10

logger = logging.getLogger(__name__)


@transaction.atomic
def claim(*, checks_only: bool = False, most: int = LARGEST_BATCH) -> list[Pair]:
    """Take the most deserving queued pair for this worker, and the next few if all are quick."""
    # A user's checks are played one at a time, so that slow ones cannot take every slot.
    earlier = (
        playable().open().filter(kind=Kind.CHECK, flow=OuterRef("flow"), pk__lt=OuterRef("pk"))
    )
    queued = playable().queued().filter(~Q(kind=Kind.CHECK) | ~Exists(earlier))
    queued = (queued.filter(kind=Kind.CHECK) if checks_only else queued).most_deserving_first()
    # Two workers cannot pick one pair: PostgreSQL skips locked rows, and SQLite has one writer.
    queued = queued.select_for_update(of=["self"], no_key=True, skip_locked=True)
    # The first alone, since a slow one needs no others, and to lock them would hide them from all.
    if not (batch := queued[:1].with_lineups()):
        return []
    if _seconds(batch[0]) < BATCH_SECONDS and not _goes_alone(batch[0]):
        batch = _first_batch(queued[:most].with_lineups())
    ids = [pair.pk for pair in batch]
    lease = Pair.with_secret.filter(pk__in=ids).take(status=Status.RUNNING)
    for pair in batch:
        pair.status, pair.lease = Status.RUNNING, lease
    Match.objects.filter(pair_id__in=ids).update(status=Status.RUNNING)
    return batch


def _first_batch(pairs: list[Pair]) -> list[Pair]:
    seconds = 0.0
    for count, pair in enumerate(pairs):
        seconds += _seconds(pair)
        if seconds > BATCH_SECONDS or _goes_alone(pair):
            return pairs[: max(count, 1)]
    return pairs


def _seconds(pair: Pair) -> float:
    return match_seconds(pair.lineup) * len(pair.lineup)


def _goes_alone(pair: Pair) -> bool:
    """A check does. So does a pair that has been spoiled, or it might spoil others."""
    return pair.kind == Kind.CHECK or pair.faults > 0


def held(batch: Sequence[Pair]) -> PairQuerySet:
    """The rows of pairs that were claimed together, for as long as that claim counts."""
    return Pair.with_secret.filter(pk__in=[pair.pk for pair in batch], lease=batch[0].lease)


@transaction.atomic
def renew(batch: Sequence[Pair]) -> list[int]:
    """The ids of those still held. The others were cancelled, or went to another worker."""
    ids = held(batch).lock()
    Pair.with_secret.filter(pk__in=ids).renew()
    return ids


def hand_back(batch: Sequence[Pair]) -> None:
    """Return pairs to the queue through nobody's fault, as when a worker is stopping."""
    move(held(batch), Status.QUEUED)


def report_fault(pair: Pair, cause: str) -> bool:
    """We spoiled this attempt: queue the pair again, or fail it. False if it was not ours."""
    return _spoil(pair, held([pair]), cause)


def sweep() -> None:
    """Free the pairs whose workers have gone silent."""
    expired = Pair.with_secret.running().free()
    for pair in expired:
        _spoil(pair, expired & held([pair]), "Its worker stopped answering.")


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
