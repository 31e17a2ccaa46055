import pytest

from engine import CHANCE, Result
from tests.engine.nine_nations.positions import NINE_NATIONS, claims, position, units
from tests.engine.playing import play

OPENING = ["alba", "brava", "costa", "duna", "estepa", "faro", "granja", "huerta"]
DEAL = ["draw reinforce"] * 3 + ["draw march"] * 3


def set_up():
    return play(NINE_NATIONS.new_state(), "first 1", *(f"place {name}" for name in OPENING))


def whose(state):
    view = state.view(0)
    return view["round"], view["phase"], view["leader"], view["mover"]


def test_the_seats_take_turns_to_place_in_empty_countries_starting_with_the_leader():
    state = NINE_NATIONS.new_state()
    assert whose(state) == (0, "first", None, None)
    play(state, "first 1", *(f"place {name}" for name in OPENING[:7]))
    assert (state.actor, state.actions()) == (0, ["place huerta", "place isla"])
    assert (units(state)["alba"], units(state)["brava"]) == ((0, 1), (1, 0))


def test_the_leader_is_dealt_three_cards_and_then_the_other_seat():
    state = set_up()
    assert whose(state) == (0, "deal", 1, 1)
    play(state, *DEAL)
    assert (state.view(1)["hand"], state.view(0)["hand"]) == (["reinforce"] * 3, ["march"] * 3)
    assert whose(state) == (1, "place", 1, 1)


def test_each_seat_places_plays_and_draws_and_after_the_conflict_the_other_leads():
    state = play(set_up(), *DEAL)
    steps = ["place brava", "reinforce alba", "draw strike"]
    steps += ["place alba", "march duna alba 1", "draw repel", "conflict isla"]
    assert [whose(play(state, step)) for step in steps] == [
        (1, "play", 1, 1),
        (1, "draw", 1, 1),
        (1, "place", 1, 0),
        (1, "play", 1, 0),
        (1, "draw", 1, 0),
        (1, "conflict", 1, 0),
        (2, "place", 0, 0),
    ]


def test_a_seat_with_an_empty_supply_places_nothing():
    state = play(position("conflict", alba=(0, 15)), "conflict isla")
    assert whose(state) == (2, "play", 1, 1)


@pytest.mark.parametrize("there", [1, 2])
def test_one_or_two_unopposed_units_claim_nothing_and_stay(there):
    state = play(position("conflict", alba=(there, 0)), "conflict alba")
    assert (claims(state), units(state)) == ({}, {"alba": (there, 0)})
    assert state.view(0)["conflict_discards"] == ["alba"]


def test_three_unopposed_units_claim_go_home_and_earn_a_placement_in_an_open_country():
    state = play(position("conflict", alba=(0, 3)), "conflict alba")
    assert (claims(state), units(state), whose(state)) == ({"alba": 1}, {}, (1, "claim", 0, 1))
    assert state.view(1)["supply"]["mine"] == 15
    assert state.view(1)["conflict_discards"] == []
    assert "place alba" not in state.actions()
    assert whose(play(state, "place isla")) == (2, "place", 1, 1)


def test_the_conflict_pile_is_refilled_only_once_its_last_conflict_is_settled():
    state = position("conflict", view={"conflict_pile": ["alba"]}, alba=(1, 1), brava=0)
    view = play(state, "conflict alba").view(0)
    assert (view["conflict"], view["conflict_pile"]) == ("alba", [])
    assert "alba" not in view["conflict_discards"]
    view = play(state, "dice 6", "dice 1").view(0)
    assert (view["conflict"], view["conflict_discards"]) == (None, [])
    assert view["conflict_pile"] == ["alba", *OPENING[2:], "isla"]


def test_a_claimed_last_card_does_not_go_back_into_the_pile():
    state = play(
        position("conflict", view={"conflict_pile": ["alba"]}, alba=(3, 0)), "conflict alba"
    )
    assert state.view(0)["conflict_pile"] == [*OPENING[1:], "isla"]


def test_a_fourth_country_wins_at_once():
    state = play(position("conflict", alba=(0, 3), brava=1, costa=1, duna=1), "conflict alba")
    assert (state.actor, state.result) == (None, Result(1, "countries"))


LIMIT = "The match ended at the limit of 200 rounds."


def test_after_200_rounds_and_a_last_claims_placement_more_countries_win():
    state = play(position("conflict", view={"round": 200}, alba=(0, 3)), "conflict alba")
    assert state.result is None
    assert play(state, "place isla").result == Result(1, "lead", LIMIT)
    assert state.view(0)["round"] == 200


def test_after_200_rounds_equal_countries_are_a_draw():
    assert play(position("conflict", view={"round": 199}), "conflict alba").result is None
    state = play(position("conflict", view={"round": 200}, brava=0, costa=1), "conflict alba")
    assert state.result == Result(None, "tie", LIMIT)


def test_the_map_prints_with_units_claims_and_hands():
    state = play(position("conflict", alba=(2, 1), brava=1), "conflict alba")
    assert state.actor == CHANCE
    lines = str(state).splitlines()
    assert lines[:4] == [
        "Nine Nations, round 1: battle in alba",
        "alba     2 v 1",
        "brava    claimed by seat 1",
        "costa    0 v 0  in the conflict pile",
    ]
    assert lines[-2] == "seat 0: 13 in supply; march, march, march"
