"""Counting the tallies afresh from the matches."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q

from engine.registry import offered_names
from ladder.matches import counters
from ladder.matches.models import Kind, Match
from ladder.matches.outcomes import outcomes
from ladder.ratings.models import Tally
from ladder.ratings.refitting import refit_now
from ladder.ratings.tallies import Counts, RatedPair, counts_of, lock_tallies

# By two versions, the lower id first, and the version of the rules.
Tallies = dict[tuple[int, int, int], Counts]

PAIRS_READ_AT_ONCE = 2000


def rebuild() -> None:
    """Replace every tally and rating with what the matches say. Workers may go on meanwhile."""
    for game in offered_names():
        with _recounted(game) as counted:
            Tally.objects.filter(game=game).delete()
            rows = (
                Tally(game=game, first_id=first, second_id=second, rules=rules, **counts._asdict())
                for (first, second, rules), counts in counted.items()
            )
            Tally.objects.bulk_create(rows, batch_size=1000)
        refit_now(game)


def tally_errors() -> list[str]:
    """A line for each tally that differs from a recount of the matches."""
    errors = []
    for game in offered_names():
        with _recounted(game) as counted:
            rows = Tally.objects.filter(game=game).values_list(
                "first", "second", "rules", *Counts._fields
            )
            stored: Tallies = {row[:3]: Counts(*row[3:]) for row in rows}
        errors += [
            f"{game}, version {key[0]} against {key[1]}: the tally has {_words(has)},"
            f" but the matches have {_words(due)}."
            for key in sorted(stored.keys() | counted.keys())
            if (has := stored.get(key)) != (due := counted.get(key))
        ]
    return errors


@contextmanager
def _recounted(game: str) -> Iterator[Tallies]:
    """What the tallies should be, inside a transaction in which no worker changes them."""
    counted: Tallies = defaultdict(Counts)
    seen: set[int] = set()
    # Workers must wait only while the results that came during the long count are added.
    done = _count(game, 0, counted, seen)
    with transaction.atomic():
        lock_tallies(game)
        _count(game, done, counted, seen)
        yield counted


def _count(game: str, after: int, counted: Tallies, seen: set[int]) -> int:
    """Add the pairs that have finished since that sequence. Returns the last sequence."""
    last, step = counters.read(counters.MATCHES), 2 * PAIRS_READ_AT_ONCE
    for start in range(after, last, step):
        batch = Match.objects.filter(sequence__gt=start, sequence__lte=min(start + step, last))
        # Said this way round, SQLite walks the sequence, and not all of the game's matches.
        rated = batch.exclude(~Q(game=game, kind=Kind.LADDER)).order_by("sequence")
        for pair in map(RatedPair.of, outcomes(rated)):
            key = min(pair.versions), max(pair.versions), pair.rules
            counted[key] = counted[key].plus(counts_of(pair, seen))
    return last


def _words(counts: Counts | None) -> str:
    if counts is None:
        return "nothing"
    words = f"{counts.wins} won, {counts.draws} drawn, {counts.losses} lost"
    if counts.repeats:
        words += f", {counts.repeats} repeated"
    if counts.measured_pairs:
        words += f", {counts.measured_points - counts.adjusted_points:+.3f} points of luck"
    return words
