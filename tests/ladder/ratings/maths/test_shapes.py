"""More seats than two, and games that are ranked by score."""

import numpy as np
import pytest

from bench.simulated_shapes import ShapedLadder, place_coverage, race, score_coverage, scoring
from engine.outcome import Finish

DILEMMA = np.array([[3, 0, 3], [5, 1, 1.04], [3, 0.98, 3]])  # cooperator, defector, tit for tat


def exactly(score, bots):
    return scoring(score, noise=np.zeros(bots))


def test_four_seats_agree_with_choix():
    import choix  # slow to load, and only this process needs it

    elo = np.random.default_rng(1).normal(0, 150, 10)
    ladder = ShapedLadder(race(elo), 10, seats=4, seed=1)
    fitted = ladder.play_until(500)
    orders = [
        [bot for _, bot in sorted(zip(leg, seed.lineup, strict=True))]
        for seed in ladder.seeds
        for leg in seed.legs
    ]
    theirs = choix.ilsr_rankings(10, orders) * 400 / np.log(10)
    assert fitted.figure - fitted.figure.mean() == pytest.approx(theirs, abs=10)
    assert fitted.matches.sum() == 4 * len(orders)


@pytest.mark.parametrize(
    ("seats", "ties", "alike"), [(2, 0.2, 0), (3, 0, 0), (4, 0.4, 0), (4, 0, 1), (8, 0.2, 0.5)]
)
def test_intervals_hold_by_place_with_ties_and_rotations_that_end_alike(seats, ties, alike):
    assert 0.92 <= place_coverage(seats, matches=100, ladders=12, ties=ties, alike=alike) <= 0.98


@pytest.mark.parametrize("seats", [1, 2, 4])
def test_intervals_hold_by_score(seats):
    assert 0.92 <= score_coverage(seats, matches=60, ladders=10) <= 0.98


@pytest.mark.parametrize("by_score", [False, True])
@pytest.mark.parametrize("owners", [[0, 0, 1, 1, 1], [0, 1, 1, 2, 2, 3, 3, 4]])
def test_a_lineup_has_no_two_bots_of_one_owner_and_the_house_fills_it(owners, by_score):
    bots = len(owners)
    play = scoring(lambda *_: 0, np.ones(bots)) if by_score else race(np.zeros(bots))
    options = {"by_score": by_score, "owners": owners, "house": owners.count(0)}
    ladder = ShapedLadder(play, bots, seats=4, seed=1, **options)
    assert not ladder.play_to_rest(rest_margin=60).provisional.any()
    for seed in ladder.seeds:
        people = [owners[bot] for bot in seed.lineup if owners[bot]]
        assert (len(seed.lineup), len(set(people))) == (4, len(people))


def test_with_too_few_owners_and_no_house_nothing_is_played():
    assert ShapedLadder(race(np.zeros(3)), 3, seats=4, seed=1).play_round(10) == 0


def test_in_four_seats_bots_on_a_second_account_that_let_one_bot_by_gain_it_little():
    def play(lineup, rng):
        elo = np.zeros(14)
        elo[9:] = -3000 * (8 in lineup)
        return race(elo)(lineup, rng)

    ladder = ShapedLadder(play, 14, seats=4, seed=1, owners=[*range(9), *[9] * 5])
    elo = ladder.play_to_rest().figure
    assert elo[8] - elo[:8].mean() < 25


def test_by_score_the_defector_who_never_loses_is_not_first():
    play = exactly(lambda bot, rivals: DILEMMA[[0, 1, 2, 2, 2][bot], [0, 1, 2, 2, 2][rivals[0]]], 5)
    fitted = ShapedLadder(play, 5, seats=2, seed=1, by_score=True).play_to_rest()
    assert fitted.figure == pytest.approx([2.25, 2.03, 2.495, 2.495, 2.495], abs=1e-4)
    assert fitted.margin.max() < 1e-3


def test_by_score_own_bots_feed_nobody_and_five_on_a_second_account_weigh_as_one():
    # Bot 4 has 100 points from its owner's bot 5, and from each of another owner's.
    play = exactly(lambda bot, rivals: 100 * (bot == 4 and rivals[0] > 4), 11)
    owners = [0, 1, 2, 3, 4, 4, *[5] * 5]
    ladder = ShapedLadder(play, 11, seats=2, seed=1, by_score=True, owners=owners)
    assert ladder.play_to_rest().figure[4] == pytest.approx(100 / 5, abs=0.01)


@pytest.mark.parametrize("seats", [2, 3])
def test_by_score_a_soft_schedule_or_a_rival_that_has_left_lifts_nobody(seats):
    play = exactly(lambda bot, rivals: 100 * (5 in rivals), 6)
    ladder = ShapedLadder(play, 6, seats=seats, seed=1, by_score=True)
    for _ in range(200):
        ladder.play([0, 5, 1][:seats])
    assert ladder.play_to_rest().figure[:5] == pytest.approx(20 * (seats - 1), abs=0.01)
    ladder.is_active[5] = False
    assert ladder.fit().figure[:5] == pytest.approx(0)


def test_by_score_a_rivals_forfeit_is_no_gift_and_the_ladder_still_rests():
    def play(lineup, rng):
        spoiled = 0 in lineup
        finish = Finish(1, 99 if spoiled else 10, counts=not spoiled)
        return [[finish if bot else Finish(2, -5, "crash") for bot in lineup]] * 2

    fitted = ShapedLadder(play, 4, seats=2, seed=1, by_score=True).play_to_rest()
    assert fitted.figure == pytest.approx([-5, 10, 10, 10])
    assert not fitted.provisional.any()
