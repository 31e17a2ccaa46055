"""The one place that knows which rules each format follows.

`out` holds the seeds of the disqualified.
"""

from collections.abc import Sequence, Set

from ladder.tournaments.models import Tournament
from ladder.tournaments.rules import knockout, round_robin, standings, swiss
from ladder.tournaments.rules.results import Pairing, Result


def last_round(tournament: Tournament, players: int) -> int:
    """The most rounds that it can take. A double elimination may not need its last."""
    if tournament.lives:
        return knockout.bracket(players, tournament.lives)[-1].place.round
    if tournament.format == Tournament.Format.SWISS:
        return tournament.rounds or swiss.usual_rounds(players)
    return round_robin.rounds(players)


def next_round(
    tournament: Tournament, players: int, results: Sequence[Result], out: Set[int]
) -> tuple[int, list[Pairing]] | None:
    """The next round that has anything to play, with its number. None when it is over."""
    for round in range(tournament.round + 1, last_round(tournament, players) + 1):
        if tournament.lives:
            # A bracket has a fixed shape, so there the disqualified forfeit.
            pairings = knockout.pair(players, tournament.lives, round, results)
        elif tournament.format == Tournament.Format.SWISS:
            pairings = swiss.pair(players, results, out)
        else:
            pairings = [each for each in round_robin.pair(players, round) if out.isdisjoint(each)]
        if pairings:
            return round, pairings
    return None


def rank(
    tournament: Tournament, players: int, results: Sequence[Result], out: Set[int]
) -> list[standings.Standing]:
    if tournament.lives:
        return standings.by_survival(players, results, lives=tournament.lives, out=out)
    if tournament.format == Tournament.Format.SWISS:
        return standings.by_points(players, results, buchholz=True, out=out)
    # Only some have met a disqualified bot, so it is fair to count none of its series.
    counted = [result for result in results if out.isdisjoint((result.first, result.second))]
    return standings.by_points(players, counted, buchholz=False, out=out)
