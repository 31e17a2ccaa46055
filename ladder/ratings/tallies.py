"""Adding rated pairs to the head-to-head tallies, which are all that a fit reads.

Other workers wait while one adds a pair, so this is plain SQL: the ORM is far slower.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection

from ladder.matches.models import Kind
from ladder.ratings.models import Ladder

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


def counts_of(
    versions: tuple[int, int], winners: Sequence[int | None], luck: float | None, repeats: int
) -> Counts:
    """What a pair adds to its tally, which the lower id sees. `luck` is the first version's."""
    low, high = sorted(versions)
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


def repeats_among(digests: Sequence[int | None]) -> int:
    """How many of these matches the ladder has had before. Lock the tallies first."""
    if not (known := [digest for digest in digests if digest is not None]):
        return 0
    # Without the `|| ''`, SQLite would search by the index of kinds and not by that of digests.
    seen = "EXISTS (SELECT 1 FROM matches_match WHERE digest = %s AND kind || '' = %s)"
    with connection.cursor() as cursor:
        values = [value for digest in known for value in (digest, Kind.LADDER.value)]
        cursor.execute("SELECT " + ", ".join([seen] * len(known)), values)
        return int(sum(cursor.fetchone()))


_ADD = (
    f"INSERT INTO ratings_tally (game, rules, first_id, second_id, {', '.join(Counts._fields)})"
    f" VALUES (%s, %s, %s, %s{', %s' * len(Counts._fields)})"
    " ON CONFLICT (first_id, second_id, rules) DO UPDATE SET "
) + ", ".join(f"{name} = ratings_tally.{name} + excluded.{name}" for name in Counts._fields)


def add(game: str, rules: int, versions: tuple[int, int], counts: Counts) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_ADD, [game, rules, *sorted(versions), *counts])
