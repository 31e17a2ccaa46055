from collections import Counter

import numpy as np
import pytest

from bench.simulated_shapes import race, scoring
from ladder.ratings.maths.league import League
from ladder.ratings.maths.pairs import Seed


def played(league, play, seeds):
    rng = np.random.default_rng(1)
    while len(league.results) < seeds:
        for lineup in league.next_round(seeds - len(league.results)):
            league.results.append(Seed(lineup, play(list(lineup), rng)))
    return league


def test_a_league_spends_its_matches_where_the_order_is_in_doubt():
    league = played(League(4, pin=0), race(np.array([0, 300, 600, 605])), 300)
    met = Counter(seed.lineup for seed in league.results)
    assert len(met) == 6
    assert met[2, 3] > 300 / 2
    assert league.standings().figure[0] == 1500
    assert list(league.standings().figure.argsort()[:2]) == [0, 1]


@pytest.mark.parametrize("bots", [2, 4, 6])
def test_four_seats_are_filled_from_fewer_bots_or_from_more(bots):
    elo = 150.0 * np.arange(bots)
    league = played(League(bots, pin=0, seats=4), race(elo), 120)
    assert {(len(s.lineup), len(set(s.lineup))) for s in league.results} == {(4, min(bots, 4))}
    assert league.standings().figure - 1500 == pytest.approx(elo, abs=70)
    assert league.standings().matches.sum() == 120 * 4 * min(bots, 4)


@pytest.mark.parametrize("seats", [1, 2, 4])
def test_a_league_by_score_finds_each_bots_mean_and_which_are_too_close(seats):
    means = [10, 20, 20]
    play = scoring(lambda bot, rivals: means[bot], noise=np.full(3, 2))
    league = played(League(3, pin=None, seats=seats, by_score=True), play, 150)
    assert league.standings().figure == pytest.approx(means, abs=0.7)
    assert (league.too_close(0, 1), league.too_close(1, 2)) == (False, True)


@pytest.mark.parametrize(("bots", "seats"), [(2, 3), (3, 4), (3, 8)])
def test_bots_take_turns_at_filling_the_seats_that_are_left(bots, seats):
    league = League(bots, pin=None, seats=seats, by_score=True)
    played(league, scoring(lambda bot, _: bot, np.ones(bots)), 4 * bots)
    sat = Counter(bot for seed in league.results for bot in seed.lineup)
    assert set(sat.values()) == {4 * seats}
