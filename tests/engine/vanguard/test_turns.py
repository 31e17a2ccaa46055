import pytest

from engine import CHANCE
from engine.games.vanguard import LENGTHS, advance_chance, bust_chance
from tests.engine.playing import moments, play
from tests.engine.vanguard.positions import (
    ARRIVED,
    DEAD,
    VANGUARD,
    markers,
    pieces,
    position,
    set_up,
)


def test_seat_0_fills_the_columns_in_order_from_the_ranks_still_in_hand():
    state = play(VANGUARD.new_state(), "place 2 general", "place 3 captain", "place 4 traitor")
    assert state.actor == 0
    assert state.actions() == ["place 5 captain", "place 5 sergeant", "place 5 soldier"]


def test_the_lanes_of_the_text_stay_in_line_beside_two_long_names():
    view = position({2: ("sergeant", ARRIVED)}).view(0)
    view["mine"].append(view["mine"][0] | {"rank": "traitor", "turned": True})
    rows = VANGUARD.text(view).splitlines()[1:12]
    assert rows[0].startswith("  2 sergeant (arrived), traitor (arrived) ")
    assert len({row.index(".") + row.rindex(".") for row in rows}) == 1


def test_the_other_seat_sees_the_column_of_a_placement_but_not_its_rank():
    state = VANGUARD.new_state()
    assert state.seen_by(0, "place 2 general") == "place 2 general"
    assert state.seen_by(1, "place 2 general") == "place 2 ?"


def test_chance_picks_who_starts_once_both_armies_stand():
    state = set_up()
    assert state.chances() == {"first 0": 0.5, "first 1": 0.5}
    assert state.view(0)["mover"] is None
    assert play(state, "first 1", "dice 1 1 1 1").actor == 1


def test_four_dice_have_126_outcomes():
    chances = position().chances()
    assert len(chances) == 126
    assert (chances["dice 1 1 1 1"], chances["dice 1 3 4 6"]) == (1 / 1296, 24 / 1296)


def test_each_split_of_the_dice_is_an_action_and_both_its_orders_must_be_taken():
    state = play(position(), "dice 1 3 4 6")
    assert state.actions() == ["advance 4 10", "advance 5 9", "advance 7 7"]


def test_splits_that_come_to_the_same_are_listed_once():
    assert play(position(), "dice 2 2 2 5").actions() == ["advance 4 7"]


def test_a_marker_starts_one_space_ahead_of_the_piece_and_goes_on_from_there():
    state = play(position({7: ("captain", 4)}), "dice 1 3 4 6", "advance 7 7")
    assert state.view(1)["markers"] == [{"column": 7, "progress": 6, "gain": 2}]
    assert state.actions() == ["roll", "stop"]
    assert markers(play(state, "roll", "dice 2 2 2 5", "advance 4 7")) == {4: 1, 7: 7}


def test_one_free_marker_goes_to_either_of_two_new_columns():
    state = play(position(), "dice 1 1 6 6", "advance 2 12", "roll", "dice 2 2 2 3")
    assert state.actions() == ["advance 4", "advance 5"]


def test_one_free_marker_takes_both_orders_of_a_double():
    state = play(position(), "dice 1 1 6 6", "advance 2 12", "roll", "dice 2 2 2 2")
    assert state.actions() == ["advance 4 4"]


def test_a_double_with_one_space_left_is_a_single_order():
    assert play(position({2: ("captain", 2)}), "dice 1 1 1 1").actions() == ["advance 2"]


@pytest.mark.parametrize("gone", [ARRIVED, DEAD])
def test_a_column_without_a_marching_piece_takes_no_order(gone):
    assert play(position({4: ("captain", gone)}), "dice 2 2 2 5").actions() == ["advance 7"]


def test_a_marker_on_the_far_space_takes_no_more_orders():
    state = play(position({4: ("captain", 6)}), "dice 2 2 2 5", "advance 4 7", "roll")
    assert play(state, "dice 2 2 2 5").actions() == ["advance 7"]


def test_a_bust_takes_the_markers_off_and_passes_the_turn_with_no_further_step():
    state = play(position(), "dice 1 1 1 2", "advance 2 3", "roll", "dice 6 6 6 6", "advance 12 12")
    view = play(state, "roll", "dice 3 3 4 4").view(0)
    assert (state.actor, view["mover"], view["turn"], view["busts_in_a_row"]) == (CHANCE, 1, 1, 1)
    assert view["markers"] == []
    assert {piece["progress"] for piece in view["mine"]} == {0}


def test_a_stop_moves_the_pieces_up_to_their_markers_and_ends_a_run_of_busts():
    state = play(position(busts_in_a_row=5), "dice 1 3 4 6", "advance 7 7", "stop")
    assert pieces(state, 7) == {(0, "soldier", 2), (1, "soldier", 0)}
    assert (state.view(0)["mover"], state.view(0)["busts_in_a_row"]) == (1, 0)


def test_the_dice_show_only_until_the_advance_is_chosen():
    state = play(position(), "dice 1 3 4 6")
    assert state.view(1)["dice"] == [1, 3, 4, 6]
    assert play(state, "advance 7 7").view(1)["dice"] is None


PUBLISHED = {(2,): 171, (3,): 302, (4,): 461, (5,): 580, (6,): 727, (7,): 834}
PUBLISHED |= {(6, 7, 8): 1192, (4, 6, 8): 1181, (2, 3, 12): 568}


@pytest.mark.parametrize(("columns", "rolls"), PUBLISHED.items())
def test_the_odds_are_those_published_for_cant_stop(columns, rolls):
    assert advance_chance(columns) == advance_chance(14 - c for c in columns) == rolls / 1296


def test_the_odds_refuse_a_column_that_does_not_exist():
    with pytest.raises(ValueError, match="2 to 12, not 13"):
        advance_chance([7, 13])


def test_the_chance_of_a_bust_is_the_share_of_rolls_that_end_the_turn():
    deciding = [state for state, _ in moments("vanguard") if state.view(0)["phase"] == "decide"]
    for state in deciding[::4]:
        rolling = play(state.copy(), "roll")
        busts = [
            chance
            for dice, chance in rolling.chances().items()
            if play(rolling.copy(), dice).actor != state.actor
        ]
        assert bust_chance(state.view(0)) == bust_chance(state.view(1)) == pytest.approx(sum(busts))


def test_the_board_prints_with_each_army_marching_from_its_own_end():
    state = play(position({3: ("captain", 1)}, {3: ("traitor", 2)}), "dice 1 1 1 2", "advance 2 3")
    lines = str(state).splitlines()
    assert len(lines) == 1 + len(LENGTHS)
    assert lines[0] == "Vanguard, turn 0: decide, seat 0"
    assert lines[2] == " 3      >*.<.      seat 0 captain at 1, seat 1 traitor at 2"
