"""Who stands where. Players whom nothing separates share a rank, and are listed by seed.

Those who are `out`, the disqualified, come after all the others.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from statistics import fmean
from typing import NamedTuple

from ladder.tournaments.rules.heats import Owners
from ladder.tournaments.rules.series import Decided, Result, results_of

# Thirds and sevenths add up differently in each order, and that must break no tie.
DECIMALS = 9


class Standing(NamedTuple):
    """`won`, `drawn` and `lost` count results, without byes. A figure not in use is None."""

    seed: int
    points: float = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    byes: int = 0
    match_score: float | None = None  # its share of the points in the matches that it has played
    buchholz: float | None = None
    sonneborn_berger: float | None = None
    out_in_round: int | None = None
    score: float | None = None
    rank: int = 0


def by_points(
    players: int,
    results: Sequence[Result],
    *,
    buchholz: bool,
    out: Set[int] = frozenset(),
    worth: Mapping[int, float] = {},
) -> list[Standing]:
    """By points, Buchholz if asked for, Sonneborn-Berger, and match score.

    A bye has no opponent, so it adds nothing to a tie-break. `worth` weighs an opponent.
    """
    records = _records(players, results)
    plain = {seed: _standing(seed, record, worth) for seed, record in records.items()}
    standings = []
    for seed, record in records.items():
        opponents = [
            (plain[opponent].points * _weight(result, seed, worth), result.points(seed))
            for result in record
            if (opponent := result.opponent(seed))
        ]
        standings.append(
            plain[seed]._replace(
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
    players: int, played: Sequence[Decided], *, lives: int, out: Set[int] = frozenset()
) -> list[Standing]:
    """By the round in which each went out, and in the final by match points.

    Points are series won, so a bye gives none.
    """
    won: Counter[int] = Counter()
    rounds_lost = defaultdict(list)
    for series in played:
        won.update(series.winners if len(series.players) > 1 else ())
        for player in set(series.players).difference(series.winners):
            rounds_lost[player].append(series.round)
    standings = []
    for seed, record in _records(players, results_of(played)).items():
        lost = rounds_lost[seed]
        standings.append(
            Standing(
                seed,
                points=won[seed],
                won=won[seed],
                lost=len(lost),
                byes=sum(not result.second for result in record),
                match_score=_match_score(seed, record),
                out_in_round=max(lost) if len(lost) >= lives else None,
            )
        )
    in_final = {}
    if sum(series.round == played[-1].round for series in played) == 1:
        final = played[-1]
        points = {one: final.tally.match_points(at) for at, one in enumerate(final.players)}
        in_final = {one: points[one] for one in points if one not in final.winners}
    return _ranked(
        standings,
        lambda row: (row.seed not in out, row.out_in_round or math.inf, in_final.get(row.seed, 0)),
    )


def by_score(players: int, played: Sequence[Decided], owners: Owners) -> list[Standing]:
    """By the mean score in a match. `owners` lacks the disqualified."""
    counted = _mean_scores(played, owners, lambda series: series.tally.scores)
    # A rival that forfeits in every match would leave a bot no score at all.
    scores = _mean_scores(played, owners, lambda series: series.tally.all_scores) | counted
    standings = [
        Standing(seed, points=scores.get(seed, 0), score=scores.get(seed))
        for seed in range(1, players + 1)
    ]
    return _ranked(standings, lambda row: (row.seed in owners, row.seed in scores, row.points))


def _mean_scores(
    played: Sequence[Decided], owners: Owners, scores: Callable[[Decided], Sequence[float | None]]
) -> dict[int, float]:
    """Each rival owner weighs the same, however many entries they have."""
    against: dict[int, dict[object, list[float]]] = defaultdict(lambda: defaultdict(list))
    for series in played:
        for player, score in zip(series.players, scores(series), strict=False):
            if score is None:
                continue
            others = [each for each in series.players if each != player]
            for rival in [owners[each] for each in others if each in owners] if others else [None]:
                against[player][rival].append(score)
    return {player: fmean(map(fmean, own.values())) for player, own in against.items()}


def _records(players: int, results: Sequence[Result]) -> dict[int, list[Result]]:
    records: dict[int, list[Result]] = {seed: [] for seed in range(1, players + 1)}
    for result in results:
        for player in filter(None, (result.first, result.second)):
            records[player].append(result)
    return records


def _weight(result: Result, seed: int, worth: Mapping[int, float]) -> float:
    return result.weight * worth.get(result.opponent(seed) or 0, 1)


def _standing(seed: int, record: list[Result], worth: Mapping[int, float]) -> Standing:
    points = sum(_weight(result, seed, worth) * result.points(seed) for result in record)
    series = [result.points(seed) for result in record if result.second]
    return Standing(
        seed=seed,
        points=round(points, DECIMALS),
        won=series.count(1),
        drawn=series.count(0.5),
        lost=series.count(0),
        byes=len(record) - len(series),
        match_score=_match_score(seed, record),
    )


def _match_score(seed: int, record: list[Result]) -> float | None:
    matches = sum(result.matches for result in record)
    return sum(result.match_points(seed) for result in record) / matches if matches else None


def _ranked(
    standings: list[Standing], merit: Callable[[Standing], tuple[float, ...]]
) -> list[Standing]:
    def rounded(row: Standing) -> tuple[float, ...]:
        return tuple(round(figure, DECIMALS) for figure in merit(row))

    ranks: dict[tuple[float, ...], int] = {}
    return [
        row._replace(rank=ranks.setdefault(rounded(row), place))
        for place, row in enumerate(sorted(standings, key=rounded, reverse=True), start=1)
    ]
