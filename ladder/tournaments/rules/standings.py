"""Who stands where. Players whom nothing separates share a rank, and are listed by seed.

Those who are `out`, the disqualified, come after all the others.
"""

import math
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace

from ladder.tournaments.rules.results import Result


@dataclass(frozen=True)
class Standing:
    """`won`, `drawn` and `lost` count series, without byes. A tie-break not in use is None."""

    seed: int
    points: float
    won: int
    drawn: int
    lost: int
    byes: int
    match_score: float | None  # its share of the points in the matches that it has played
    buchholz: float | None = None
    sonneborn_berger: float | None = None
    out_in_round: int | None = None
    rank: int = 0


def by_points(
    players: int, results: Sequence[Result], *, buchholz: bool, out: Set[int] = frozenset()
) -> list[Standing]:
    """By points, Buchholz if asked for, Sonneborn-Berger, and match score.

    A bye is worth a point. It has no opponent, so it adds nothing to a tie-break.
    """
    records = _records(players, results)
    plain = {seed: _standing(seed, record) for seed, record in records.items()}
    standings = []
    for seed, record in records.items():
        opponents = [
            (plain[opponent].points, result.points(seed))
            for result in record
            if (opponent := result.opponent(seed))
        ]
        standings.append(
            replace(
                plain[seed],
                buchholz=sum(theirs for theirs, _ in opponents) if buchholz else None,
                sonneborn_berger=sum(theirs * taken for theirs, taken in opponents),
            )
        )
    return _ranked(
        standings,
        lambda row: (
            row.seed not in out,
            row.points,
            row.buchholz or 0,
            row.sonneborn_berger or 0,
            row.match_score or 0,
        ),
    )


def by_survival(
    players: int, results: Sequence[Result], *, lives: int, out: Set[int] = frozenset()
) -> list[Standing]:
    """By the round in which each went out. Points are series won, so a bye gives none."""
    standings = []
    for seed, record in _records(players, results).items():
        row = _standing(seed, record)
        last = max(result.round for result in record) if row.lost >= lives else None
        standings.append(replace(row, points=row.won, out_in_round=last))
    return _ranked(standings, lambda row: (row.seed not in out, row.out_in_round or math.inf))


def _records(players: int, results: Sequence[Result]) -> dict[int, list[Result]]:
    records: dict[int, list[Result]] = {seed: [] for seed in range(1, players + 1)}
    for result in results:
        for player in filter(None, (result.first, result.second)):
            records[player].append(result)
    return records


def _standing(seed: int, record: list[Result]) -> Standing:
    series = [result.points(seed) for result in record if result.second]
    matches = sum(result.matches for result in record)
    return Standing(
        seed=seed,
        points=sum(result.points(seed) for result in record),
        won=series.count(1),
        drawn=series.count(0.5),
        lost=series.count(0),
        byes=len(record) - len(series),
        match_score=sum(each.match_points(seed) for each in record) / matches if matches else None,
    )


def _ranked(
    standings: list[Standing], merit: Callable[[Standing], tuple[float, ...]]
) -> list[Standing]:
    ranks: dict[tuple[float, ...], int] = {}
    return [
        replace(row, rank=ranks.setdefault(merit(row), place))
        for place, row in enumerate(sorted(standings, key=merit, reverse=True), start=1)
    ]
