"""Adding rated pairs to the head-to-head tallies, which are all that a fit reads.

Other workers wait while one adds its pairs, so this is plain SQL: the ORM is far slower.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection

from engine.outcome import points
from ladder.core import sql
from ladder.matches.models import Kind
from ladder.matches.outcomes import Outcome
from ladder.ratings.models import Ladder, Tally

# Luck is rounded to a binary fraction, so that its sums are exact and the same in any order.
LUCK_STEP = 1 / 1024


class Counts(NamedTuple):
    """The figures of a `Tally`."""

    wins: float = 0
    draws: float = 0
    losses: float = 0
    repeats: float = 0
    measured_pairs: float = 0
    measured_points: float = 0
    adjusted_points: float = 0
    adjusted_squared: float = 0

    def plus(self, other: "Counts") -> "Counts":
        return Counts(*map(sum, zip(self, other, strict=True)))


class RatedPair(NamedTuple):
    game: str
    versions: tuple[int, int]
    winners: Sequence[int | None]
    """The id of each match's winning version, or None for a draw."""
    rules: int = 1
    luck: float | None = None
    """The first version's, over both matches."""
    digests: Sequence[int | None] = ()

    @classmethod
    def of(cls, outcome: Outcome) -> "RatedPair":
        first, second = outcome.lineup
        winners = [{1.0: first, 0.0: second}.get(points(*leg)) for leg in outcome.in_lineup_order]
        return cls(
            outcome.game, (first, second), winners, outcome.rules, outcome.luck, outcome.digests
        )


def counts_of(pair: RatedPair, seen: set[int]) -> Counts:
    """What a pair adds to its tally, which the lower id sees. Its digests join those `seen`."""
    versions, winners, luck = pair.versions, pair.winners, pair.luck
    low, high = sorted(versions)
    digests = [digest for digest in pair.digests if digest is not None]
    repeats = sum(digest in seen for digest in digests)
    seen.update(digests)
    plain = winners.count(low), winners.count(None), winners.count(high), repeats
    if luck is None:
        return Counts(*plain)
    points = winners.count(low) + winners.count(None) / 2
    adjusted = points - round((luck if versions[0] == low else -luck) / LUCK_STEP) * LUCK_STEP
    return Counts(*plain, 1, points, adjusted, adjusted**2)


def lock_tallies(game: str) -> None:
    """Note that a game's tallies change, and keep other writers out until the commit."""
    with connection.cursor() as cursor:
        while True:
            cursor.execute(
                "UPDATE ratings_ladder SET changes = changes + 1 WHERE game = %s", [game]
            )
            if cursor.rowcount:
                return
            Ladder.objects.get_or_create(game=game)


def count(pairs: Sequence[RatedPair]) -> None:
    """Add pairs to their tallies, in the transaction that then stores their matches in order."""
    for game in sorted({pair.game for pair in pairs}):
        lock_tallies(game)
    seen = _seen([digest for pair in pairs for digest in pair.digests])
    added: defaultdict[tuple[str, int, int, int], Counts] = defaultdict(Counts)
    for pair in pairs:
        meeting = pair.game, pair.rules, min(pair.versions), max(pair.versions)
        added[meeting] = added[meeting].plus(counts_of(pair, seen))
    sql.upsert(
        Tally,
        ("game", "rules", "first_id", "second_id", *Counts._fields),
        [(*meeting, *counts) for meeting, counts in added.items()],
        unique=("first_id", "second_id", "rules"),
        add_up=Counts._fields,
    )


def _seen(digests: Sequence[int | None]) -> set[int]:
    """Those of matches that the ladder has had before."""
    if not (known := [digest for digest in digests if digest is not None]):
        return set()
    listed, parameters = sql.values([[digest] for digest in known])
    with connection.cursor() as cursor:
        # Without the `|| ''`, SQLite would search by the index of kinds, not by that of digests.
        cursor.execute(
            f"SELECT column1 FROM ({listed}) AS new WHERE (SELECT 1 FROM matches_match"
            " WHERE digest = new.column1 AND kind || '' = %s LIMIT 1) = 1",
            [*parameters, Kind.LADDER.value],
        )
        return {digest for [digest] in cursor.fetchall()}
