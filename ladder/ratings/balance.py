"""How a game plays out, over a bounded number of its latest matches."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any, NamedTuple

from django.db.models import Avg

from engine import Game
from engine.outcome import FORFEITS
from ladder.matches.endings import reason_words
from ladder.matches.models import KINDS_OF_MATCH, Match, Seat
from ladder.ratings import charts
from ladder.ratings.maths.elo import Z95

MATCHES_READ = 2000
# One long challenge must not pass for the whole site.
MOST_OF_A_SERIES = 50


class Ending(NamedTuple):
    words: str
    matches: int


@dataclass(frozen=True)
class Balance:
    matches: int
    first_mover_percent: float | None
    first_mover_margin: float  # half of its 95% interval
    seats: list[float]  # in other games than duels, the mean place or score of each
    draws: int
    endings: list[Ending]
    median_steps: float
    lengths: list[charts.Bar]


def balance(game: Game) -> Balance | None:
    if not (played := _sample(game)):
        return None
    pairs, is_duel = defaultdict(list), (game.seats, game.ranked_by) == (2, "place")
    for row in played:
        if is_duel and row.first_mover is not None:
            pairs[row.pair].append(0.5 if row.winner is None else row.winner == row.first_mover)
    share, margin = _share_and_margin(list(pairs.values())) if pairs else (None, 0)
    steps = [row.steps for row in played]
    reasons = Counter(row.reason for row in played).most_common()
    return Balance(
        matches=len(played),
        first_mover_percent=share and 100 * share,
        first_mover_margin=100 * margin,
        seats=[] if is_duel else _means_of_seats(game, [row.id for row in played]),
        draws=sum(row.winner is None for row in played),
        endings=[Ending(reason_words(game.name, why), count) for why, count in reasons],
        median_steps=median(steps),
        lengths=charts.histogram(steps),
    )


def _sample(game: Game) -> list[Any]:
    """The latest matches under today's rules. Forfeits and repeats say nothing of those."""
    finished = Match.objects.finished().filter(game=game.name).order_by("-id")
    if game.has_stand_ins:
        finished = finished.exclude(seats__forfeit__in=FORFEITS)
    latest = finished.values_list(
        *("id", "pair", "pair__series", "pair__rules", "digest"),
        *("winner", "first_mover", "reason", "steps"),
        named=True,
    )
    rows = [row for kind in KINDS_OF_MATCH for row in latest.filter(kind=kind)[:MATCHES_READ]]
    sample, digests, of_series = [], set(), Counter[int]()
    for row in sorted(rows, reverse=True):
        if row.pair__rules != game.rules or row.reason in FORFEITS or row.digest in digests:
            continue
        if row.digest is not None:
            digests.add(row.digest)
        of_series[row.pair__series] += 1
        if row.pair__series is None or of_series[row.pair__series] <= MOST_OF_A_SERIES:
            sample.append(row)
    return sample[:MATCHES_READ]


def _means_of_seats(game: Game, matches: list[int]) -> list[float]:
    seats = Seat.objects.filter(match__in=matches).values("number").order_by("number")
    means = seats.annotate(mean=Avg("score" if game.ranked_by == "score" else "place"))
    return list(means.values_list("mean", flat=True))


def _share_and_margin(pairs: list[list[float]]) -> tuple[float, float]:
    """The two matches of a pair share their seed and often their winning seat, so pairs count."""
    scores = [score for pair in pairs for score in pair]
    share = fmean(scores)
    # The 1 is one imagined pair at its most uneven, so that a few alike do not look like certainty.
    squares = 1 + sum((sum(pair) - share * len(pair)) ** 2 for pair in pairs)
    return share, Z95 * math.sqrt(squares) / len(scores)
