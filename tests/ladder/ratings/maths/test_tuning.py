import math
from random import Random

import pytest

from ladder.ratings.maths.elo import expected_score
from ladder.ratings.maths.tuning import Tuner


def evenly(steps):
    return [step / steps for step in range(steps + 1)]


def search(elo, places, start, scores=750, noise=0.2):
    """`elo` is a function of each value's index."""
    rng, tuner = Random(1), Tuner(places, start, "seed")
    while tuner.asked < scores:
        settings, seeds = tuner.next_round(scores - tuner.asked)
        dice = [rng.gauss(0, noise / 2) for _ in range(seeds)]
        tuner.learn(
            {
                each: [expected_score(elo(*each)) + luck + rng.gauss(0, noise) for luck in dice]
                for each in settings
            }
        )
    assert tuner.asked == scores
    return tuner


def narrow_peak(x):
    return {0: 0, 1: 0, 2: 0, 3: 70, 4: 0}.get(x, -60 * (x - 4))


def test_it_finds_a_narrow_peak_near_one_end_and_knows_how_high_it_is():
    tuner = search(narrow_peak, [evenly(30)], (0,))
    assert tuner.best() == (3,)
    peak, waste = tuner.estimates([(3,), (20,)])
    assert 0.5 < peak.low < expected_score(70) < peak.high
    assert peak.high - peak.low < waste.high - waste.low


def test_it_finds_the_top_of_a_hill_through_the_noise():
    def elo(x, y, _idle):
        return -600 * ((x / 100 - 0.7) ** 2 + (y / 100 - 0.3) ** 2)

    best = search(elo, [evenly(100)] * 3, (0, 100, 50), scores=800, noise=0.15).best()
    assert best[:2] == pytest.approx((70, 30), abs=7)


def test_it_goes_to_the_end_of_the_range_when_the_best_lies_beyond():
    assert search(lambda x: 4 * x - 400, [evenly(100)], (20,)).best()[0] > 95


def test_values_in_a_list_say_nothing_about_their_neighbours():
    elos = [0, -400, 80, -400, 20]
    tuner = search(elos.__getitem__, [[None] * 5], (0,), scores=400)
    assert (tuner.best(), tuner.best(but=(2,))) == ((2,), (4,))


def test_the_same_seed_and_scores_give_the_same_search():
    one, two = (search(narrow_peak, [evenly(300)], (0,), scores=150) for _ in range(2))
    assert one.estimates(one.line((0,), 0)) == two.estimates(two.line((0,), 0))


@pytest.mark.parametrize("score", [0.0, 1e12, math.nan])
def test_scores_that_say_nothing_still_lead_to_another_setting(score):
    tuner = Tuner([evenly(1)], (0,), "seed")
    while tuner.asked < 21:
        settings, seeds = tuner.next_round(21 - tuner.asked)
        tuner.learn({each: [score] * seeds for each in settings})
    assert tuner.best(but=(0,)) == (1,)
