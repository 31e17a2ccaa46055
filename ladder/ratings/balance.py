"""How a game plays out, over a bounded number of its latest matches."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import fmean, median

from engine.log import FORFEITS
from ladder.matches.endings import Ending, count_endings
from ladder.matches.models import Match
from ladder.ratings import charts
from ladder.ratings.maths.elo import Z95

MATCHES_READ = 2000


@dataclass(frozen=True)
class Balance:
    """Forfeits say nothing of a game's rules, so they are left out."""

    matches: int
    first_mover_percent: float | None
    first_mover_doubt: float
    draws: int
    endings: list[Ending]
    median_steps: float
    lengths: list[charts.Bar]


def balance(game: str) -> Balance | None:
    latest = Match.objects.finished().filter(game=game).order_by("-id")
    rows = latest.values_list("winner", "first_mover", "reason", "steps", named=True)[:MATCHES_READ]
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
        endings=count_endings(game, Counter(row.reason for row in played)),
        median_steps=median(steps),
        lengths=charts.histogram(steps),
    )
