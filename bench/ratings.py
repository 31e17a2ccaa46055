"""Simulations of the intervals, the matchmaker, ways to cheat and the sequential test."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from statistics import fmean
from unittest import mock

import numpy as np

from bench import attacks
from bench.figure import Figure
from bench.simulated_ladder import (
    SimulatedLadder,
    lucky_series,
    normal_field,
    pair_chances,
    plain_series,
    sequential_test,
)
from bench.simulated_shapes import place_coverage, score_coverage
from ladder.ratings.maths import matchmaker, prospects
from ladder.ratings.maths.sequential import GAIN

BOTS = 100
SEEDS = range(20)
# The order of ten bots is noisy, so it takes more ladders.
TOP_SEEDS = range(100, 220)
SPREADS = (200, 400)
# A field is in order when this share of all the comparisons of two bots come out right.
IN_ORDER = 0.97
TOP_IN_ORDER = 0.9
SEQUENTIAL_TESTS = 4000

_WITHOUT_LUCK = ", luck taken out"


def measure() -> list[Figure]:
    return [*_ordering(), *_top_ten(), *_coverage(), *_shapes(), *_cheating(), *_sequential()]


def _ladders(spread: float, *, luck: bool = False) -> Iterator[SimulatedLadder]:
    """With luck, half of the bots are steady, a quarter less so and a quarter erratic."""
    erratic = [0.025, 0.025, 0.1, 0.45] * (BOTS // 4) if luck else None
    for seed in SEEDS:
        field = normal_field(BOTS, spread=spread, seed=seed)
        yield SimulatedLadder(field, seed=seed, erratic=erratic, rest_margin=0)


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


def _top_ten() -> Iterator[Figure]:
    ours = _seconds_to_order_the_top()
    with mock.patch.object(prospects, "TOP_PLACES", BOTS):  # no top places, as in release 1.0.0
        equal_shares = _seconds_to_order_the_top()
    name = f"worker time to order the top ten of {BOTS} bots"
    yield Figure(name, ours, "s")
    yield Figure(f"{name}, against equal shares", ours / equal_shares, "×", at_most=0.5)


def _seconds_to_order_the_top() -> float:
    """Until the ladders' top tens are in order on average. Stronger bots tend to be slower."""
    ladders = []
    for seed in TOP_SEEDS:
        field = normal_field(BOTS, spread=200, seed=seed)
        slowness = field / 200 + np.random.default_rng(seed).normal(0, 0.7, BOTS)
        seconds = np.clip(0.03 * np.exp(slowness), 0.002, matchmaker.SLOW_MATCH).tolist()
        ladders.append(SimulatedLadder(field, seed=seed, seconds=seconds, rest_margin=0))
    spent, ordered = [0.0], [0.0]
    while ordered[-1] < TOP_IN_ORDER:
        for ladder in ladders:
            more = max(20, ladder.worker_seconds / 6)
            ladder.play_round(int(more / matchmaker.QUICK_PAIR))
        spent.append(fmean(ladder.worker_seconds for ladder in ladders))
        ordered.append(fmean(ladder.ordered(top=10) for ladder in ladders))
    return float(np.interp(TOP_IN_ORDER, ordered[-2:], spent[-2:]))


def _coverage() -> Iterator[Figure]:
    for spread, luck in product(SPREADS, (False, True)):
        ladders = list(_ladders(spread, luck=luck))
        for each in (40, 200, 1000):
            for ladder in ladders:
                while ladder.matches < each * BOTS / 2:
                    ladder.play_round(2 * _room(ladder))
            covered = 100 * float(np.mean([ladder.covered() for ladder in ladders]))
            name = f"intervals that hold the truth, spread {spread}, {each} matches a bot"
            yield Figure(name + _WITHOUT_LUCK * luck, covered, "%", at_least=92, at_most=98)


def _shapes() -> Iterator[Figure]:
    def figure(shape: str, matches: int, held: float) -> Figure:
        name = f"intervals that hold the truth, {shape}, {matches} matches a bot"
        return Figure(name, 100 * held, "%", at_least=92, at_most=98)

    for matches in (60, 300):
        for seats in (3, 4, 8):
            held = place_coverage(seats, matches=matches, ladders=100, ties=0.2, alike=0.5)
            yield figure(f"{seats} seats by place", matches, held)
        for seats in (1, 2, 4):
            held = score_coverage(seats, matches=matches, ladders=30)
            yield figure(f"{seats} seats by score", matches, held)


def _cheating() -> Iterator[Figure]:
    ways: dict[str, Callable[[int, int], float]] = {
        "five bots on a second account always lose to one": attacks.losing_on_purpose,
        "they do so from five accounts": partial(attacks.losing_on_purpose, accounts=5),
        "they play only 100 Elo worse against it": partial(attacks.losing_on_purpose, by=100),
        "they play well against one rival alone": attacks.spoiling_a_rival,
        "the luckiest of 20 uploads is kept": attacks.uploading_until_lucky,
    }
    for (name, attack), honest in product(ways.items(), (2, 4, 13)):
        gain = fmean(attack(honest, seed) for seed in range(10))
        yield Figure(f"gain among {honest} honest bots if {name}", gain, "Elo")


def _sequential() -> Iterator[Figure]:
    rng = np.random.default_rng(1)
    for luck, lead in product((False, True), (0, GAIN // 2, GAIN, 100)):
        chances = pair_chances(lead)
        tests = [
            sequential_test(lucky_series(lead, rng) if luck else plain_series(chances, rng))
            for _ in range(SEQUENTIAL_TESTS)
        ]
        verdicts = Counter(answer for answer, _ in tests)
        name = f"sequential test at a lead of {lead}" + _WITHOUT_LUCK * luck
        for answer in ("stronger", "not-stronger", "undecided"):
            is_wrong = (lead, answer) in ((0, "stronger"), (GAIN, "not-stronger"))
            share = 100 * verdicts[answer] / len(tests)
            yield Figure(f"{name}: {answer}", share, "%", at_most=5 if is_wrong else None)
        yield Figure(f"{name}: length", float(np.mean([seen.pairs for _, seen in tests])), "pairs")
