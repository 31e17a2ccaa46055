"""Searches for the values of a bot's constants that score best, when every score is noisy.

This is SPSA, simultaneous perturbation stochastic approximation. A probe plays two points on
opposite sides of the present one, with the same dice, and the present point moves towards the
better. Every constant changes in every probe, so ten cost little more than one.

A point has a place from 0 to 1 for each constant. Standard library only.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

Point = tuple[float, ...]

# How far a probe's points lie from the present one. It begins wide, to find its way off a plateau.
_FIRST_REACH, _LAST_REACH = 0.5, 0.12
# How far the first probe moves the point, if it shows a difference of the usual size.
_FIRST_STEP = 0.035
# The reach has shrunk half-way, and the step by a third, after this many probes.
_SETTLING = 40
# A round's probes can be played at once. Rounds grow as the steps shrink.
_SMALLEST_ROUND, _ROUND_SHARE = 8, 0.1


class Probe(NamedTuple):
    signs: tuple[int, ...]
    plus: Point
    minus: Point


class Tuner:
    """One seed and the same scores give one search, however long it is to go on.

    `grains` are how far apart two places must be, for each constant, to mean different values.
    """

    def __init__(self, start: Point, grains: Sequence[float], seed: str) -> None:
        self._point = start
        self._grains = grains
        self._rng = Random(ascii(seed))
        self._path: list[Point] = []  # where the point stood after each probe
        self._squared_differences = 0.0

    @property
    def probes(self) -> int:
        """How many have been learned from."""
        return len(self._path)

    def next_round(self, most: int) -> list[Probe]:
        size = min(most, max(_SMALLEST_ROUND, int(_ROUND_SHARE * self.probes)))
        reaches = [max(self._reach, grain / 2) for grain in self._grains]
        probes = []
        for _ in range(size):
            signs = tuple(self._rng.choice((-1, 1)) for _ in self._point)
            shifts = [sign * reach for sign, reach in zip(signs, reaches, strict=True)]
            probes.append(Probe(signs, self._moved(shifts), self._moved([-s for s in shifts])))
        return probes

    def learn(self, probes: Sequence[Probe], differences: Sequence[float]) -> None:
        """`differences` are by how much each probe's `plus` outscored its `minus`."""
        self._squared_differences += sum(difference**2 for difference in differences)
        usual = math.sqrt(self._squared_differences / (self.probes + len(probes))) or 1
        step = _FIRST_STEP / (1 + self.probes / _SETTLING) ** 0.602 / usual
        pulls = [
            sum(sign * difference for sign, difference in zip(signs, differences, strict=True))
            for signs in zip(*(probe.signs for probe in probes), strict=True)
        ]
        longest = self._reach / 2
        self._point = self._moved([max(-longest, min(step * pull, longest)) for pull in pulls])
        self._path += [self._point] * len(probes)

    def best(self) -> Point:
        """The mean of the later half of the search, which is steadier than its last point."""
        later = self._path[self.probes // 2 :] or [self._point]
        return tuple(sum(places) / len(later) for places in zip(*later, strict=True))

    @property
    def _reach(self) -> float:
        return _LAST_REACH + (_FIRST_REACH - _LAST_REACH) / (1 + self.probes / _SETTLING)

    def _moved(self, shifts: Sequence[float]) -> Point:
        places = zip(self._point, shifts, strict=True)
        return tuple(max(0.0, min(place + shift, 1.0)) for place, shift in places)
