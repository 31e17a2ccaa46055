import pytest

from engine import GAMES, IllegalAction, load_game, replay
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


@pytest.mark.parametrize("name", GAMES)
def test_a_match_rebuilt_before_each_action_is_the_match_played_at_once(name):
    game, turns = load_game(name), []
    whole = Referee(game, "seed").play([lambda turn: turns.append(turn) or turn.actions[-1]] * 2)
    steps = []
    for turn in turns[:60]:
        referee = Referee.resume(game, "seed", steps)
        again = referee.turn()
        assert (referee.actor, again.events, again.view) == (turn.seat, turn.events, turn.view)
        referee.act(referee.actions()[-1])
        steps = referee.steps
    assert steps == whole["steps"][: len(steps)]
    assert referee.log()["result"] is None
    past = [(turn.events, turn.view, action) for turn, action in referee.past_turns(1)]
    assert past == [(t.events, t.view, t.actions[-1]) for t in turns[:60] if t.seat == 1]
    assert Referee.resume(game, "seed", whole["steps"]).log() == whole


def test_steps_that_the_seed_does_not_give_are_refused():
    steps = Referee(VANGUARD, "seed").play([first_action] * 2)["steps"]
    with pytest.raises(IllegalAction):
        Referee.resume(VANGUARD, "another", steps)


def test_an_illegal_action_leaves_a_waiting_match_as_it_was():
    referee = Referee.resume(VANGUARD, "seed")
    with pytest.raises(IllegalAction, match="The actions are: place 2 general"):
        referee.act("stop")
    assert (referee.actor, referee.steps) == (0, [])


@pytest.mark.parametrize("seat", [0, 1])
def test_either_seat_may_resign_whoever_is_to_act(seat):
    referee = Referee.resume(VANGUARD, "seed")
    referee.act("place 2 general")
    log = referee.resign(seat)
    verify(log)
    assert log["result"] == {"winner": 1 - seat, "reason": "resigned"}
    assert (referee.actor, referee.actions()) == (None, [])
    with pytest.raises(IllegalAction, match="over"):
        referee.resign(1 - seat)
