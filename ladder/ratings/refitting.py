"""Keeping the stored ratings in step with the tallies."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from engine import GAMES
from ladder.ratings import history
from ladder.ratings.maths.prospects import Entrant, prospects
from ladder.ratings.models import Ladder, Rating, RatingPoint
from ladder.ratings.survey import Survey, fields, survey

# If a scheduler dies during a fit, another takes over after this long.
LEASE = timedelta(seconds=15)
# A ladder of this many versions takes a while to fit, so its fits start further apart.
LARGE = 200
BREATHER = timedelta(seconds=2)
# Every result moves every rating a little. Moves below these, in Elo, are not worth a write.
ACTIVE_TOLERANCE = 0.05
RETIRED_TOLERANCE = 1.0


def refit_changed() -> None:
    ladders, entrants = Ladder.objects.in_bulk(), fields()
    for game in GAMES:
        ladder = ladders.get(game) or Ladder.objects.get_or_create(game=game)[0]
        if ladder.fitted != _fingerprint(ladder, entrants[game]) and _claim(game):
            _refit(game, exactly=False)


def refit_now(game: str) -> None:
    """Wait for a fit in progress, then write every rating of a game, however little it moved."""
    Ladder.objects.get_or_create(game=game)
    while not _claim(game):
        time.sleep(0.05)
    _refit(game, exactly=True)


def _fingerprint(ladder: Ladder, entrants: Sequence[Entrant]) -> str:
    seen = ladder.changes, settings.LADDER_REST_INTERVAL, [entrant.id for entrant in entrants]
    return hashlib.sha256(repr(seen).encode()).hexdigest()


def _claim(game: str) -> bool:
    """One fit of a game at a time, or an older one could overwrite a newer one."""
    now = timezone.now()
    free = Ladder.objects.filter(Q(busy_until=None) | Q(busy_until__lte=now), game=game)
    return bool(free.update(busy_until=now + LEASE))


def _refit(game: str, *, exactly: bool) -> None:
    now = timezone.now()
    # Read before the tallies, so that a result which lands meanwhile leads to another fit.
    ladder = Ladder.objects.get(game=game)
    entrants, resting, pin_doubt = [], True, None
    if found := survey(game, now):
        _store(game, found, now, exactly=exactly)
        entrants = found.entrants
        needs = prospects(found.fit, entrants, rest_margin=settings.LADDER_REST_INTERVAL)
        resting = not needs.needy.any()
        pin_doubt = None if found.pin is None else float(found.fit.margin[found.pin])
    Ladder.objects.filter(game=game).update(
        fitted=_fingerprint(ladder, entrants),
        fitted_at=now,
        busy_until=now + BREATHER if found and len(found.ids) >= LARGE else None,
        resting=resting,
        pin_doubt=pin_doubt,
    )
    if ladder.fitted_at and ladder.fitted_at.date() != now.date():
        history.thin(game, now)


def _store(game: str, found: Survey, now: datetime, *, exactly: bool) -> None:
    stored = Rating.objects.filter(version__bot__game=game).in_bulk()
    active = {entrant.id for entrant in found.entrants}
    changed, points = [], []
    for rating in _ratings(found):
        old, is_active = stored.get(rating.version_id), rating.version_id in active
        tolerance = ACTIVE_TOLERANCE if is_active else RETIRED_TOLERANCE
        if old and not exactly and _alike(old, rating, tolerance):
            continue
        rating.charted_elo = old.charted_elo if old else None
        if is_active and history.is_news(old, rating):
            rating.charted_elo = rating.elo
            points.append(history.point(rating, now))
        changed.append(rating)
    with transaction.atomic():
        Rating.objects.bulk_create(
            changed,
            update_conflicts=True,
            unique_fields=["version"],
            update_fields=["elo", "elo_low", "elo_high", "matches", "provisional", "charted_elo"],
        )
        RatingPoint.objects.bulk_create(points)


def _ratings(found: Survey) -> Iterator[Rating]:
    columns = found.ids, found.fit.elo, found.fit.margin, found.fit.matches, found.fit.provisional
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


def _alike(old: Rating, new: Rating, tolerance: float) -> bool:
    moved = max(abs(old.elo_low - new.elo_low), abs(old.elo_high - new.elo_high))
    return moved < tolerance and (old.matches, old.provisional) == (new.matches, new.provisional)
