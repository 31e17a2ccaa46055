"""Counting the tallies afresh from the matches."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Max, Q

from engine.registry import offered_names
from ladder.matches import counters
from ladder.matches.models import Kind, Match
from ladder.matches.outcomes import outcomes
from ladder.ratings.maths.counts import Counts, ScoreCounts
from ladder.ratings.models import ScoreTally, Tally
from ladder.ratings.services import refit_now
from ladder.ratings.tallies import Sums, lock_and_mark_changed, read

MATCHES_READ_AT_ONCE = 4000


def rebuild() -> None:
    """Replace every tally and rating with what the matches say. Workers may go on meanwhile."""
    for game in offered_names():
        with _recounted(game) as counted:
            Tally.objects.filter(game=game).delete()
            ScoreTally.objects.filter(game=game).delete()
            counted.save()
        refit_now(game)


def tally_errors() -> list[str]:
    """A line for each tally that differs from a recount of the matches."""
    errors: list[str] = []
    for game in offered_names():
        with _recounted(game) as counted:
            places = read(Tally.objects.filter(game=game), Counts)
            scores = read(ScoreTally.objects.filter(game=game), ScoreCounts)
        errors += _differences(game, places, counted.places)
        errors += _differences(game, scores, counted.scores)
    return errors


@contextmanager
def _recounted(game: str) -> Iterator[Sums]:
    """What the tallies should be, inside a transaction in which no worker changes them."""
    counted = Sums(game)
    # Workers must wait only while the results that came during the long count are added.
    done = _count(counted, after=0)
    with transaction.atomic():
        lock_and_mark_changed(game)
        _count(counted, after=done)
        yield counted


def _count(counted: Sums, *, after: int) -> int:
    """Add the pairs that have finished since that sequence. Returns the last sequence."""
    last = counters.read(counters.MATCHES)
    while after < last:
        end = min(after + MATCHES_READ_AT_ONCE, last)
        # A pair's matches are numbered one after another, and must be read together.
        its_pair = Match.objects.filter(pair__matches__sequence=end)
        end = its_pair.aggregate(end=Max("sequence", default=end))["end"]
        batch = Match.objects.filter(sequence__gt=after, sequence__lte=end)
        # Said this way round, SQLite walks the sequence, and not all of the game's matches.
        rated = batch.exclude(~Q(game=counted.game, kind=Kind.LADDER)).order_by("sequence")
        for outcome in outcomes(rated):
            counted.add(outcome)
        after = end
    return last


def _differences(game: str, stored: dict[Any, Any], counted: dict[Any, Any]) -> Iterator[str]:
    for key in sorted(stored.keys() | counted.keys()):
        has, due = stored.get(key), counted.get(key)
        # Scores are added in another order here, which may change their last digits.
        if not (has and due and all(map(_alike, has, due))):
            yield (
                f"{game}, version {key[1]} against {key[2] or 'nobody'}: the tally has"
                f" {_words(has)}, but the matches have {_words(due)}."
            )


def _alike(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=1e-6)


def _words(counts: Counts | ScoreCounts | None) -> str:
    if counts is None:
        return "nothing"
    if isinstance(counts, ScoreCounts):
        return f"{counts.matches} played and a score of {counts.total:g} on {counts.seeds} seeds"
    words = f"{counts.wins} won, {counts.draws} drawn, {counts.losses} lost"
    if counts.repeats:
        words += f", {counts.repeats} repeated"
    if counts.measured_pairs:
        words += f", {counts.measured_points - counts.adjusted_points:+.3f} points of luck"
    return words
