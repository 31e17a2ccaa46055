import pytest

from engine import GAMES, load_game, replay
from engine.log import verify
from engine.referee import Forfeit, Referee

VANGUARD = load_game("vanguard")


def first_action(turn):
    return turn.actions[0]


@pytest.mark.parametrize("name", GAMES)
def test_a_seat_is_shown_its_actions_its_view_and_each_step_once(name):
    turns = []
    players = [first_action, lambda turn: turns.append(turn) or turn.actions[-1]]
    log = Referee(load_game(name), "seed").play(players)
    verify(log)
    expected, events = [], []
    for state, step in replay(log):
        if state.actor == 1:
            expected.append((name, 1, state.actions(), state.view(1), events))
            events = []
        events.append((state.actor, state.seen_by(1, step)))
    assert [(t.game, t.seat, t.actions, t.view, t.events) for t in turns] == expected
    assert turns[-1].sample_state().view(1) == turns[-1].view


def test_adding_to_the_actions_makes_nothing_legal():
    def cheat(turn):
        turn.actions.append("win")
        return "win"

    log = Referee(VANGUARD, "seed").play([first_action, cheat])
    verify(log)
    assert log["result"] == {
        "winner": 0,
        "reason": "illegal",
        "detail": "The bot in seat 1 did not answer with a legal action.",
    }


def test_a_forfeit_loses_and_its_error_stays_out_of_the_log():
    def fail(turn):
        raise Forfeit("memory", "my private code")

    log = Referee(VANGUARD, "seed").play([fail, first_action])
    assert (log["result"]["winner"], log["result"]["reason"]) == (1, "memory")
    assert "private" not in str(log)


def test_any_other_error_is_no_result():
    with pytest.raises(ZeroDivisionError):
        Referee(VANGUARD, "seed").play([lambda turn: 1 / 0] * 2)
