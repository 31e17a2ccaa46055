"""A battle's dice. A roll is kept as its ascending digits: `dice 2 2 5` is "225"."""

import re
from functools import lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod

_FACES = "123456"
_ASCENDING = re.compile("dice" + "".join(f"(?: {face})*" for face in _FACES))


@lru_cache(maxsize=1 << 12)
def throw(dice: int, number: int) -> str:
    """The step in which the dice show the digits of `number` in base 6."""
    faces = []
    for _ in range(dice):
        number, digit = divmod(number, 6)
        faces.append(_FACES[digit])
    faces.sort()
    return "dice " + " ".join(faces)


def chances(dice: int) -> dict[str, float]:
    """Each roll of so many dice, with its probability."""
    return {
        "dice " + " ".join(faces): _orderings(faces) / 6**dice
        for faces in combinations_with_replacement(_FACES, dice)
    }


def _orderings(faces: tuple[str, ...]) -> int:
    return factorial(len(faces)) // prod(factorial(faces.count(face)) for face in _FACES)


def read(step: str, dice: int) -> str | None:
    """The digits of a step, if it is a roll of so many dice."""
    return _digits(step) if len(step) == len("dice") + 2 * dice else None


@lru_cache(maxsize=1 << 12)
def _digits(step: str) -> str | None:
    return step[len("dice ") :: 2] if _ASCENDING.fullmatch(step) else None


@lru_cache(maxsize=1 << 12)
def losses(first: str, second: str) -> tuple[int, int]:
    """The units that each side loses: highest die against highest, and so on down."""
    lost_first = lost_second = 0
    for one, other in zip(first[::-1], second[::-1], strict=False):
        if one < other:
            lost_first += 1
        elif other < one:
            lost_second += 1
    return lost_first, lost_second
