from random import Random

import pytest

from ladder.ratings.maths.elo import expected_score
from ladder.ratings.maths.tuning import Tuner


def search(elo, start, grains, probes=400):
    rng, tuner = Random(1), Tuner(start, grains, "seed")

    def score(point):
        return expected_score(elo(*point)) + rng.gauss(0, 0.15)

    while tuner.probes < probes:
        batch = tuner.next_round(probes - tuner.probes)
        tuner.learn(batch, [score(probe.plus) - score(probe.minus) for probe in batch])
    return tuner.best()


def test_it_finds_the_top_of_a_hill_through_the_noise():
    def elo(x, y, _idle):
        return -600 * ((x - 0.7) ** 2 + (y - 0.3) ** 2)

    assert search(elo, (0, 1, 0.5), (0, 0, 0))[:2] == pytest.approx((0.7, 0.3), abs=0.07)


def test_it_stays_within_the_range_when_the_best_lies_beyond():
    assert 0.95 < search(lambda x: 400 * x - 400, (0.2,), (0,))[0] <= 1


def test_the_two_points_of_a_probe_are_always_different_whole_numbers():
    tuner = Tuner((0.5,), (0.5,), "seed")  # three values, at 0, 0.5 and 1
    for _ in range(20):
        batch = tuner.next_round(8)
        assert all(abs(probe.plus[0] - probe.minus[0]) >= 0.5 for probe in batch)
        tuner.learn(batch, [0] * len(batch))
