"""Figures over the latest matches: a bounded number, so their cost never grows with the site."""

from collections import Counter
from dataclasses import dataclass

from ladder.matches.endings import Ending, count_endings
from ladder.matches.listing import Result
from ladder.matches.models import Kind, Seat
from ladder.ratings import charts
from ladder.ratings.models import RatingPoint
from ladder.roster.models import Bot, Version

OF_A_VERSION = 500
POINTS = 400
_RESULTS = {"won": Result.WIN, "drawn": Result.DRAW, "lost": Result.LOSS}


@dataclass(frozen=True)
class Record:
    """How a version's ladder matches ended, for each of "won", "drawn" and "lost" that it has."""

    matches: int
    results: list[tuple[str, list[Ending], Result]]
    """The last of each is the filter by which the list of matches finds them."""


def record(version: Version) -> Record:
    seats = Seat.objects.filter(
        version=version, match__kind=Kind.LADDER, match__finished__isnull=False
    )
    latest = seats.order_by("-match_id").values_list("number", "match__winner", "match__reason")
    reasons = {result: Counter[str]() for result in _RESULTS}
    for seat, winner, reason in latest[:OF_A_VERSION]:
        reasons["drawn" if winner is None else "won" if winner == seat else "lost"][reason] += 1
    return Record(
        matches=sum(each.total() for each in reasons.values()),
        results=[
            (name, count_endings(version.bot.game, counts), _RESULTS[name])
            for name, counts in reasons.items()
            if counts
        ],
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
