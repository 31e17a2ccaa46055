"""Comparing an assignment's hand-ins: at once if that is quick, or else in the background."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from ladder.core.leases import RENEW_SECONDS
from ladder.similarity.models import Comparison
from ladder.similarity.sources import Source, Sources

# For reading the code while somebody waits. Pairing it takes less than as long again.
PATIENCE_SECONDS = 10


@dataclass(frozen=True)
class Lead:
    first: Source
    second: Source
    share: float


def comparison_of(sources: Sources) -> Comparison:
    """If it is `due`, it is an earlier one, and the new one is on its way."""
    comparison, _ = Comparison.objects.get_or_create(assignment=sources.assignment)
    if comparison.digest == sources.digest or comparison.due:
        return comparison
    deadline = time.monotonic() + PATIENCE_SECONDS

    def keep_time() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    # The task takes over if this process dies, and other requests meanwhile don't start again.
    row = Comparison.objects.filter(pk=comparison.pk)
    if row.filter(due=False).take(due=True):
        try:
            _compare(sources, keep_time)
        except TimeoutError:
            row.release()
    return row.first() or comparison


def compare_next() -> None:
    if (comparison := Comparison.objects.waiting().order_by("pk").first()) is None:
        return
    row, renewed = Comparison.objects.filter(pk=comparison.pk), time.monotonic()

    def renew() -> None:
        nonlocal renewed
        if time.monotonic() > renewed + RENEW_SECONDS:
            renewed = time.monotonic()
            row.renew()

    if row.waiting().take():
        _compare(Sources(comparison.assignment), renew)


def leads(sources: Sources, comparison: Comparison) -> list[Lead]:
    """Without any whose code has been replaced, withdrawn or erased since."""
    known = sources.by_id
    return [
        Lead(known[first], known[second], share)
        for first, second, share in comparison.pairs
        if first in known and second in known
    ]


def _compare(sources: Sources, before_each: Callable[[], None]) -> None:
    from ladder.similarity.comparing import compare  # which loads numpy and scipy

    found = compare(sources, before_each)._asdict()
    row = Comparison.objects.filter(assignment=sources.assignment)
    row.release(**found, digest=sources.digest, due=False)
