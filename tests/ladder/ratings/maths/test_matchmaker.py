from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from bench.simulated_ladder import SimulatedLadder, long_history, normal_field
from engine.outcome import Finish
from ladder.ratings.maths.fit import fit
from ladder.ratings.maths.matchmaker import Competitor, OpenPair, choose_pairs
from ladder.ratings.maths.pairs import Seed
from ladder.ratings.maths.prospects import prospects
from ladder.ratings.maths.results import Results


def established(strengths, *, pairs=60, newcomers=0, **options):
    """A ladder on which all but the last few have played each other."""
    ladder = SimulatedLadder(strengths, seed=1, **options)
    for first, second in combinations(range(len(strengths) - newcomers), 2):
        ladder.play(first, second, pairs=pairs)
    return ladder


def draw_often(ladder, rounds, room=40):
    """Many draws on an unchanging ladder."""
    ladders = [ladder.prospects()]
    draws = (choose_pairs(ladders, [], room=room, rng=ladder.rng) for _ in range(rounds))
    return [pairing for chosen in draws for pairing in chosen]


def ids(pairing):
    return {competitor.id for competitor in pairing}


def seconds(pairing):
    return 2 * sum(competitor.seconds for competitor in pairing)


def test_a_newcomer_comes_first_and_meets_rivals_above_and_below():
    ladder = established([*range(-200, 201, 20), 10], pairs=9, newcomers=1)
    chosen = [pairing for _ in range(10) for pairing in ladder.play_round(8)]
    rivals = [ladder.strengths[min(ids(pairing))] for pairing in chosen if 21 in ids(pairing)]
    assert len(rivals) > 0.7 * len(chosen)
    assert 0.25 < np.mean(np.array(rivals) > 10) < 0.75


def test_even_a_very_slow_newcomer_gets_its_first_pair_at_once():
    ladder = established([0] * 5, seconds=[0.01] * 4 + [20], newcomers=1, rest_margin=0)
    assert ladder.choose(40)[0][0].id == 4


def test_an_unmeasured_version_is_not_booked_far_ahead():
    ladder = established([0, 0, 0, 0], pairs=500, newcomers=1)
    assert len(ladder.choose(100)) == 8


def test_rivals_of_like_strength_meet_most():
    ladder = established([0, 0, 0, 0, 500, 500, 500, 500], rest_margin=0)
    chosen = draw_often(ladder, 20)
    assert np.mean([(first.id < 4) == (second.id < 4) for first, second in chosen]) > 0.6


def test_no_bot_is_ranked_on_one_rival_even_if_only_that_one_is_close():
    ladder = SimulatedLadder([0, 50, 100, 150, 450, 460], seed=1)
    fitted = ladder.play_to_rest()
    assert (ladder.met.max(axis=1) / fitted.matches).max() < 0.5


def test_one_owners_bots_never_meet_unless_they_are_the_houses():
    ladder = established([0] * 6, owners=[0] * 3 + [1] * 3, rest_margin=0)
    ladder.competitors[:3] = [replace(each, house=True) for each in ladder.competitors[:3]]
    assert {(a.owner, b.owner) for a, b in draw_often(ladder, 5)} == {(0, 0), (0, 1), (1, 0)}
    assert SimulatedLadder([0, 0], seed=1, owners=[1, 1]).choose(10) == []


def test_an_owner_with_five_bots_gets_no_more_pairs_than_an_owner_with_one():
    ladder = established([0] * 9, owners=[0] * 5 + [1, 2, 3, 4], rest_margin=0)
    drawn = Counter(first.owner for first, _ in draw_often(ladder, 100))
    assert [drawn[owner] / drawn.total() for owner in range(5)] == pytest.approx(
        [0.2] * 5, abs=0.03
    )


@pytest.mark.parametrize("slow", [0.2, 2])
def test_a_slower_bot_gets_its_share_of_time_and_no_more(slow):
    ladder = established([0] * 5, seconds=[0.01] * 4 + [slow], rest_margin=0)
    chosen = draw_often(ladder, 600)
    share = sum(seconds(each) for each in chosen if 4 in ids(each)) / sum(map(seconds, chosen))
    assert 0.15 < share < 0.25


def test_owners_of_quick_bots_get_as_much_time_as_owners_of_slower_ones():
    quick, slower = (
        established([0] * 4, seconds=[each] * 4, rest_margin=0) for each in (0.01, 0.1)
    )
    slower.competitors = [
        replace(each, id=each.id + 4, owner=each.id + 4) for each in slower.competitors
    ]
    ladders = [quick.prospects(), slower.prospects()]
    draws = (choose_pairs(ladders, [], room=100, rng=quick.rng) for _ in range(20))
    chosen = [pairing for drawn in draws for pairing in drawn]
    share = sum(seconds(each) for each in chosen if each[0].id < 4) / sum(map(seconds, chosen))
    assert share == pytest.approx(0.5, abs=0.06)


