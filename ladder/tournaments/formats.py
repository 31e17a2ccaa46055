"""The one place that knows which rules each format follows, for each shape of game."""

from collections.abc import Sequence

from ladder.tournaments.models import Entry, Tournament
from ladder.tournaments.rules import heats, knockout, round_robin, standings, swiss
from ladder.tournaments.rules.series import Decided, Result, results_of

Round = list[list[int]]
"""The seeds in each of its series."""


def last_round(tournament: Tournament, players: int) -> int | None:
    """The most rounds that it can take, or None where only play will tell."""
    if tournament.format == Tournament.Format.SWISS:
        return tournament.rounds or swiss.usual_rounds(players)
    if not tournament.is_duel:
        return 1 if tournament.seats == 1 else None
    if tournament.lives:
        return knockout.bracket(players, tournament.lives)[-1].place.round
    return round_robin.rounds(players)


def next_round(
    tournament: Tournament, entries: Sequence[Entry], played: Sequence[Decided]
) -> tuple[int, Round] | None:
    """The next round that has anything to play, with its number. None when it is over."""
    last = last_round(tournament, len(entries)) or tournament.round + 1
    for round in range(tournament.round + 1, last + 1):
        if tournament.is_duel:
            drawn = _duels(tournament, entries, round, results_of(played))
        else:
            drawn = _heats(tournament, entries, played)
        if drawn:
            return round, drawn
    return None


def rank(
    tournament: Tournament, entries: Sequence[Entry], played: Sequence[Decided]
) -> list[standings.Standing]:
    players, out, owners = len(entries), _disqualified(entries), _owners(entries)
    if tournament.by_score:
        return standings.by_score(players, played, heats.kept_apart(owners))
    if tournament.lives:
        return standings.by_survival(players, played, lives=tournament.lives, out=out)
    results = results_of(played)
    if tournament.format == Tournament.Format.SWISS:
        if not tournament.is_duel:
            # Here an owner's other entries can force a bye, so it must be no gain.
            results = [each if each.second else each._replace(weight=0.5) for each in results]
        return standings.by_points(players, results, buchholz=True, out=out)
    # Only some have met a disqualified bot, so it is fair to count none of its results.
    counted = [result for result in results if out.isdisjoint((result.first, result.second))]
    worth = {} if tournament.is_duel else round_robin.worth_of_beating(heats.kept_apart(owners))
    return standings.by_points(
        players, round_robin.once_each(counted), buchholz=False, out=out, worth=worth
    )


def _duels(
    tournament: Tournament, entries: Sequence[Entry], round: int, results: Sequence[Result]
) -> Round:
    players, out = len(entries), _disqualified(entries)
    if tournament.lives:
        # A bracket has a fixed shape, so there the disqualified forfeit.
        pairings = knockout.pair(players, tournament.lives, round, results)
    elif tournament.format == Tournament.Format.SWISS:
        pairings = swiss.pair(players, results, out)
    else:
        pairings = [each for each in round_robin.pair(players, round) if out.isdisjoint(each)]
    return [[player for player in pairing if player] for pairing in pairings]


def _heats(tournament: Tournament, entries: Sequence[Entry], played: Sequence[Decided]) -> Round:
    seats, owners, earlier = tournament.seats, _owners(entries), [each.players for each in played]
    if seats == 1:
        return [[player] for player in owners]
    if tournament.lives:
        beaten = {one for each in played for one in each.players if one not in each.winners}
        owners = {player: owner for player, owner in owners.items() if player not in beaten}
    owners = heats.kept_apart(owners)
    if len(owners) < 2:
        return []
    if tournament.format == Tournament.Format.ROUND_ROBIN:
        return round_robin.heats(owners, seats, earlier)
    if tournament.lives:
        return heats.knock_out(owners, seats)
    if not played:
        return heats.balanced(owners, seats)
    order = [row.seed for row in rank(tournament, entries, played) if row.seed in owners]
    return heats.by_standing(order, owners, seats, earlier)


def _disqualified(entries: Sequence[Entry]) -> set[int]:
    return {entry.seed for entry in entries if entry.disqualified}


def _owners(entries: Sequence[Entry]) -> heats.Owners:
    """Without the disqualified. The house takes no side, so each of its bots stands alone."""
    return {entry.seed: entry.plays_for or entry for entry in entries if not entry.disqualified}
