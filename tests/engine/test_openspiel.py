"""A sample of each shape. openspiel_sweep.py has every game."""

import sys

import pyspiel
import pytest

from bots.uploads import read_upload
from engine import CHANCE, UnknownGame, open_game, openspiel, registry, replay
from engine.frames import frames
from engine.log import BadLog, verify
from engine.referee import Referee
from tests.engine.playing import first_flaw
from tests.support import spiel
from tests.support.spiel import played


@pytest.mark.parametrize(
    "name",
    ["tic_tac_toe", "pig(winscore=10)", "kuhn_poker", "goofspiel(num_cards=4,players=3)", "catch"],
)
def test_it_passes_the_suite_for_every_game(name):
    assert first_flaw(open_game(f"openspiel:{name}"), matches=2) is None


@pytest.mark.parametrize(
    ("name", "seats", "ranked_by", "worst"),
    [
        ("backgammon", 2, "place", None),
        ("leduc_poker", 2, "score", -13),
        ("hanabi", 2, "score", 0),
        ("hearts", 4, "score", 0),
        ("skat", 3, "score", -1),
        ("goofspiel", 2, "place", None),
        ("pig(players=3,winscore=10)", 3, "place", None),
        ("2048", 1, "score", 0),
    ],
)
def test_a_log_replays_in_openspiel_itself_to_the_same_returns(name, seats, ranked_by, worst):
    game = open_game(f"openspiel:{name}")
    assert (game.seats, game.ranked_by, game.worst_score) == (seats, ranked_by, worst)
    assert played(name)["openspiel"] == {"game": name, "version": pyspiel.__version__}
    spiel.check_returns(name)


@pytest.mark.parametrize("name", ["othello", "backgammon", "chess"])
def test_a_game_of_release_1_1_gives_the_same_log(name):
    assert spiel.digest(played(name)) == spiel.LOGS_OF_1_1[name]


@pytest.mark.parametrize("name", ["leduc_poker", "phantom_ttt", "first_sealed_auction"])
def test_no_seat_sees_more_than_openspiel_tells_it(name):
    spiel.check_secrets(name)


def test_a_poker_player_is_told_the_bets_and_not_the_deal():
    referee = Referee.resume(open_game("openspiel:kuhn_poker"), "seed")
    referee.act("Bet")
    turn = referee.turn()
    assert turn.events == [(CHANCE, "?"), (CHANCE, "?"), (0, "Bet")]
    with pytest.raises(ValueError, match="No state can be sampled"):
        turn.sample_state()


def test_the_other_seats_failed_tries_leave_no_event_and_no_frame():
    referee = Referee.resume(open_game("openspiel:phantom_ttt"), "seed", opening=False)
    for action in ("x(0,0)", "o(0,0)", "o(1,1)"):
        referee.act(action)
    assert referee.turn().events == [(0, "x(0,0)"), (1, "?")]
    referee.act("x(2,2)")
    log = referee.resign(1)
    told = [*frames(log, 0)]
    assert [frame.step for frame in told] == [None, "x(0,0)", "?", "x(2,2)", None]
    assert all([*frames(log, 0, start=start)] == told[start:] for start in range(7))


def test_a_move_at_once_is_hidden_until_the_round_is_whole():
    referee = Referee.resume(open_game("openspiel:goofspiel"), "seed")
    before = referee.turn(1)
    referee.act(referee.actions(0)[3], 0)
    assert (referee.turn(1).view, referee.turn(1).events) == (before.view, before.events)
    sampled = before.sample_state()
    assert (sampled.actor, sampled.actions()) == (1, before.actions)


def test_a_log_verifies_with_no_setting_unless_it_has_parameters():
    plain, small = played("tic_tac_toe@2"), played("go(board_size=3)")
    verify(small)
    assert (plain["game"], plain["rules"], small["game"]) == ("tic-tac-toe", 2, "go-3")
    del registry._loaded["tic-tac-toe"], registry._loaded["go-3"]
    verify(plain)
    with pytest.raises(BadLog, match=r"'openspiel:go\(board_size=3\)'. If you trust it"):
        verify(small)


def test_two_games_of_one_name_are_told_how_to_get_their_own(monkeypatch):
    low, narrow = "openspiel:connect_four(rows=5)", "openspiel:connect_four(columns=5)"
    monkeypatch.setenv("ESCALERA_GAMES", f"{low},{narrow}")
    assert f"write '{narrow} as another-name'" in registry.game_problems()[0]
    monkeypatch.setenv("ESCALERA_GAMES", f"{low},{narrow} as narrow")
    assert registry.offered_names() == ("connect-four-5", "narrow")
    verify(played("connect_four(columns=5) as narrow"))


def test_a_game_whose_clones_crash_can_still_be_copied():
    *_, (state, step) = replay(played("morpion_solitaire"))
    state.copy().apply(step)
    assert step in state.actions()


def test_the_whole_table_is_shown_as_openspiel_prints_it():
    log = played("kuhn_poker")
    *_, end = spiel.in_openspiel("kuhn_poker", log["steps"])
    assert [*frames(log, start=3)][-1].board.text.startswith(f"{end}\n")


def test_chess_960_has_chance():
    assert open_game("openspiel:chess(chess960=true)").has_chance
    assert played("chess(chess960=true)")["steps"][0]["actor"] == CHANCE


@pytest.mark.parametrize("name", ["chess", "antichess", "crazyhouse"])
def test_chess_says_who_has_which_colour(name):
    referee = Referee.resume(open_game(f"openspiel:{name}"), "seed", opening=False)
    referee.act("e4")
    assert [*frames(referee.log())][1].telling.words == "{1}, with White: e4."


def test_backgammons_plays_with_one_label_come_to_the_same():
    game, shared = open_game("openspiel:backgammon"), 0
    for state, _ in [*replay(played("backgammon"))][:40]:
        positions = {}
        for action in state.actions():
            after, label = state.copy(), game.preview(state.view(0), action)["label"]
            after.apply(action)
            shared += label in positions
            assert " - " not in label
            assert positions.setdefault(label, str(after)) == str(after)
    assert shared


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("tarok", "rolls its own dice"),
        ("mfg_garnet", "mean-field"),
        ("crossword", "does not list its legal actions"),
        ("kuhn_poker(players=9)", "9 seats, and the most is 8"),
        ("backgammon(hyper_backgammon=true)", "every match of it as a draw"),
        ("python_tic_tac_toe", "written in Python"),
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


MCTS = b"""
import numpy, pyspiel
from open_spiel.python.algorithms import mcts

GAME = pyspiel.load_game("tic_tac_toe")
BOT = mcts.MCTSBot(GAME, 1.4, 10, mcts.RandomRolloutEvaluator(1, numpy.random.RandomState(1)))

def act(turn):
    state = GAME.new_initial_state()
    for number in turn.view["history"]:
        state.apply_action(number)
    return state.action_to_string(BOT.step(state))
"""


def test_a_bot_may_import_openspiel_in_its_games(arena):
    bot = read_upload("bot.py", MCTS)
    played = arena.play(open_game("openspiel:tic_tac_toe"), [bot, bot], "seed")
    assert [report.error for report in played.reports] == ["", ""]
