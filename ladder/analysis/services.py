"""Asking for an analysis, which only writes a row, and making those that were asked for."""

import logging
from collections.abc import Mapping
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone

from bots.analyst import Analysis, analyse, edition_of
from engine.log import Log, game_of
from engine.registry import find_game
from ladder.analysis.models import Review, ReviewQuerySet
from ladder.core.errors import Refused
from ladder.core.isolation import isolated
from ladder.matches.packing import pack, pack_log, unpack, unpack_log

logger = logging.getLogger(__name__)

# Of the watched ones, and again of the others. A class that is not signed in may be one asker.
MOST_WAITING, MOST_FOR_AN_ASKER = 1000, 80
MOST_ATTEMPTS = 3
KEPT, FAILURE_KEPT = timedelta(days=30), timedelta(hours=1)

_STARTED = timezone.now()


def can_analyse(game: str, rules: int) -> bool:
    found = find_game(game, rules)
    return bool(found and found.value_model)


def analysis_of(subject: str, log: Log, *, asker: str, seat: int | None = None) -> Analysis | None:
    """The analysis of a finished log, or None until a worker has made it.

    `subject` names the log for good, as in "match 12".
    """
    if not can_analyse(log["game"], log["rules"]):
        message = "This site has no value model for this game, so it cannot analyse the match."
        raise Refused(message, code="not_found")
    if seat is not None and seat >= len(log["players"]):
        raise Refused(f"This match has no seat {seat}.", field="seat")
    subject += "" if seat is None else f", seat {seat}"
    review = reviews_of({subject: log}).get(subject)
    if review is None:
        if not ask({subject: log}, asker=asker, seat=seat, watched=True):
            message = "Too many matches are waiting for the analyst. Try again in a minute."
            raise Refused(message, code="unavailable", retry_after=60)
    elif review.status == Review.Status.DONE:
        return dict(unpack(review.data))
    elif review.status == Review.Status.FAILED:
        message = "The analyst failed on this match. The fault is ours; try again in an hour."
        raise Refused(message, code="unavailable", retry_after=3600)
    elif not review.watched:
        Review.objects.filter(pk=review.pk).update(watched=True)
    return None


def reviews_of(logs: Mapping[str, Log]) -> dict[str, Review]:
    """Those that exist, by subject. Old failures and another model's work are removed instead."""
    reviews = Review.objects.in_bulk(list(logs), field_name="subject")
    for subject, review in list(reviews.items()):
        if not _is_current(review, logs[subject]):
            reviews.pop(subject).delete()
    return reviews


def ask(
    logs: Mapping[str, Log], *, asker: str, seat: int | None = None, watched: bool = False
) -> bool:
    """Queue as many of these logs, by their subjects, as there is room for. False if none."""
    waiting = Review.objects.waiting().filter(watched=watched)
    own = waiting.filter(asker=asker)
    room = max(0, min(MOST_WAITING - waiting.count(), MOST_FOR_AN_ASKER - own.count()))
    shared = {"asker": asker, "seat": seat, "watched": watched}
    rows = [
        Review(subject=subject, game=log["game"], data=pack_log(log), **shared)
        for subject, log in islice(logs.items(), room)
    ]
    Review.objects.bulk_create(rows, ignore_conflicts=True)  # two readers may ask at once
    return bool(rows)


def any_asked_for() -> bool:
    return Review.objects.waiting().exists() and _claimable().exists()


def analyse_all() -> None:
    """Make each analysis that waits, one for each asker in turn. Several workers may do so."""
    while askers := list(_claimable().values_list("asker", flat=True).distinct()):
        for asker in askers:
            if review := _claimable().filter(asker=asker).order_by("-watched", "id").first():
                row = Review.objects.waiting().filter(pk=review.pk)
                if row.take(attempts=F("attempts") + 1):
                    row.release(asker="", **_outcome(review))
    old = Review.objects.filter(created__lt=Now() - KEPT)
    if old.exists():  # reading first spares SQLite's write lock
        old.delete()


def _is_current(review: Review, log: Log) -> bool:
    if review.status == Review.Status.FAILED:
        return review.created > timezone.now() - FAILURE_KEPT
    # A model is loaded once, so asking again would bring the same. Workers may not have our
    # edition: they round otherwise, or have been restarted first, or the model plays at random.
    if review.status == Review.Status.WAITING or review.created > _STARTED:
        return True
    with isolated(f"the value model of {review.game}"):  # the operator's code, which may not load
        return review.edition == edition_of(game_of(log))
    return False


def _claimable() -> ReviewQuerySet:
    """Those of the games that this process has, whether or not the site still offers them."""
    unclaimed = Review.objects.waiting().free()
    games = unclaimed.values_list("game", flat=True).distinct()
    return unclaimed.filter(game__in=[game for game in games if find_game(game)])


def _outcome(review: Review) -> dict[str, Any]:
    if review.attempts >= MOST_ATTEMPTS:
        logger.error("The %s has stopped %d workers, and is given up.", review, review.attempts)
        return {"status": Review.Status.FAILED}
    try:
        log = unpack_log(review.data)
        analysis, edition = analyse(log, review.seat), edition_of(game_of(log))
    except Exception:  # a game's model is the operator's code, and may raise anything
        logger.exception("The %s failed.", review)
        return {"status": Review.Status.FAILED}
    return {"status": Review.Status.DONE, "data": pack(analysis), "edition": edition}
