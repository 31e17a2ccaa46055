"""One fit of a ladder: from its tallies to its stored ratings, history and prospects."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import NamedTuple

import numpy as np
from django.conf import settings
from django.db import transaction

from bots.house import pinned_bot
from engine import Game
from ladder.accounts.models import HOUSE
from ladder.ratings import history
from ladder.ratings.maths.arrays import Floats, Ints
from ladder.ratings.maths.counts import Counts, ScoreCounts
from ladder.ratings.maths.covariance import EXACT_VERSIONS
from ladder.ratings.maths.elo import MANY_MATCHES
from ladder.ratings.maths.fit import Ratings, fit
from ladder.ratings.maths.matchmaker import Competitor, Prospects
from ladder.ratings.maths.prospects import prospects, score_prospects
from ladder.ratings.maths.results import Results
from ladder.ratings.maths.scores import Field, fit_scores
from ladder.ratings.models import FIGURES, Discount, Rating, RatingPoint, ScoreTally, Tally
from ladder.ratings.queueing import competitors, store_prospects
from ladder.roster.models import Version

# Every result moves every rating a little. A move below this share of its interval isn't written.
ACTIVE_TOLERANCE = 0.001
# A large ladder's intervals are sampled, which alone moves them a little.
SAMPLED_TOLERANCE = 0.005
RETIRED_TOLERANCE = 0.01
# Each write holds SQLite's one lock, which the workers need too.
WRITTEN_AT_ONCE = 200


class Summary(NamedTuple):
    """What a fit says of the ladder as a whole."""

    active: Sequence[int] = ()
    versions: int = 0  # with the retired ones
    resting: bool = True
    scale_margin: float | None = None
    uses_luck: bool = False


class _Found(NamedTuple):
    ids: Ints  # the version that each number of the fit stands for
    ratings: Ratings
    prospects: Prospects
    scale_margin: float | None = None


def fit_ladder(game: Game, now: datetime, *, exactly: bool) -> Summary:
    """With `exactly`, every rating is written, however little it moved."""
    if not (field := competitors(Version.objects.active().filter(bot__game=game.name))[game.name]):
        return Summary()
    found = _by_score(game, field) if game.ranked_by == "score" else _by_place(game, field)
    _store_ratings(game, found, now, exactly=exactly)
    if is_playing := found.prospects.needs_matches.any():
        store_prospects(game.name, found.prospects)
    return Summary(
        active=[competitor.id for competitor in field],
        versions=len(found.ids),
        resting=not is_playing,
        scale_margin=found.scale_margin,
        uses_luck=found.ratings.uses_luck,
    )


def _by_place(game: Game, field: Sequence[Competitor]) -> _Found:
    columns = "first", "second", *Counts._fields
    rows = Tally.objects.filter(game=game.name, rules=game.rules).values_list(*columns)
    table = np.fromiter(chain.from_iterable(rows.iterator()), np.float64).reshape(-1, len(columns))
    active = [competitor.id for competitor in field]
    ids = np.union1d(table[:, :2], active).astype(np.intp)
    table[:, :2] = ids.searchsorted(table[:, :2])
    results = Results.from_counts(table, game.seats)
    if not settings.LUCK:
        results = replace(results, measured=None)

    pin, sides = _pin(game, ids, results), np.array([each.side for each in _versions(game, ids)])
    fitted = fit(results, is_active=np.isin(ids, active), pin=pin, owners=sides)
    _store_discounts(game, ids[results.first], ids[results.second], fitted.weights)
    ahead = prospects(fitted, field, rest_margin=settings.LADDER_REST_INTERVAL, seats=game.seats)
    return _Found(ids, fitted, ahead, None if pin is None else float(fitted.margin[pin]))


def _by_score(game: Game, field: Sequence[Competitor]) -> _Found:
    rows = ScoreTally.objects.filter(game=game.name, rules=game.rules)
    stored = list(rows.values_list("version", "rivals", *ScoreCounts._fields))
    active = [competitor.id for competitor in field]
    # Each rival has a row of its own for the same seed, so these are all.
    ids = np.array(sorted({*active, *(row[0] for row in stored)}))
    number = {version: at for at, version in enumerate(ids.tolist())}
    tallies = {
        (number[own], tuple(number[int(each)] for each in rivals.split())): ScoreCounts(*sums)
        for own, rivals, *sums in stored
    }
    fitted = fit_scores(tallies, Field(_versions(game, ids), np.isin(ids, active), game.seats))
    ahead = score_prospects(fitted, field, rest_margin=settings.LADDER_REST_INTERVAL)
    return _Found(ids, fitted, ahead)


def _versions(game: Game, ids: Ints) -> list[Competitor]:
    everyone = competitors(Version.objects.filter(bot__game=game.name))[game.name]
    wanted = set(ids.tolist())
    return [each for each in everyone if each.id in wanted]


def _pin(game: Game, ids: Ints, results: Results) -> int | None:
    """The pinned bot's newest version, though an older one holds the scale until it is measured."""
    versions = Version.objects.filter(
        bot__owner__username=HOUSE, bot__game=game.name, bot__name=pinned_bot(game.name)
    )
    candidates = np.flatnonzero(np.isin(ids, list(versions.values_list("id", flat=True))))
    played = np.minimum(results.played(len(ids)), MANY_MATCHES)
    return max(candidates.tolist(), key=lambda index: (played[index], index), default=None)


