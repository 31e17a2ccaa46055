"""Figures over the latest matches: a bounded number, so their cost never grows with the site."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib.humanize.templatetags.humanize import ordinal

from engine.registry import find_game
from ladder.matches.endings import FORFEIT_WORDS, reason_words
from ladder.matches.listing import Result
from ladder.matches.models import Kind, Seat
from ladder.ratings import charts
from ladder.ratings.leaderboard import figure_names, is_by_score
from ladder.ratings.models import RatingPoint
from ladder.roster.models import Bot, Version

OF_A_VERSION = 500
POINTS = 400


class Share(NamedTuple):
    """Some of a version's matches, and the filters by which the list of matches finds them."""

    words: str
    matches: int
    query: str


class Group(NamedTuple):
    heading: str
    shares: list[Share]
    query: str = ""


class Scored(NamedTuple):
    words: str
    score: float
    match: int


@dataclass(frozen=True)
class Record:
    """How a version's latest ladder matches under today's rules went."""

    matches: int
    groups: list[Group]
    scores: list[Scored]
    """Its lowest, middle and highest, if the game is ranked by score."""


def record(version: Version) -> Record:
    seats = Seat.objects.filter(
        version=version, match__kind=Kind.LADDER, match__finished__isnull=False
    )
    if game := find_game(version.bot.game):
        seats = seats.filter(match__pair__rules=game.rules)
    columns = "match", "place", "score", "forfeit", "counts", "match__winner", "match__reason"
    latest = list(seats.order_by("-match_id").values_list(*columns, named=True)[:OF_A_VERSION])
    if game is None or (game.seats, game.ranked_by) == (2, "place"):
        return Record(len(latest), _by_result(version.bot.game, latest), [])
    forfeits = Counter(seat.forfeit for seat in latest if seat.forfeit).most_common()
    shares = [Share(FORFEIT_WORDS[why], count, f"forfeit={why}") for why, count in forfeits]
    groups = [Group("Forfeits", shares)] if shares else []
    if game.ranked_by == "score":
        return Record(len(latest), groups, _spread(latest))
    places = sorted(Counter(seat.place for seat in latest).items())
    shares = [Share(str(ordinal(place)), count, f"place={place}") for place, count in places]
    return Record(len(latest), [Group("Places", shares), *groups] if shares else [], [])


def _by_result(game: str, seats: Sequence[Any]) -> list[Group]:
    """Where one wins and one loses, the way in which the match ended tells why."""
    reasons = {result: Counter[str]() for result in Result}
    for seat in seats:
        on_top = Result.DRAW if seat.match__winner is None else Result.WIN
        reasons[on_top if seat.place == 1 else Result.LOSS][seat.match__reason] += 1
    groups = []
    for heading, result in zip(("Won", "Drawn", "Lost"), Result, strict=True):
        shares = [
            Share(reason_words(game, why), count, urlencode({"result": result, "reason": why}))
            for why, count in reasons[result].most_common()
        ]
        groups.append(Group(heading, shares, f"result={result}"))
    return [group for group in groups if group.shares]


def _spread(seats: Sequence[Any]) -> list[Scored]:
    played_out = (seat for seat in seats if seat.counts and not seat.forfeit)
    scores = sorted((seat.score, seat.match) for seat in played_out if seat.score is not None)
    picks = {"Lowest": 0, "Median": len(scores) // 2, "Highest": -1}
    return [Scored(words, *scores[at]) for words, at in picks.items()] if scores else []


def rating_history(bot: Bot, shown: Version) -> charts.History | None:
    """It ends with the present rating of the version shown, if that was the last to move."""
    latest = RatingPoint.objects.of_bot(bot.pk).reverse()
    by_score = is_by_score(bot.game)
    rows = latest.values_list("at", "version__number", *figure_names(by_score=by_score)[:3])
    points = [charts.Point(*row) for row in reversed(list(rows[:POINTS])) if None not in row]
    now = getattr(shown, "rating", None)
    if points and points[-1].version == shown.number and now and now.figure is not None:
        points[-1] = points[-1]._replace(figure=now.figure, low=now.low, high=now.high)
    return charts.history(points, by_score=by_score)
