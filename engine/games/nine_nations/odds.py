"""Exact odds of a battle."""

from collections import Counter, defaultdict
from functools import cache
from math import comb

from .world import ORIGINAL, TO_CLAIM_AFTER_BATTLE, TO_CLAIM_UNOPPOSED


def battle_odds(mine: int, enemy: int) -> dict[tuple[int, int], float]:
    """The chance of each end of a battle, by the units left: `{(mine, enemy): probability}`."""
    _check_forces(mine, enemy)
    return ends_of_battle(mine, enemy).copy()


@cache
def claim_chance(mine: int, enemy: int) -> float:
    """The chance that I claim a country with these units in it, if its conflict is drawn now."""
    _check_forces(mine, enemy)
    return chance_to_claim(mine, enemy)


def _check_forces(mine: int, enemy: int) -> None:
    if not (0 <= mine <= ORIGINAL.units and 0 <= enemy <= ORIGINAL.units):
        raise ValueError(f"A side has 0 to {ORIGINAL.units} units, not {mine} against {enemy}.")


@cache
def chance_to_claim(mine: int, enemy: int) -> float:
    """As `claim_chance`, but for the larger forces of a variant too."""
    needed = TO_CLAIM_AFTER_BATTLE if enemy else TO_CLAIM_UNOPPOSED
    return sum((p for (left, _), p in ends_of_battle(mine, enemy).items() if left >= needed), 0.0)


@cache
def ends_of_battle(a: int, b: int) -> dict[tuple[int, int], float]:
    """As `battle_odds`, but for any forces. Shared, so never change it."""
    if not a or not b:
        return {(a, b): 1.0}
    # A die that faces no other costs nobody a unit.
    rolls = {
        (a - (higher_b - max(0, b - a)), b - (higher_a - max(0, a - b))): ways
        for (higher_a, higher_b), ways in _comparisons(6, a, b).items()
    }
    del rolls[a, b]  # all equal: they roll again
    total = sum(rolls.values())
    ends: dict[tuple[int, int], float] = defaultdict(float)
    for left, ways in rolls.items():
        for end, chance in ends_of_battle(*left).items():
            ends[end] += chance * ways / total
    return dict(sorted(ends.items()))


@cache
def _comparisons(faces: int, a: int, b: int) -> Counter[tuple[int, int]]:
    """Count the throws of `a` against `b` dice by how many comparisons each side wins.

    The dice have so many faces, and one that meets no die wins. Setting aside the dice that
    show the lowest face leaves the same question with one face fewer.
    """
    if faces == 1:
        return Counter({(max(0, a - b), max(0, b - a)): 1})
    counts: Counter[tuple[int, int]] = Counter()
    for high_a in range(a + 1):
        for high_b in range(b + 1):
            choices = comb(a, high_a) * comb(b, high_b)
            more_a, more_b = max(0, a - max(high_a, b)), max(0, b - max(high_b, a))
            for (won_a, won_b), ways in _comparisons(faces - 1, high_a, high_b).items():
                counts[won_a + more_a, won_b + more_b] += ways * choices
    return counts
