"""The pure rules, played out for every field from 2 to 33 with seeded results."""

import random
from collections import Counter
from itertools import combinations

import pytest

from ladder.tournaments.rules import knockout, round_robin, standings, swiss
from ladder.tournaments.rules.series import Decided, Pairing, Result

every_field = pytest.mark.parametrize("players", range(2, 34))


def play(pair, judge):
    """All the results, when `pair(round, results)` draws rounds until it draws an empty one."""
    results, round = [], 1
    while pairings := pair(round, results):
        seated = [player for pairing in pairings for player in pairing if player]
        assert len(seated) == len(set(seated)), "nobody plays twice in a round"
        results += [
            Result(round, position, first, second, judge(first, second) if second else first)
            for position, (first, second) in enumerate(pairings)
        ]
        round += 1
    return results


def play_swiss(players, rounds, judge):
    return play(lambda round, past: round <= rounds and swiss.pair(players, past), judge)


def play_knockout(players, lives, judge):
    return play(lambda round, past: knockout.pair(players, lives, round, past), judge)


def survival(players, results, lives):
    played = [
        Decided(
            each.round, each.position, [*filter(None, (each.first, each.second))], [each.winner]
        )
        for each in results
    ]
    return standings.by_survival(players, played, lives=lives)


def chance(seed, *also):
    rng = random.Random(seed)
    return lambda first, second: rng.choice([first, second, *also])


def meetings(results):
    return Counter(frozenset((result.first, result.second)) for result in results)


def defeats(results):
    return Counter(result.opponent(result.winner) for result in results if result.second)


@every_field
def test_in_a_round_robin_everyone_meets_once(players):
    rounds = round_robin.rounds(players)
    results = play(lambda round, _: round <= rounds and round_robin.pair(players, round), min)
    assert meetings(results) == Counter(map(frozenset, combinations(range(1, players + 1), 2)))
    assert rounds == players - 1 + players % 2
    assert Pairing(1, 2) in round_robin.pair(players, rounds)
    table = standings.by_points(players, results, buchholz=False)
    assert [(row.seed, row.rank, row.points) for row in table] == [
        (seed, seed, players - seed) for seed in range(1, players + 1)
    ]


@every_field
def test_a_swiss_of_the_usual_length_has_no_rematch_and_no_second_bye(players):
    rounds = swiss.usual_rounds(players)
    for seed in range(3):
        results = play_swiss(players, rounds, chance(seed, None))
        assert set(meetings(results).values()) == {1}
        table = standings.by_points(players, results, buchholz=True)
        assert {row.won + row.drawn + row.lost + row.byes for row in table} == {rounds}
        assert sum(row.points for row in table) == len(results)


@every_field
def test_the_longest_swiss_ends_cleanly_with_one_bye_each_in_an_odd_field(players):
    rounds = round_robin.rounds(players)
    results = play_swiss(players, rounds, chance(players, None))
    assert len(results) == rounds * ((players + 1) // 2)
    byes = sorted(result.first for result in results if not result.second)
    assert byes == (list(range(1, players + 1)) if players % 2 else [])


def all_pairings(players):
    if not players:
        yield []
    for index in range(1, len(players)):
        for rest in all_pairings(players[1:index] + players[index + 1 :]):
            yield [(players[0], players[index]), *rest]


@pytest.mark.parametrize("players", range(3, 9))
def test_no_other_pairing_of_a_swiss_round_is_better(players):
    """Against a search of them all: second byes, rematches, the bye's score, the score gaps."""
    seats = [*range(1, players + 1), *[None] * (players % 2)]
    for seed in range(8):
        results = play_swiss(players, round_robin.rounds(players), chance(seed, None))
        for round in range(1, results[-1].round + 1):
            past = [result for result in results if result.round < round]
            met = meetings(past)
            points = {
                row.seed: row.points for row in standings.by_points(players, past, buchholz=True)
            }

            def cost(pairings, met=met, points=points):
                return (
                    sum(met[frozenset((a, b))] for a, b in pairings if not b),
                    sum(met[frozenset((a, b))] for a, b in pairings if b),
                    sum(points[a] for a, b in pairings if not b),
                    sum((points[a] - points[b]) ** 2 for a, b in pairings if b),
                )

            drawn = [(result.first, result.second) for result in results if result.round == round]
            assert cost(drawn) == min(map(cost, all_pairings(seats)))


def test_a_swiss_with_no_legal_pairing_left_falls_back_on_one_rematch():
    # Each of 1, 2 and 3 has met each of 4, 5 and 6, and neither three can be paired off.
    past = [
        Result(round + 1, top, top + 1, 4 + (top + round) % 3, top + 1)
        for round in range(3)
        for top in range(3)
    ]
    assert sum(meetings(past)[frozenset(pairing)] for pairing in swiss.pair(6, past)) == 1


def test_a_swiss_opens_top_half_against_bottom_half_with_the_bye_to_the_last_seed():
    assert swiss.pair(8, []) == [(1, 5), (2, 6), (3, 7), (4, 8)]
    assert swiss.pair(7, []) == [(1, 4), (2, 5), (3, 6), (7, None)]


def test_a_bracket_has_the_standard_seeding():
    assert knockout.seeding(8) == [1, 8, 4, 5, 2, 7, 3, 6]
    assert knockout.pair(6, 1, 1, []) == [(1, None), (4, 5), (2, None), (3, 6)]


@every_field
@pytest.mark.parametrize("lives", [1, 2])
def test_an_elimination_ends_with_one_champion_and_all_others_out(players, lives):
    for judge in (min, max, *map(chance, range(5))):
        results = play_knockout(players, lives, judge)
        champion, second, *_ = table = survival(players, results, lives)
        lost = defeats(results)
        assert lost[champion.seed] < lives
        assert all(lost[row.seed] == lives for row in table[1:])
        assert (champion.rank, second.rank) == (1, 2)
        assert champion.seed == results[-1].winner
        byes = sorted(result.first for result in results if not result.second)
        assert byes == list(range(1, 2 ** (players - 1).bit_length() - players + 1))


@every_field
def test_favourites_meet_as_late_as_they_can(players):
    table = survival(players, play_knockout(players, 1, min), 1)
    assert [row.seed for row in table] == list(range(1, players + 1))
    assert [row.rank for row in table] == [1, 2, 3, 3, *[5] * 4, *[9] * 8, *[17] * 16, 33][:players]


@every_field
def test_the_grand_final_is_replayed_only_if_the_losers_finalist_wins_it(players):
    *before, final = play_knockout(players, 2, min)
    assert (final.first, final.second, len(defeats(before))) == (1, 2, players - 1)
    upset = Result(final.round, final.position, 1, 2, winner=2)
    assert knockout.pair(players, 2, final.round + 1, [*before, upset]) == [(2, 1)]


@pytest.mark.parametrize("players", [8, 16, 32])
def test_a_bot_that_drops_to_the_losers_bracket_does_not_at_once_meet_one_it_beat(players):
    for seed in range(10):
        early = [each for each in play_knockout(players, 2, chance(seed)) if each.round <= 3]
        assert set(meetings(early).values()) == {1}