def test_a_slow_bot_is_new_for_fewer_matches():
    ladder = established([0] * 5, seconds=[0.01] * 4 + [2], newcomers=1, rest_margin=0)
    for rival in range(4):
        ladder.play(4, rival, pairs=3)
    chosen = draw_often(ladder, 300)
    assert sum(seconds(each) for each in chosen if 4 in ids(each)) < 0.4 * sum(map(seconds, chosen))


@pytest.mark.parametrize("speed", [3, None])
def test_an_owner_has_one_slow_or_untimed_pair_open_at_most(speed):
    ladder = SimulatedLadder([0] * 4, seed=1, owners=[0] * 4, seconds=[speed] * 4)
    ladder.competitors = [replace(each, house=True) for each in ladder.competitors]
    (pairing,) = ladder.choose(100)
    assert ladder.choose(100, [OpenPair(pairing, running=True)]) == []


def test_quick_bots_play_on_beside_a_slow_pair():
    ladder = established([0] * 4, owners=[0, 1, 2, 0], seconds=[0.01, 0.01, 0.01, 3], rest_margin=0)
    chosen = ladder.choose(39, [OpenPair(ladder.competitors[2:], running=True)])
    assert len(chosen) == 39
    assert not any(3 in ids(pairing) for pairing in chosen)


def test_slow_pairs_of_many_owners_do_not_pile_up_in_the_queue():
    ladder = SimulatedLadder([0] * 10, seed=1, seconds=[30] * 10)
    (pairing,) = ladder.choose(100)
    assert ladder.choose(99, [OpenPair(pairing, running=False)]) == []
    assert len(ladder.choose(99, [OpenPair(pairing, running=True)])) == 1


def test_a_few_slow_owners_fill_many_slots_and_none_takes_much_over_a_quarter():
    ladder, running = established([0] * 12, pairs=10, seconds=[3] * 12, rest_margin=0), []
    for _ in range(20):
        chosen = ladder.choose(1000, running)[: 32 - len(running)]
        running += [OpenPair(pairing, running=True) for pairing in chosen]
    assert len(running) == 32
    assert max(Counter(each for pair in running for each in pair.competitors).values()) <= 9


def test_middling_pairs_take_more_of_the_room():
    ladder = established([0] * 4, seconds=[0.24] * 4, rest_margin=0)
    chosen = ladder.choose(35)
    assert len(chosen) == 4
    assert ladder.choose(31, [OpenPair(pairing, running=False) for pairing in chosen]) == []


def test_a_ladder_rests_once_every_interval_is_narrow_and_no_later():
    fitted = SimulatedLadder(normal_field(10, spread=100, seed=1), seed=1).play_to_rest()
    assert 20 < fitted.margin.min() < fitted.margin.max() <= 25


@pytest.mark.parametrize(
    "strengths",
    [[0, 5000], [0, -5000, 100, 200], [0, 10, 20, 5000, 5010, 5020]],
    ids=["a perfect score", "a hopeless bot", "two classes"],
)
def test_a_ladder_rests_with_everyone_ranked_though_some_intervals_cannot_narrow(strengths):
    fitted = SimulatedLadder(strengths, seed=1).play_to_rest()
    assert fitted.margin.max() > 100
    assert fitted.matches.max() < 3000
    assert not fitted.provisional.any()


def test_a_lone_bot_rests():
    assert SimulatedLadder([0], seed=1, rest_margin=0).choose(10) == []


def test_groups_that_have_not_met_are_brought_together_before_they_rest():
    ladder = SimulatedLadder([0, 0, 0, 200, 200], seed=1)
    for first, second in ((0, 1), (1, 2), (3, 4)):
        ladder.play(first, second, pairs=5000)
    fitted = ladder.play_to_rest()
    assert fitted.margin.max() <= 25
    assert fitted.figure[3] == pytest.approx(1700, abs=60)


def test_a_wide_resting_interval_still_ranks_everyone():
    ladder = SimulatedLadder([0, 100, 200], seed=1, rest_margin=1000)
    assert not ladder.play_to_rest().provisional.any()


def test_a_resting_interval_of_zero_never_rests():
    assert len(established([0, 0], pairs=10**6, rest_margin=0).choose(10)) == 10


