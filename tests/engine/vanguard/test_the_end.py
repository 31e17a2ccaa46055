import pytest

from engine import Result
from tests.engine.playing import play
from tests.engine.vanguard.positions import ARRIVED, DEAD, position

LAST_STEP = ("dice 1 1 1 1", "advance 2", "stop")


def finish(first, second):
    """These ranks have arrived, and then a soldier of seat 0's, against one of seat 1's."""
    first, second = ({c: (r, ARRIVED) for c, r in enumerate(a.split(), 3)} for a in (first, second))
    second |= {2: ("soldier", ARRIVED), 12: ("general", 1)}
    return play(position(first | {2: ("soldier", 2)}, second, others=DEAD), *LAST_STEP)


@pytest.mark.parametrize(
    ("first", "second", "winner", "reason"),
    [
        ("general", "captain captain sergeant", 0, "general"),
        ("captain", "sergeant sergeant", 1, "points"),
        ("sergeant traitor", "sergeant", 1, "points"),
        ("captain", "sergeant soldier", 0, "officers"),
        ("captain captain", "sergeant sergeant sergeant", 1, "pieces"),
        ("soldier traitor", "", 0, "pieces"),
        ("captain", "captain", None, "tie"),
    ],
)
def test_the_first_line_on_which_the_arrived_pieces_differ_decides(first, second, winner, reason):
    assert finish(first, second).result == Result(winner, reason)


def test_points_decide_when_both_generals_arrived():
    first = {2: ("general", 2), 3: ("captain", ARRIVED)}
    state = position(first, {2: ("general", ARRIVED), 12: ("captain", 1)}, others=DEAD)
    assert play(state, *LAST_STEP).result == Result(0, "points")


def test_a_turned_traitor_keeps_the_match_going_and_scores_a_point_for_its_new_owner():
    second = {2: ("traitor", 2), 3: ("soldier", ARRIVED), 12: ("soldier", 0)}
    state = position({2: ("soldier", 0)}, second, others=DEAD)
    play(state, "dice 1 1 1 1", "advance 2 2", "stop", "dice 1 1 1 1")
    assert state.result is None
    assert play(state, *LAST_STEP).result == Result(0, "points")


def test_the_match_ends_when_the_mover_kills_the_enemys_last_marching_piece():
    state = position({2: ("sergeant", 0), 3: ("soldier", 0)}, {2: ("soldier", 2)}, others=DEAD)
    assert play(state, "dice 1 1 1 1", "advance 2 2", "stop").result == Result(0, "points")


def test_the_match_is_judged_after_300_turns():
    state = position({3: ("captain", ARRIVED)}, turn=298)
    assert play(state, "dice 2 2 2 2", "advance 4 4", "stop").result is None
    play(state, "dice 2 2 2 2", "advance 4 4", "stop")
    assert state.result == Result(0, "points", "The match ended at the limit of 300 turns.")


def test_the_match_is_judged_after_100_busts_in_a_row():
    state = position({2: ("captain", 0)}, {2: ("soldier", 0)}, others=DEAD)
    assert play(state, *["dice 6 6 6 6"] * 99).result is None
    play(state, "dice 6 6 6 6")
    assert state.result == Result(None, "tie", "The match ended after 100 busts in a row.")


def test_every_rank_shows_at_the_end_while_revealed_still_tells_only_of_duels():
    view = finish("captain", "sergeant").view(0)
    assert (view["phase"], view["mover"], view["turn"]) == ("over", 0, 1)
    assert (view["enemy"][-1]["rank"], view["enemy"][-1]["revealed"]) == ("general", False)
    assert view["enemy_hidden"]["general"] == 1
