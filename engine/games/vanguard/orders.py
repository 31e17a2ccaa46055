"""The rolls of four dice, and the advances that each allows.

What the columns can take is kept as bits of one number, so a roll's advances are a look-up.
"""

from collections import Counter
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from engine.games.vanguard.facts import COLUMNS, LENGTHS

ONCE = {column: 1 << column for column in COLUMNS}  # there is room for an order
TWICE = {column: 1 << 13 + column for column in COLUMNS}  # and for a second
MARKED = {column: 1 << 26 + column for column in COLUMNS}

# FITS[column][spaces]: the bits of a column that has so many spaces left.
FITS = {c: (0, ONCE[c], *[ONCE[c] | TWICE[c]] * (LENGTHS[c] - 1)) for c in COLUMNS}

ADVANCES: dict[tuple[int, ...], str] = {
    columns: " ".join(["advance", *map(str, columns)])
    for columns in sorted([*zip(COLUMNS), *combinations_with_replacement(COLUMNS, 2)])
}


class Roll(NamedTuple):
    dice: tuple[int, ...]
    ways: int
    splits: frozenset[tuple[int, int]]
    bits: int  # those that bear on this roll


def _roll(dice: tuple[int, ...], ways: int) -> Roll:
    sums = [(dice[0] + die, sum(dice[1:]) - die) for die in dice[1:]]
    bits = 0
    for a, b in sums:
        bits |= ONCE[a] | ONCE[b] | MARKED[a] | MARKED[b] | (TWICE[a] if a == b else 0)
    return Roll(dice, ways, frozenset((min(pair), max(pair)) for pair in sums), bits)


_THROWN = [tuple(sorted(dice)) for dice in product(range(1, 7), repeat=4)]
_STEPS = {dice: "dice {} {} {} {}".format(*dice) for dice in sorted(set(_THROWN))}
_WAYS = Counter(_THROWN)

THROWS = tuple(_STEPS[dice] for dice in _THROWN)  # the 1,296 equally likely ones, as steps
ROLLS = {step: _roll(dice, _WAYS[dice]) for dice, step in _STEPS.items()}


@lru_cache(maxsize=1 << 15)
def advances(step: str, bits: int, free_markers: int) -> dict[str, tuple[int, ...]]:
    """The legal actions after a roll, each with its columns. Shared: never change it."""
    allowed: set[tuple[int, ...]] = set()
    for a, b in ROLLS[step].splits:
        new_a, new_b = not bits & MARKED[a], not bits & MARKED[b]
        takes_a = bits & ONCE[a] and new_a <= free_markers
        takes_b = bits & ONCE[b] and new_b <= free_markers
        together = bits & TWICE[a] if a == b else new_a + new_b <= free_markers
        if takes_a and takes_b and together:
            allowed.add((a, b))
            continue
        if takes_a:
            allowed.add((a,))
        if takes_b:
            allowed.add((b,))
    return _spelled(tuple(sorted(allowed)))


@cache
def _spelled(allowed: tuple[tuple[int, ...], ...]) -> dict[str, tuple[int, ...]]:
    """Many positions allow the same advances, and sharing them keeps the table above small."""
    return {ADVANCES[columns]: columns for columns in allowed}
