from collections import Counter

import pytest

from engine.games.nine_nations import BORDERS, DECK, NEIGHBOURS
from tests.engine.nine_nations.positions import position, units
from tests.engine.playing import moments, play


def test_the_map_has_sixteen_borders_and_the_deck_four_of_six_cards():
    assert len({frozenset(border) for border in BORDERS}) == 16
    assert NEIGHBOURS["estepa"] == ("brava", "costa", "duna", "faro", "huerta", "isla")
    assert [*DECK.values()] == [4] * 6


def test_reinforce_adds_a_unit_to_a_held_country():
    state = position("play", "reinforce", alba=(1, 2), brava=(0, 1))
    assert state.actions() == ["reinforce alba"]
    assert units(play(state, "reinforce alba")) == {"alba": (2, 2), "brava": (0, 1)}


def test_march_moves_any_number_across_one_border_into_an_open_country():
    state = position("play", "march", alba=(3, 0), duna=1)
    assert state.actions() == ["march alba brava 1", "march alba brava 2", "march alba brava 3"]
    assert units(play(state, "march alba brava 2")) == {"alba": (1, 0), "brava": (2, 0)}


def test_airlift_moves_one_or_two_units_to_any_other_open_country():
    state = position("play", "airlift", alba=(3, 0), duna=1)
    others = ["brava", "costa", "estepa", "faro", "granja", "huerta", "isla"]
    assert state.actions() == [f"airlift alba {to} {n}" for n in (1, 2) for to in others]
    assert units(play(state, "airlift alba isla 2")) == {"alba": (1, 0), "isla": (2, 0)}


def test_strike_removes_an_enemy_from_a_country_that_is_held_or_borders_a_held_one():
    state = position("play", "strike", alba=(1, 1), brava=(0, 2), costa=(0, 1))
    assert state.actions() == ["strike alba", "strike brava"]
    assert units(play(state, "strike brava"))["brava"] == (0, 1)
    assert state.view(0)["supply"]["enemy"] == 12


@pytest.mark.parametrize(("there", "left"), [(1, 0), (2, 0), (3, 1)])
def test_repel_pushes_two_enemies_or_the_only_one_across_a_border(there, left):
    state = position("play", "repel", alba=(1, there), duna=0)
    assert state.actions() == ["repel alba brava"]
    assert units(play(state, "repel alba brava")) == {"alba": (1, left), "brava": (0, there - left)}


def test_subvert_replaces_a_lone_enemy_in_reach():
    state = position("play", "subvert", alba=(1, 2), brava=(0, 1), costa=(0, 1))
    assert state.actions() == ["subvert brava"]
    assert units(play(state, "subvert brava"))["brava"] == (1, 0)


def test_with_no_legal_play_any_card_is_discarded_without_effect():
    state = position("play", "reinforce subvert subvert", alba=(15, 1))  # the supply is empty
    assert state.actions() == ["discard reinforce", "discard subvert"]
    assert units(play(state, "discard subvert")) == {"alba": (15, 1)}
    assert state.view(1)["tactic_discards"] == ["subvert"]


def test_no_card_may_be_discarded_while_one_can_be_played():
    assert position("play", "reinforce repel strike", alba=(1, 0)).actions() == ["reinforce alba"]


def test_a_draw_is_uniform_over_the_pile_and_secret_from_the_other_seat():
    seen = {"enemy_known": ["repel"] * 3, "tactic_discards": ["airlift"] * 4 + ["strike"] * 4}
    state = position("draw", "march march", seen)
    pile = {"march": 2, "reinforce": 4, "repel": 1, "subvert": 4}
    assert state.chances() == {f"draw {card}": left / 11 for card, left in pile.items()}
    assert [state.seen_by(seat, "draw repel") for seat in (0, 1)] == ["draw repel", "draw ?"]


def test_the_last_draw_refills_the_pile_and_gives_both_hands_away():
    out = Counter(["march", "march", "strike", "reinforce", "repel", "repel"])
    discards = sorted((Counter(DECK) - out).elements())
    seen = {"enemy_known": ["reinforce", "repel", "repel"], "tactic_discards": discards}
    state = play(position("draw", "march march", seen), "draw strike")
    assert state.view(1)["enemy_known"] == ["march", "march", "strike"]
    assert state.view(1)["tactic_discards"] == []
    play(state, "place alba", "reinforce alba")
    assert state.view(0)["enemy_known"] == ["repel", "repel"]
    assert state.chances() == {f"draw {c}": n / 18 for c, n in Counter(discards).items()}


def test_a_known_card_is_struck_off_when_one_of_its_kind_is_played_and_no_draw_adds_to_them():
    for state, step in moments("nine-nations"):
        view = state.view(0)
        if view["mover"] == 1 and view["phase"] in ("play", "draw"):
            after = play(state.copy(), step).view(0)
            played = Counter(after["tactic_discards"]) - Counter(view["tactic_discards"])
            if after["tactic_discards"]:
                assert Counter(after["enemy_known"]) == Counter(view["enemy_known"]) - played
