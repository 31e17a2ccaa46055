"""Figures over the latest matches: a bounded number, so their cost never grows with the site."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

from django.db.models import Min

from engine import load_game
from engine.log import FORFEITS
from ladder.matches.models import Match, Seat
from ladder.pages import charts
from ladder.ratings.maths.elo import Z95
from ladder.ratings.models import RatingPoint
from ladder.roster.models import Bot, Version

OF_A_VERSION = 500
OF_A_GAME = 2000
TO_FEATURE_FROM = 100
POINTS = 400

FORFEIT_WORDS = {
    "illegal": "forfeit: an illegal action",
    "timeout": "forfeit: out of time",
    "crash": "forfeit: a crash",
    "memory": "forfeit: out of memory",
}


def reason_words(game: str, reason: str) -> str:
    return FORFEIT_WORDS.get(reason) or load_game(game).reasons.get(reason, reason)


class Ending(NamedTuple):
    words: str
    matches: int


@dataclass(frozen=True)
class Record:
    """How a version's matches ended, for each of "won", "drawn" and "lost" that it has."""

    matches: int
    results: list[tuple[str, list[Ending]]]


def record(version: Version) -> Record:
    seats = Seat.objects.filter(version=version, match__finished__isnull=False)
    latest = seats.order_by("-match_id").values_list("number", "match__winner", "match__reason")
    reasons = {result: Counter[str]() for result in ("won", "drawn", "lost")}
    for seat, winner, reason in latest[:OF_A_VERSION]:
        reasons["drawn" if winner is None else "won" if winner == seat else "lost"][reason] += 1
    return Record(
        matches=sum(each.total() for each in reasons.values()),
        results=[(name, _endings(version.bot.game, n)) for name, n in reasons.items() if n],
    )


@dataclass(frozen=True)
class Balance:
    """How a game plays out. Forfeits say nothing of its rules, so they are left out."""

    matches: int
    first_mover_percent: float | None
    first_mover_doubt: float
    draws: int
    endings: list[Ending]
    median_steps: float
    lengths: list[charts.Bar]


def balance(game: str) -> Balance | None:
    latest = Match.objects.finished().filter(game=game).order_by("-id")
    rows = latest.values_list("winner", "first_mover", "reason", "steps", named=True)[:OF_A_GAME]
    played = [row for row in rows if row.reason not in FORFEITS]
    if not played:
        return None
    scores = [
        0.5 if row.winner is None else float(row.winner == row.first_mover)
        for row in played
        if row.first_mover is not None
    ]
    steps = [row.steps for row in played]
    return Balance(
        matches=len(played),
        first_mover_percent=100 * fmean(scores) if scores else None,
        # A score's deviation is at most a half.
        first_mover_doubt=100 * Z95 * 0.5 / math.sqrt(len(scores) or 1),
        draws=sum(row.winner is None for row in played),
        endings=_endings(game, Counter(row.reason for row in played)),
        median_steps=median(steps),
        lengths=charts.histogram(steps),
    )


def _endings(game: str, reasons: Counter[str]) -> list[Ending]:
    return [Ending(reason_words(game, reason), count) for reason, count in reasons.most_common()]


def featured() -> Match | None:
    """Of the latest matches that were played out, the one between the strongest bots."""
    latest = Match.objects.filter(sequence__gt=0).order_by("-sequence")[:TO_FEATURE_FROM]
    return (
        Match.objects.filter(pk__in=latest.values("pk"), stored_log__isnull=False)
        .exclude(reason__in=FORFEITS)
        .annotate(weaker=Min("seats__version__rating__elo", default=0))
        .order_by("-weaker", "-id")
        .with_players()
        .first()
    )


def rating_history(bot: Bot, shown: Version) -> charts.History | None:
    """It ends with the present rating of the version shown, if that was the last to move."""
    latest = RatingPoint.objects.of_bot(bot.pk).reverse()
    rows = latest.values_list("at", "version__number", "elo", "elo_low", "elo_high")[:POINTS]
    points = [charts.Point(*row) for row in reversed(list(rows))]
    if points and points[-1].version == shown.number and hasattr(shown, "rating"):
        now = shown.rating
        points[-1] = points[-1]._replace(elo=now.elo, low=now.elo_low, high=now.elo_high)
    return charts.history(points)
