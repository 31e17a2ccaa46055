"""Dealing players into heats, so that no player faces two entries of one owner."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

Owners = Mapping[int, object]
"""The players who are to be dealt, each with its owner."""


def kept_apart(owners: Owners) -> Owners:
    """An owner who is alone in the field has nobody to gang up on, so their entries may meet."""
    return owners if len(set(owners.values())) > 1 else {player: player for player in owners}


def may_join(heat: Sequence[int], players: Sequence[int], owners: Owners) -> list[int]:
    seated = {owners[player] for player in heat}
    return [player for player in players if owners[player] not in seated]


def balanced(owners: Owners, seats: int) -> list[list[int]]:
    """Heats of like size and strength: each seed in turn joins the smallest, then the weakest."""
    heats: list[list[int]] = [[] for _ in range(_fewest_heats(owners, seats))]
    entries = Counter(owners.values())
    # Those with the fewest heats to choose from go first.
    for player in sorted(owners, key=lambda each: (-entries[owners[each]], each)):
        free = [heat for heat in heats if len(heat) < seats and may_join(heat, [player], owners)]
        if free:
            min(free, key=lambda heat: (len(heat), -sum(heat))).append(player)
        else:
            heats.append([player])
    return [sorted(heat) for heat in heats]


def knock_out(owners: Owners, seats: int) -> list[list[int]]:
    """An owner with over half the field would get byes, so their entries play each other first."""
    [(largest, entries)] = Counter(owners.values()).most_common(1)
    if 2 * entries <= len(owners):
        return balanced(owners, seats)
    own = {player: player for player in owners if owners[player] == largest}
    return balanced(own, seats) + [[player] for player in owners if player not in own]


def by_standing(
    order: Sequence[int], owners: Owners, seats: int, earlier: Sequence[Sequence[int]]
) -> list[list[int]]:
    """For a Swiss: the leader is joined by the best of those who have met its heat least."""
    met = Counter(frozenset(two) for heat in earlier for two in combinations(heat, 2))
    left, planned = list(order), _fewest_heats(owners, seats)
    heats: list[list[int]] = []
    while left:
        size = min(seats, math.ceil(len(left) / max(planned - len(heats), 1)))
        heat = [left.pop(0)]
        while len(heat) < size and (free := may_join(heat, left, owners)):
            meetings = {one: sum(met[frozenset((one, each))] for each in heat) for one in free}
            heat.append(min(free, key=meetings.__getitem__))
            left.remove(heat[-1])
        heats.append(heat)
    return heats


def going_on(players: int, seats: int, *, is_final: bool) -> int:
    """How many of a knock-out's heat stay in: half its seats, but never all of its players."""
    return 1 if is_final else max(1, min(seats // 2, players - 1))


def _fewest_heats(owners: Owners, seats: int) -> int:
    return max([math.ceil(len(owners) / seats), *Counter(owners.values()).values()])
