import pytest

from tests.engine.playing import play
from tests.engine.vanguard.positions import ARRIVED, DEAD, markers, pieces, position, set_up

ONE_ON_SEVEN = ("dice 1 1 3 4", "advance 2 7", "stop")
ELSEWHERE = ("dice 6 6 6 6", "advance 12 12", "stop")


def stop_in_seven(first, second, mover=0):
    """Column 7 has 13 spaces, so pieces meet when their progress adds up to 14."""
    return play(position({7: first}, {7: second}, mover=mover), *ONE_ON_SEVEN)


def test_the_stronger_piece_advances_by_the_difference_and_the_weaker_dies():
    state = stop_in_seven(("general", 5), ("soldier", 8))
    assert pieces(state, 7) == {(0, "general", 9), (1, "soldier", DEAD)}


@pytest.mark.parametrize("mover", [0, 1])
def test_the_stronger_piece_advances_whoever_stopped(mover):
    state = stop_in_seven(("sergeant", 5 + mover), ("captain", 8 - mover), mover)
    assert pieces(state, 7) == {(0, "sergeant", DEAD), (1, "captain", 9)}


@pytest.mark.parametrize("rank", ["general", "soldier", "traitor"])
def test_pieces_of_equal_power_both_die_and_keep_the_progress_of_their_duel(rank):
    state = stop_in_seven((rank, 5), (rank, 8))
    assert pieces(state, 7) == {(0, rank, DEAD), (1, rank, DEAD)}
    assert [state.view(seat)["mine"][5]["progress"] for seat in (0, 1)] == [6, 8]


def test_pieces_pass_each_other_and_markers_never_duel():
    state = play(position({7: ("soldier", 5)}, {7: ("general", 8)}), *ONE_ON_SEVEN[:2])
    assert markers(state)[7] == 6
    play(state, "roll", *ONE_ON_SEVEN)
    assert pieces(state, 7) == {(0, "soldier", 7), (1, "general", 8)}


def test_a_beaten_traitor_marches_on_for_the_winner_from_the_space_of_the_duel():
    state = stop_in_seven(("captain", 5), ("traitor", 8))
    assert pieces(state, 7) == {(0, "captain", 10), (0, "traitor", 6)}


def test_a_turned_traitor_is_listed_after_its_captor():
    state = stop_in_seven(("traitor", 5), ("soldier", 8))
    listed = [(p["rank"], p["turned"]) for p in state.view(0)["enemy"] if p["column"] == 7]
    assert listed == [("soldier", False), ("traitor", True)]


def test_the_marker_starts_from_the_rear_of_two_pieces_and_a_stop_moves_both():
    state = play(stop_in_seven(("captain", 5), ("traitor", 8)), *ELSEWHERE)
    assert markers(play(state, "dice 1 3 4 6", "advance 7 7")) == {7: 8}
    play(state, "roll", "dice 1 3 4 6", "advance 7 7", "stop")
    assert pieces(state, 7) == {(0, "captain", ARRIVED), (0, "traitor", 10)}


def test_a_winner_that_advances_to_the_far_space_arrives_even_on_the_enemys_turn():
    state = stop_in_seven(("soldier", 1), ("general", 12))
    assert pieces(state, 7) == {(0, "soldier", DEAD), (1, "general", ARRIVED)}


def test_a_piece_that_stops_on_the_far_space_duels_before_it_arrives():
    state = stop_in_seven(("soldier", 12), ("sergeant", 1))
    assert pieces(state, 7) == {(0, "soldier", DEAD), (1, "sergeant", 2)}


def test_a_traitor_that_turns_on_its_new_owners_far_space_arrives_at_once():
    state = stop_in_seven(("soldier", 12), ("traitor", 1))
    assert pieces(state, 7) == {(0, "soldier", ARRIVED), (0, "traitor", ARRIVED)}


def test_a_piece_at_its_gate_is_off_the_board_and_does_not_duel():
    state = stop_in_seven(("soldier", 12), ("general", 0))
    assert pieces(state, 7) == {(0, "soldier", ARRIVED), (1, "general", 0)}


def test_an_arrived_piece_duels_no_more_and_stays_hidden():
    state = stop_in_seven(("soldier", 0), ("general", ARRIVED))
    assert pieces(state, 7) == {(0, "soldier", 1), (1, "general", ARRIVED)}
    assert state.view(0)["enemy"][5]["rank"] is None


def test_a_duel_reveals_its_two_pieces_and_no_others():
    state = play(set_up(), "first 0", "dice 1 1 1 1", "advance 2 2", "stop")
    view = play(state, "dice 1 1 1 1", "advance 2 2", "stop").view(0)
    assert [piece["rank"] for piece in view["enemy"]] == ["general"] + [None] * 10
    assert [piece["revealed"] for piece in view["mine"]] == [True] + [False] * 10
    hidden = {"general": 0, "captain": 2, "sergeant": 3, "soldier": 4, "traitor": 1}
    assert view["enemy_hidden"] == hidden


def test_a_turned_traitor_is_counted_as_revealed_in_the_army_that_it_left():
    state = stop_in_seven(("captain", 5), ("traitor", 8))
    assert [state.view(seat)["enemy_hidden"]["traitor"] for seat in (0, 1)] == [0, 1]
