"""Everyone meets everyone: two at a time by the circle method, or in heats."""

from collections import Counter
from collections.abc import Sequence

from ladder.tournaments.rules.heats import Owners, may_join
from ladder.tournaments.rules.series import Pairing, Result, leader


def rounds(players: int) -> int:
    """With an odd number of players, each sits one round out."""
    return players if players % 2 else players - 1


def pair(players: int, round: int) -> list[Pairing]:
    """The top seed stays put while the others turn, so the top two meet in the last round."""
    others = range(2, rounds(players) + 2)
    circle = [1, *(others[(place - round + 1) % len(others)] for place in range(len(others)))]
    meetings = (sorted((circle[place], circle[-1 - place])) for place in range(len(circle) // 2))
    return [Pairing(first, second) for first, second in sorted(meetings) if second <= players]


def heats(owners: Owners, seats: int, earlier: Sequence[Sequence[int]]) -> list[list[int]]:
    """A heat for each player who has a rival still to meet. Others play again, to fill them up."""
    unmet = {one: {each for each in owners if owners[each] != owners[one]} for one in owners}
    times_played: Counter[int] = Counter()

    def note(heat: Sequence[int]) -> None:
        times_played.update(heat)
        for player in unmet.keys() & heat:
            unmet[player].difference_update(heat)

    for past in earlier:
        note(past)
    drawn: list[list[int]] = []
    resting = set(owners)
    while waiting := [player for player in sorted(resting) if unmet[player]]:
        heat = [max(waiting, key=lambda player: len(unmet[player]))]
        while len(heat) < seats and (free := may_join(heat, sorted(owners), owners)):
            need = {
                each: (len(unmet[each].intersection(heat)), each in resting, -times_played[each])
                for each in free
            }
            heat.append(max(free, key=need.__getitem__))
        note(heat)
        resting.difference_update(heat)
        drawn.append(sorted(heat))
    return drawn


def once_each(results: Sequence[Result]) -> list[Result]:
    """One result for each two players, over all the heats that they shared."""
    merged: dict[tuple[int, int | None], Result] = {}
    for result in results:
        if past := merged.get((result.first, result.second)):
            wins, losses = past.wins + result.wins, past.losses + result.losses
            winner = leader(past.first, past.second, wins, losses)
            draws = past.draws + result.draws
            result = past._replace(winner=winner, wins=wins, draws=draws, losses=losses)
        merged[result.first, result.second] = result._replace(weight=1)
    return list(merged.values())


def worth_of_beating(owners: Owners) -> dict[int, float]:
    """Each owner is worth one point in all, so copies of a bot do not multiply its wins."""
    entries = Counter(owners.values())
    return {player: 1 / entries[owner] for player, owner in owners.items()}
