"""One fit of a ladder: from its tallies to its stored ratings, history and prospects."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.conf import settings

from bots.house import pinned_bot
from engine import Game
from ladder.accounts.models import HOUSE
from ladder.ratings import history
from ladder.ratings.competitors import active_competitors, store_prospects
from ladder.ratings.maths.arrays import Ints
from ladder.ratings.maths.elo import MANY_MATCHES
from ladder.ratings.maths.fit import Fit, fit
from ladder.ratings.maths.prospects import prospects
from ladder.ratings.maths.results import Measured, Results
from ladder.ratings.models import Rating, RatingPoint, Tally
from ladder.ratings.tallies import Counts
from ladder.roster.models import Version

# Every result moves every rating a little. Moves below these, in Elo, are not worth a write.
ACTIVE_TOLERANCE = 0.05
RETIRED_TOLERANCE = 1.0
WRITTEN_AT_ONCE = 500


class Summary(NamedTuple):
    """What a fit says of the ladder as a whole."""

    active: Sequence[int] = ()
    versions: int = 0  # with the retired ones
    resting: bool = True
    scale_margin: float | None = None
    uses_luck: bool = False


def fit_ladder(game: Game, now: datetime, *, exactly: bool) -> Summary:
    """With `exactly`, every rating is written, however little it moved."""
    if not (competitors := active_competitors()[game.name]):
        return Summary()
    active = [competitor.id for competitor in competitors]
    ids, results = _read_tallies(game, active)
    pin = _pin(game, ids, results)
    fitted = fit(results, is_active=np.isin(ids, active), pin=pin)
    _store_ratings(game, _ratings(ids, fitted), set(active), now, exactly=exactly)
    ahead = prospects(fitted, competitors, rest_margin=settings.LADDER_REST_INTERVAL)
    if ahead.needs_matches.any():
        store_prospects(game.name, ahead)
    return Summary(
        active=active,
        versions=len(ids),
        resting=not ahead.needs_matches.any(),
        scale_margin=None if pin is None else float(fitted.margin[pin]),
        uses_luck=fitted.uses_luck,
    )


def _read_tallies(game: Game, active: Sequence[int]) -> tuple[Ints, Results]:
    """The version that each number in the results stands for, and the results."""
    columns = "first", "second", *Counts._fields
    rows = Tally.objects.filter(game=game.name, rules=game.rules).values_list(*columns)
    table = np.fromiter(rows.iterator(), dtype=(np.float64, len(columns)))
    # In a fixed order, so that the same tallies give the same ratings to the last digit.
    first, second, wins, draws, losses, repeats, *measured = table[np.lexsort(table.T[:2])].T.copy()
    ids = np.unique(np.concatenate([first, second, active])).astype(np.intp)
    return ids, Results(
        first=ids.searchsorted(first.astype(np.intp)),
        second=ids.searchsorted(second.astype(np.intp)),
        matches=wins + draws + losses,
        points=wins + draws / 2,
        repeats=repeats,
        measured=Measured(*measured) if settings.LUCK else None,
    )


def _pin(game: Game, ids: Ints, results: Results) -> int | None:
    """The pinned bot's newest version, though an older one holds the scale until it is measured."""
    versions = Version.objects.filter(
        bot__owner__username=HOUSE, bot__game=game.name, bot__name=pinned_bot(game.name)
    )
    candidates = np.flatnonzero(np.isin(ids, list(versions.values_list("id", flat=True))))
    played = np.minimum(results.per_version(results.matches, len(ids)), MANY_MATCHES)
    return max(candidates.tolist(), key=lambda index: (played[index], index), default=None)


def _ratings(ids: Ints, fitted: Fit) -> Iterator[Rating]:
    columns = ids, fitted.elo, fitted.margin, fitted.matches, fitted.provisional
    for version_id, elo, margin, matches, provisional in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        yield Rating(
            version_id=version_id,
            elo=elo,
            elo_low=elo - margin,
            elo_high=elo + margin,
            matches=int(matches),
            provisional=provisional,
        )


def _store_ratings(
    game: Game, ratings: Iterator[Rating], active: set[int], now: datetime, *, exactly: bool
) -> None:
    stored = Rating.objects.filter(version__bot__game=game.name).in_bulk()
    changed, points = [], []
    for rating in ratings:
        old, is_active = stored.pop(rating.version_id, None), rating.version_id in active
        tolerance = ACTIVE_TOLERANCE if is_active else RETIRED_TOLERANCE
        if old and not exactly and _alike(old, rating, tolerance):
            continue
        rating.charted_elo = old.charted_elo if old and rating.matches else None
        if is_active and history.needs_a_point(old, rating):
            rating.charted_elo = rating.elo
            points.append(history.point(rating, game.rules, now))
        changed.append(rating)
    # Those left have no match that counts, as when all theirs were under other rules.
    Rating.objects.filter(pk__in=[pk for pk, old in stored.items() if old.matches]).delete()
    # In batches, as each holds SQLite's one lock, which the workers need too.
    for start in range(0, len(changed), WRITTEN_AT_ONCE):
        Rating.objects.bulk_create(
            changed[start : start + WRITTEN_AT_ONCE],
            update_conflicts=True,
            unique_fields=["version"],
            update_fields=["elo", "elo_low", "elo_high", "matches", "provisional", "charted_elo"],
        )
    RatingPoint.objects.bulk_create(points)


def _alike(old: Rating, new: Rating, tolerance: float) -> bool:
    moved = max(abs(old.elo_low - new.elo_low), abs(old.elo_high - new.elo_high))
    return moved < tolerance and (old.matches, old.provisional) == (new.matches, new.provisional)
