import random
from functools import partial

import pytest

from bots.house import search
from engine import Turn
from tests.engine.nine_nations import positions as nine_nations
from tests.engine.playing import play
from tests.engine.vanguard import positions as vanguard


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
