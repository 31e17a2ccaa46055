import random
from functools import partial
from statistics import fmean

import pytest

from bots.house import house_bots, search, starter_source
from bots.uploads import read_upload
from engine import Result, Turn, open_game
from engine.outcome import finishes
from engine.referee import Referee
from tests.engine.nine_nations import positions as nine_nations
from tests.engine.playing import play
from tests.engine.vanguard import positions as vanguard
from tests.support.examples import KINDS, example


def choice(game, state, seed):
    random.seed(seed)
    seat = state.actor
    return search.act(Turn(game, seat, state.actions(), [], partial(state.view, seat)))


@pytest.mark.parametrize("seat", [0, 1])
def test_search_stops_when_that_wins_the_race(seat):
    last = {2: ("general", 2)}
    state = vanguard.position(last, last, mover=seat, others=vanguard.DEAD)
    play(state, "dice 1 1 1 1", "advance 2")
    assert {choice(vanguard.VANGUARD, state, seed) for seed in range(5)} == {"stop"}


def test_search_finds_the_one_card_that_takes_the_fourth_country():
    claimed = {"brava": 0, "costa": 0, "duna": 0, "estepa": 1, "faro": 1, "granja": 1}
    view = {"leader": 1, "conflict_pile": ["alba"]}
    forces = {"alba": (2, 0), "huerta": (1, 9), "isla": (0, 6)}
    state = nine_nations.position("play", "march reinforce strike", view, **claimed, **forces)
    assert {choice(nine_nations.NINE_NATIONS, state, s) for s in range(5)} == {"reinforce alba"}


def by_chance(turn):
    return random.choice(turn.actions)


def finishes_of_search(game, matches):
    random.seed(0)
    for match in range(matches):
        seat, players = match % game.seats, [by_chance] * game.seats
        players[seat] = search.act
        yield finishes(game, Referee(game, str(match)).play(players)["result"])[seat]


def test_search_outlasts_three_who_move_at_once_with_it(monkeypatch):
    monkeypatch.setattr(search, "PLAYOUTS", 24)
    assert fmean(finish.place for finish in finishes_of_search(example("tron"), 8)) < 1.5


def test_search_plays_for_its_score_and_not_to_beat_the_other():
    alone = open_game("openspiel:catch")
    assert {finish.score for finish in finishes_of_search(alone, 5)} == {1}
    hunt = open_game("openspiel:matrix_sh")
    assert search.worth(hunt, Result(None, "draw", scores=[2, 2]), 0) > search.worth(
        hunt, Result(0, "win", scores=[1, 0]), 0
    )


def test_there_is_no_search_where_no_state_can_be_sampled():
    assert house_bots(example("liars-dice").name) == ("random",)
    assert house_bots(example("tron").name) == ("random", "search")


@pytest.mark.parametrize("kind", KINDS)
def test_the_starter_plays_a_game_of_any_shape(kind, arena):
    game = example(kind)
    starter = read_upload("bot.py", starter_source(game.name).encode())
    played = arena.play(game, [starter, *[by_chance] * (game.seats - 1)], "seed")
    assert played.reports[0].error == ""
    assert "forfeits" not in played.log["result"]
