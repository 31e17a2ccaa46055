"""Each attack runs under the real matchmaker. One run is off by 13 Elo by chance alone."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from bench import attacks
from bench.simulated_ladder import SimulatedLadder, normal_field
from bench.simulated_shapes import true_elo
from ladder.ratings.maths import trust
from ladder.ratings.maths.fit import fit
from ladder.ratings.maths.results import Results


def mean_gain(attack, honest, runs=3, **options):
    return np.mean([attack(honest, seed, **options) for seed in range(runs)])


def test_results_between_one_owners_bots_lift_nobody():
    def fitted(*, thrown):
        ladder = SimulatedLadder([0] * 4, seed=1, owners=[0, 1, 2, 2])
        for first, second in combinations(range(4), 2):
            if (first, second) != (2, 3):
                ladder.play(first, second, pairs=50)
        ladder.wins[2, 3] = thrown
        return ladder.fit()

    honest, farmed = fitted(thrown=0), fitted(thrown=5000)
    assert farmed.figure == pytest.approx(honest.figure)
    assert farmed.matches.tolist() == honest.matches.tolist()
    assert farmed.weights.tolist() == [1, 1, 1, 1, 1, 0]


@pytest.mark.parametrize(("honest", "accounts"), [(4, 1), (13, 1), (13, 5)])
def test_bots_that_lose_on_purpose_on_other_accounts_gain_little(honest, accounts):
    assert mean_gain(attacks.losing_on_purpose, honest, accounts=accounts) < 25


def test_they_would_gain_much_if_every_result_counted_in_full(monkeypatch):
    monkeypatch.setattr(trust, "DOUBTED_FROM", 1e9)
    assert attacks.losing_on_purpose(4, seed=0) > 100


def test_bots_that_play_well_against_one_rival_alone_cost_it_little():
    assert mean_gain(attacks.spoiling_a_rival, 6) < 25


def test_the_luckiest_of_many_uploads_of_one_bot_gains_little():
    assert mean_gain(attacks.uploading_until_lucky, 4, uploads=12) < 15


def test_an_owner_who_has_tried_often_needs_a_narrower_interval_for_a_rank():
    def is_provisional(earlier):
        """The last version has played 70 matches, after others of those strengths."""
        ladder = attacks.field_with(5, [*earlier, 0], [0] * (len(earlier) + 1), seed=1)
        for bot in range(len(ladder.strengths)):
            for rival in range(min(bot, 5)):
                ladder.play(bot, rival, pairs=7 if bot == 5 + len(earlier) else 100)
        return ladder.fit().provisional[-1]

    assert is_provisional([0] * 10)
    assert not is_provisional([0])
    assert not is_provisional([-500] * 10)


def test_honest_ratings_are_hardly_touched(monkeypatch):
    ladders = [SimulatedLadder(normal_field(14, spread=200, seed=s), seed=s) for s in range(4)]
    guarded = np.array([ladder.play_to_rest(400).figure for ladder in ladders])
    monkeypatch.setattr(trust, "DOUBTED_FROM", 1e9)
    for ladder in ladders:
        ladder.set_active([0], active=True)
    assert guarded == pytest.approx(np.array([ladder.fit().figure for ladder in ladders]), abs=5)


def test_honest_intervals_hold_beside_a_cheat():
    held = []
    for seed in range(8):
        ladder = attacks.field_with(24, [0] * 6, [0, 1, 1, 1, 1, 1], seed)
        ladder.edges[24, 25:] = attacks.THROWN
        while ladder.matches < 6000:
            ladder.play_round(500)
        held.append(ladder.covered())
    assert 0.92 <= np.mean(held) <= 0.98


@pytest.mark.parametrize("others", [[], [-800], [-600, -400], [-100, -50, 0, 50, 100, 150]])
def test_three_equal_bots_that_beat_each_other_in_a_circle_stay_level(others):
    ladder = SimulatedLadder([0, 0, 0, *others], seed=0)
    ladder.edges[[0, 1, 2], [1, 2, 0]] = 240
    fitted = ladder.play_to_rest(200)
    assert np.ptp(fitted.figure[:3]) < 50
    assert not fitted.provisional.any()


def test_a_teacher_who_owns_every_bot_gets_their_ratings_from_the_house():
    ladder = SimulatedLadder([0, -400, 200, -150, 0, 150, 300], seed=1, owners=[0] * 3 + [1] * 4)
    ladder.competitors[:3] = [replace(each, house=True) for each in ladder.competitors[:3]]
    fitted = ladder.play_to_rest(200)
    assert not ladder.met[3:, 3:].any()
    assert not fitted.provisional.any()
    assert fitted.figure[3:] - 1500 == pytest.approx(ladder.strengths[3:], abs=45)


def test_endless_honest_matches_that_stray_a_little_from_the_model_are_hardly_touched():
    """A fifth of them are drawn whatever the gap, which no Elo ratings can describe exactly."""
    elo, (first, second) = normal_field(24, spread=150, seed=1), np.triu_indices(24, 1)
    share = 0.1 + 0.8 / (1 + 10 ** ((elo[second] - elo[first]) / 400))
    results = Results(first, second, np.full(len(first), 1e7), 1e7 * share)
    error = fit(results, is_active=np.ones(24, bool), pin=0).figure - true_elo(elo, ties=0.2)
    assert np.ptp(error) < 5