def _store_discounts(game: Game, first: Ints, second: Ints, weights: Floats) -> None:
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


def _store_ratings(game: Game, found: _Found, now: datetime, *, exactly: bool) -> None:
    stored = Rating.objects.filter(version__bot__game=game.name).in_bulk()
    active, changed, points = set(found.ids[found.ratings.active].tolist()), [], []
    active_tolerance = ACTIVE_TOLERANCE if len(active) <= EXACT_VERSIONS else SAMPLED_TOLERANCE
    for new in _ratings(game, found):
        old, is_active = stored.pop(new.pk, None), new.pk in active
        if new.figure is None and not is_active:
            continue  # all its rivals have left, so it keeps its last score
        tolerance = active_tolerance if is_active else RETIRED_TOLERANCE
        if old and not exactly and _alike(old, new, tolerance):
            continue
        new.charted = old.charted if old and new.matches else None
        if is_active and history.is_news(old, new):
            new.charted = new.figure
            points.append(RatingPoint(version_id=new.pk, rules=game.rules, at=now, **new.copied()))
        changed.append(new)
    # Those left have no match that counts, as when all theirs were under other rules.
    Rating.objects.filter(pk__in=[pk for pk, old in stored.items() if old.matches]).delete()
    for start in range(0, len(changed), WRITTEN_AT_ONCE):
        Rating.objects.bulk_create(
            changed[start : start + WRITTEN_AT_ONCE],
            update_conflicts=True,
            unique_fields=["version"],
            update_fields=[*FIGURES, "provisional", "charted"],
        )
    RatingPoint.objects.bulk_create(points)


def _ratings(game: Game, found: _Found) -> Iterator[Rating]:
    fitted, unit = found.ratings, "score" if game.ranked_by == "score" else "elo"
    columns = found.ids, fitted.figure, fitted.margin, fitted.matches, fitted.provisional
    for pk, figure, margin, matches, provisional in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        figures = {unit: figure, f"{unit}_low": figure - margin, f"{unit}_high": figure + margin}
        known = figures if math.isfinite(figure + margin) else {}
        yield Rating(version_id=pk, matches=int(matches), provisional=provisional, **known)


def _alike(old: Rating, new: Rating, tolerance: float) -> bool:
    if (old.matches, old.provisional) != (new.matches, new.provisional):
        return False
    if old.figure is None or new.figure is None:
        return old.figure is new.figure
    moved: float = abs(old.figure - new.figure) + abs(old.margin - new.margin)
    return moved <= tolerance * 2 * new.margin
