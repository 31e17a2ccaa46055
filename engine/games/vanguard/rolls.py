"""The rolls of four dice."""

from collections import Counter
from itertools import product
from typing import NamedTuple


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