def test_it_orders_a_wide_field_better_than_random_pairing_does():
    disorder = Counter()
    for seed in range(12):
        for play in (SimulatedLadder.play_round, SimulatedLadder.play_random_round):
            ladder = SimulatedLadder(normal_field(50, spread=400, seed=seed), seed=seed)
            while ladder.matches < 6000:
                play(ladder, 200)
            disorder[play] += 1 - ladder.ordered()
    chosen, at_random = disorder.values()
    assert chosen < 0.9 * at_random


@pytest.mark.parametrize("house", [True, False])
def test_a_slow_house_bot_alone_rests_as_soon_as_it_has_a_rank(house):
    ladder = established([0] * 4, pairs=20, seconds=[0.01] * 3 + [2])
    ladder.competitors[3] = replace(ladder.competitors[3], house=house)
    assert not ladder.fit().provisional.any()
    assert ladder.prospects().needs_matches.tolist() == [True, True, True, not house]


def crowd(**options):
    """Forty bots, 20 Elo apart and no longer new. The last ten are the top ten."""
    return established(range(0, 800, 20), pairs=5, rest_margin=0, **options)


def test_the_top_ten_get_most_of_the_time_and_the_rest_is_shared_equally():
    drawn = Counter(first.id for first, _ in draw_often(crowd(), 12, room=1000))
    assert sum(drawn[bot] for bot in range(30, 40)) > 0.55 * drawn.total()
    fives = [sum(drawn[bot] for bot in range(start, start + 5)) for start in (0, 5, 10, 15)]
    assert fives == pytest.approx([0.4 * drawn.total() * 5 / 40] * 4, rel=0.15)


def test_an_owner_with_five_bots_in_the_top_ten_gets_what_an_owner_with_one_does():
    ladder = crowd(owners=[*range(35), *[35] * 5])
    drawn = Counter(first.owner for first, _ in draw_often(ladder, 6, room=1000))
    assert drawn[35] / drawn[34] == pytest.approx(1, abs=0.2)


def test_a_field_too_large_to_weigh_every_pair_still_meets_near_rivals_of_other_owners():
    results, is_active = long_history(versions=1500, active=1500, seed=1)
    fitted = fit(results, is_active=is_active, pin=0, owners=np.arange(1500) // 5)
    competitors = [Competitor(bot, bot // 5, 0.01) for bot in range(1500)]
    large = prospects(fitted, competitors, rest_margin=25)
    assert large.rivals.shape == (1500, 26)
    chosen = choose_pairs([large], [], room=500, rng=np.random.default_rng(1))
    assert len(chosen) == 500
    assert not any(first.owner == second.owner for first, second in chosen)
    gaps = [abs(fitted.figure[first.id] - fitted.figure[second.id]) for first, second in chosen]
    assert np.median(gaps) < 100


def test_bots_that_only_repeat_themselves_come_to_rest_with_a_wide_interval():
    def after(pairs):
        first = Seed((0, 1), [[Finish(1), Finish(2)], [Finish(2), Finish(1)]])
        played = [first, *[first._replace(repeats=2)] * (pairs - 1)]
        fitted = fit(Results.of(played), is_active=np.ones(2, bool), pin=0)
        rivals = [Competitor(0, 0, 0.01), Competitor(1, 1, 0.01)]
        return fitted.margin[0], prospects(fitted, rivals, rest_margin=25).needs_matches.any()

    margin, _ = after(1)
    assert after(5) == (pytest.approx(margin), True)
    assert after(100) == (pytest.approx(margin), False)


def test_a_new_sites_own_bots_leave_most_of_the_time_to_a_persons_newcomer():
    ladder = established([0] * 6, pairs=10, owners=[0] * 5 + [1])
    ladder.competitors[:5] = [replace(each, house=True) for each in ladder.competitors[:5]]
    chosen = [(first.id, second.id) for _ in range(25) for first, second in ladder.choose(40)]
    assert 0.85 < np.mean([5 in pairing for pairing in chosen]) < 1


@pytest.mark.parametrize(("seconds", "house_plays"), [(0.01, False), (2, True)])
def test_a_slow_house_bot_lets_only_a_quick_newcomer_go_first(seconds, house_plays):
    ladder = established([0] * 3, pairs=2, seconds=[0.01, 0.01, seconds])
    ladder.competitors[:2] = [replace(each, house=True) for each in ladder.competitors[:2]]
    other_game = SimulatedLadder([0, 0], seed=1)
    other_game.competitors = [Competitor(bot, 9, None, house=True) for bot in (10, 11)]
    both = [ladder.prospects(), other_game.prospects()]
    chosen = choose_pairs(both, [], room=40, rng=ladder.rng)
    assert any(first.id >= 10 for first, _ in chosen) == house_plays
