"""Writing what a fit has found. With thousands of versions, models would take longer than it."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.db import transaction

from engine import Game
from ladder.core import sql
from ladder.ratings import history
from ladder.ratings.maths.arrays import Floats, Ints
from ladder.ratings.maths.covariance import EXACT_VERSIONS
from ladder.ratings.maths.fit import Fit
from ladder.ratings.models import Discount, Rating, RatingPoint

# Every result moves every rating a little. Moves below these, in Elo, are not worth a write.
ACTIVE_TOLERANCE = 0.05
SAMPLED_TOLERANCE = 0.5  # a large ladder's intervals are sampled, which alone moves them a little
RETIRED_TOLERANCE = 1.0
# Each statement holds SQLite's one lock, which the workers need too.
WRITTEN_AT_ONCE = 500


class Row(NamedTuple):
    """The columns of a `Rating`."""

    version_id: int
    elo: float
    elo_low: float
    elo_high: float
    matches: int
    provisional: bool
    charted_elo: float | None


def store_ratings(game: Game, ids: Ints, fitted: Fit, now: datetime, *, exactly: bool) -> None:
    """`ids` has the version that each number of the fit stands for."""
    rows = Rating.objects.filter(version__bot__game=game.name).values_list(*Row._fields)
    stored = {row[0]: Row(*row) for row in rows}
    active, changed, points = set(ids[fitted.active].tolist()), [], []
    active_tolerance = ACTIVE_TOLERANCE if len(active) <= EXACT_VERSIONS else SAMPLED_TOLERANCE
    for new in _rows(ids, fitted):
        old, is_active = stored.pop(new.version_id, None), new.version_id in active
        tolerance = active_tolerance if is_active else RETIRED_TOLERANCE
        if old and not exactly and _alike(old, new, tolerance):
            continue
        charted = old.charted_elo if old and new.matches else None
        if is_active and _needs_a_point(old, new):
            charted = new.elo
            points.append(_point(new, game.rules, now))
        changed.append(new._replace(charted_elo=charted))
    # Those left have no match that counts, as when all theirs were under other rules.
    Rating.objects.filter(pk__in=[pk for pk, old in stored.items() if old.matches]).delete()
    for start in range(0, len(changed), WRITTEN_AT_ONCE):
        some = changed[start : start + WRITTEN_AT_ONCE]
        sql.upsert(Rating, Row._fields, some, unique=["version_id"])
    RatingPoint.objects.bulk_create(points)


def store_discounts(game: Game, first: Ints, second: Ints, weights: Floats) -> None:
    """Keep, for staff to see, the tallies between those versions that counted for less."""
    percents = np.ceil(100 * weights).astype(int)  # 0 only for what does not count at all
    found = set(map(tuple, np.c_[first, second, percents][percents < 100].tolist()))
    stored = Discount.objects.filter(game=game.name)
    if found != set(stored.values_list("first", "second", "percent")):
        with transaction.atomic():
            stored.delete()
            Discount.objects.bulk_create(
                Discount(game=game.name, first_id=one, second_id=other, percent=percent)
                for one, other, percent in found
            )


def _rows(ids: Ints, fitted: Fit) -> Iterator[Row]:
    columns = ids, fitted.figure, fitted.margin, fitted.matches, fitted.provisional
    for version_id, elo, margin, matches, provisional in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        yield Row(version_id, elo, elo - margin, elo + margin, int(matches), provisional, None)


def _alike(old: Row, new: Row, tolerance: float) -> bool:
    moved = max(abs(old.elo_low - new.elo_low), abs(old.elo_high - new.elo_high))
    return moved < tolerance and (old.matches, old.provisional) == (new.matches, new.provisional)


def _needs_a_point(old: Row | None, new: Row) -> bool:
    if not new.matches:
        return False
    if old is None or old.charted_elo is None:
        return True
    drift = abs(new.elo - old.charted_elo) / (new.elo_high - new.elo_low)
    return history.is_news(matches_before=old.matches, matches=new.matches, drift=drift)


def _point(row: Row, rules: int, now: datetime) -> RatingPoint:
    figures = {name: getattr(row, name) for name in ("elo", "elo_low", "elo_high", "matches")}
    return RatingPoint(version_id=row.version_id, rules=rules, at=now, **figures)
