import sys
from random import Random

import pyspiel
import pytest

from engine import UnknownGame, checks, open_game, openspiel, registry
from engine.log import BadLog, verify
from engine.referee import Referee


def played(source):
    rng = Random(1)
    return Referee(open_game(source), "seed").play([lambda turn: rng.choice(turn.actions)] * 2)


@pytest.mark.parametrize("name", ["connect_four", "pig(winscore=20)"])
def test_it_passes_the_suite_for_every_game(name):
    trial = checks.Trial(open_game(f"openspiel:{name}"), matches=2)
    assert [flaw for _, flaw in checks.run(trial) if flaw] == []


@pytest.mark.parametrize("name", ["othello", "backgammon"])
def test_a_log_replays_in_openspiel_itself_to_the_same_winner(name):
    log, state = played(f"openspiel:{name}"), pyspiel.load_game(name).new_initial_state()
    for step in log["steps"]:
        assert state.current_player() == step["actor"]
        spelled = {state.action_to_string(action): action for action in state.legal_actions()}
        state.apply_action(spelled[step["action"]])
    assert state.returns()[log["result"]["winner"]] > 0
    assert log["openspiel"] == {"game": name, "version": pyspiel.__version__}


def test_a_log_verifies_with_no_setting_unless_it_has_parameters():
    plain, small = played("openspiel:tic_tac_toe@2"), played("openspiel:go(board_size=3)")
    verify(small)
    assert (plain["game"], plain["rules"], small["game"]) == ("tic-tac-toe", 2, "go-3")
    del registry._loaded["tic-tac-toe"], registry._loaded["go-3"]
    verify(plain)
    with pytest.raises(BadLog, match=r"'openspiel:go\(board_size=3\)'. If you trust it"):
        verify(small)


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("kuhn_poker", "it has secrets"),
        ("oshi_zumo", "do not act in turn"),
        ("catch", "it is for 1, not for two"),
        ("conect_four", "Did you mean connect_four"),
        ("go(size=9)", "Unknown parameter 'size'"),
    ],
)
def test_one_that_cannot_be_hosted_is_refused_with_the_reason_alone(name, why, capfd):
    with pytest.raises(UnknownGame, match=why):
        open_game(f"openspiel:{name}")
    assert capfd.readouterr().err == ""


def test_without_the_extra_one_line_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(UnknownGame, match=r"pip install '\.\[openspiel\]'"):
        openspiel.load.__wrapped__("openspiel:nim")
