"""The one place that knows which rules each format follows."""

from collections.abc import Sequence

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


def next_round(tournament: Tournament, players: int, results: Sequence[Result]) -> list[Pairing]:
    """Empty when the tournament is over."""
    round = tournament.round + 1
    if round > last_round(tournament, players):
        return []
    if tournament.lives:
        return knockout.pair(players, tournament.lives, round, results)
    if tournament.format == Tournament.Format.SWISS:
        return swiss.pair(players, results)
    return round_robin.pair(players, round)


def rank(
    tournament: Tournament, players: int, results: Sequence[Result]
) -> list[standings.Standing]:
    if tournament.lives:
        return standings.by_survival(players, results, lives=tournament.lives)
    return standings.by_points(
        players, results, buchholz=tournament.format == Tournament.Format.SWISS
    )
