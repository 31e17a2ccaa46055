"""The board, the armies, the limits, and the rolls of four dice."""

from collections import Counter
from itertools import product
from typing import NamedTuple

LENGTHS = {2: 3, 3: 5, 4: 7, 5: 9, 6: 11, 7: 13, 8: 11, 9: 9, 10: 7, 11: 5, 12: 3}
COLUMNS = tuple(LENGTHS)

POWERS = {"general": 4, "captain": 3, "sergeant": 2, "soldier": 1, "traitor": -1}
ARMY = {"general": 1, "captain": 2, "sergeant": 3, "soldier": 4, "traitor": 1}
RANKS = tuple(rank for rank, count in ARMY.items() for _ in range(count))  # one for each piece

MARKERS = 3
MAX_TURNS = 300
MAX_BUSTS = 100


class Roll(NamedTuple):
    """`ways` counts the throws that give it. `splits` are the sums of its dice as two pairs."""

    dice: tuple[int, ...]
    ways: int
    splits: frozenset[tuple[int, int]]
    columns: frozenset[int]  # every one that a pair of these dice names


def _roll(dice: tuple[int, ...], ways: int) -> Roll:
    sums = [(dice[0] + die, sum(dice[1:]) - die) for die in dice[1:]]
    splits = frozenset((min(pair), max(pair)) for pair in sums)
    return Roll(dice, ways, splits, frozenset(column for pair in sums for column in pair))


_THROWN = [tuple(sorted(dice)) for dice in product(range(1, 7), repeat=4)]
_STEPS = {dice: "dice {} {} {} {}".format(*dice) for dice in sorted(set(_THROWN))}
_WAYS = Counter(_THROWN)

THROWS = tuple(_STEPS[dice] for dice in _THROWN)  # the 1,296 equally likely ones, as steps
ROLLS = {step: _roll(dice, _WAYS[dice]) for dice, step in _STEPS.items()}
