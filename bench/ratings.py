"""The speed of the fit, and simulations of the intervals, matchmaker and sequential test."""

import time
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from bench.figure import Figure
from bench.simulated_ladder import (
    SimulatedLadder,
    long_history,
    normal_field,
    pair_chances,
    sequential_test,
)
from ladder.ratings.maths.fit import fit
from ladder.ratings.maths.sequential import GAIN

BOTS = 100
SEEDS = range(20)
SPREADS = (200, 400)
# A field is in order when this share of all the comparisons of two bots come out right.
IN_ORDER = 0.97
SEQUENTIAL_TESTS = 4000


def measure() -> list[Figure]:
    return [_fit_time(1000, at_most=5), _fit_time(5000), *_ordering(), *_coverage(), *_sequential()]


def _fit_time(active: int, at_most: float | None = None) -> Figure:
    results, is_active = long_history(versions=10_000, active=active, seed=1)
    started = time.perf_counter()
    fit(results, is_active=is_active, pin=0)
    name = f"fit of 10,000 versions, with intervals for {active:,} active ones"
    return Figure(name, time.perf_counter() - started, "s", at_most=at_most)


def _ladders(spread: float) -> Iterator[SimulatedLadder]:
    for seed in SEEDS:
        yield SimulatedLadder(
            normal_field(BOTS, spread=spread, seed=seed), seed=seed, rest_margin=0
        )


def _room(ladder: SimulatedLadder) -> int:
    """A fit after each 5% more matches."""
    return max(BOTS, ladder.matches // 40)


def _ordering() -> Iterator[Figure]:
    def needed(spread: float, play: Callable[[SimulatedLadder, int], object]) -> float:
        totals = []
        for ladder in _ladders(spread):
            while ladder.ordered() < IN_ORDER:
                play(ladder, _room(ladder))
            totals.append(ladder.matches)
        return float(np.mean(totals))

    for spread in SPREADS:
        ours = needed(spread, SimulatedLadder.play_round)
        at_random = needed(spread, SimulatedLadder.play_random_round)
        name = f"matches to order {BOTS} bots of spread {spread}"
        yield Figure(name, ours, "matches")
        yield Figure(f"{name}, against random pairing", ours / at_random, "×", at_most=0.5)


def _coverage() -> Iterator[Figure]:
    for spread in SPREADS:
        ladders = list(_ladders(spread))
        for each in (40, 200, 1000):
            for ladder in ladders:
                while ladder.matches < each * BOTS / 2:
                    ladder.play_round(2 * _room(ladder))
            covered = 100 * float(np.mean([ladder.covered() for ladder in ladders]))
            name = f"intervals that hold the truth, spread {spread}, {each} matches a bot"
            yield Figure(name, covered, "%", at_least=92, at_most=98)


def _sequential() -> Iterator[Figure]:
    rng = np.random.default_rng(1)
    for lead in (0, GAIN // 2, GAIN, 100):
        tests = [sequential_test(pair_chances(lead), rng) for _ in range(SEQUENTIAL_TESTS)]
        verdicts = Counter(answer for answer, _ in tests)
        name = f"sequential test at a lead of {lead}"
        for answer in ("stronger", "not-stronger", "undecided"):
            is_wrong = (lead, answer) in ((0, "stronger"), (GAIN, "not-stronger"))
            share = 100 * verdicts[answer] / len(tests)
            yield Figure(f"{name}: {answer}", share, "%", at_most=5 if is_wrong else None)
        yield Figure(f"{name}: length", float(np.mean([sum(c) for _, c in tests])), "pairs")
