"""Games from a file, and the registry that finds them."""

import hashlib
import hmac
import json
import sys
from random import Random

import pytest

import engine
from engine import UnknownGame, checks, load_game, open_game
from engine.fingerprint import fingerprint
from engine.frames import frames, story_of
from engine.log import BadLog, course, verify
from engine.referee import Referee, chosen_action
from engine.registry import find_game, game_problems, title_of
from tests.engine.playing import first_flaw, narrate
from tests.support.games import CONNECT_FOUR, DRESSED_PIG, PIG, write


@pytest.fixture
def game_of(tmp_path):
    return lambda source: open_game(write(tmp_path / "game.py", source))


def played(game, seed="seed", **options):
    return Referee(game, seed, **options).play([lambda turn: turn.actions[-1]] * 2)


def test_the_guides_connect_four_passes_every_check_and_knows_a_line(game_of):
    game = game_of(CONNECT_FOUR)
    assert first_flaw(game, matches=2) is None
    assert (game.has_chance, game.has_secrets, game.opening) == (False, False, 4)
    state = game.new_state()
    for column in "1212121":
        state.apply(f"drop {column}")
    assert state.result.winner == 0
    assert str(state).splitlines()[-1] == "x o . . . . ."
    assert game.preview(game.new_state().view(0), "drop 3") == {"cell": [5, 2]}


NEW_NAMES = """
    seats = 5
    def scores(self): ...
    def accepts(self): ...
    def __init__(self):
        self.ranked_by, self.worst_score = "score", []
"""


@pytest.mark.parametrize(
    ("source", "digest"),
    [
        (PIG, "5aa2529ef230c801"),
        (CONNECT_FOUR, "f6026a58f5c86b59"),
        (CONNECT_FOUR.replace("\n    def __init__(self):\n", NEW_NAMES), "f6026a58f5c86b59"),
    ],
    ids=["pig", "four", "four with names that the engine uses too"],
)
def test_a_game_written_for_release_1_1_has_the_logs_that_it_had_there(game_of, source, digest):
    game, rng = game_of(source), Random(0)
    players = [lambda turn: rng.choice(turn.actions)] * 2
    logs = [Referee(game, seed).play(players) for seed in "abc"]
    logs.append(Referee(game, "d").play([players[0], lambda turn: "no"]))
    text = json.dumps([log | {"game": ""} for log in logs])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest


def test_a_game_that_never_calls_end_is_drawn_at_its_limit_and_fails_the_check(game_of):
    game = game_of(PIG.replace("GOAL = 50", "GOAL = 10**9"))
    assert played(game)["result"]["reason"] == "limit"
    assert "Call self.end" in first_flaw(game, matches=2)


def test_a_leaked_secret_is_found():
    class Leaky(type(load_game("vanguard").new_state())):
        def view(self, seat):
            return {**super().view(seat), "peek": str(self.board.lanes)}

    game = engine.Game(**vars(load_game("vanguard")) | {"new_state": Leaky})
    flaw = checks.flaw_of(checks.secrets.secrets_are_kept, checks.Trial(game, matches=1)).words
    assert flaw.startswith("Seat 1 is told ")
    assert "from view['peek']. Hide that" in flaw
    assert flaw.endswith("This is at the start.")


def test_weighted_chance_follows_the_recipe_in_the_manual(game_of):
    weights = 'return {"die 1": 1, "die 2": 0, "die 6": 3}'
    game = game_of(PIG.replace('return [f"die {face}" for face in range(1, 7)]', weights))
    state = game.new_state()
    state.apply("roll")
    assert state.chances() == {"die 1": 0.25, "die 6": 0.75}
    assert [state.outcome(number) for number in range(5)] == ["die 1", *["die 6"] * 3, "die 1"]


def test_without_chance_the_seed_chooses_an_opening_which_verify_checks(game_of):
    game = game_of(CONNECT_FOUR)
    assert len({course(played(game, str(seed))) for seed in range(20)}) == 20
    assert course(played(game)) == course(played(game))
    log = played(game)
    verify(log)
    number = int(hmac.new(b"seed", b"opening 0", "sha256").hexdigest(), 16)
    assert (log["opening"], log["steps"][0]["action"]) == (4, f"drop {number % 7 + 1}")
    assert narrate(log)[0].startswith("Opening: Seat 0 plays Seat 1 at Connect Four. Seat 0: drop")
    with pytest.raises(BadLog, match="but the seed gives"):
        verify(log | {"seed": "another"})
    by_hand = played(game, opening=False)
    verify(by_hand)
    assert "opening" not in by_hand
    assert by_hand["steps"][0]["action"] == "drop 7"


@pytest.mark.parametrize("source", [PIG, CONNECT_FOUR])
def test_frames_from_part_way_are_those_of_the_whole_replay(game_of, source):
    log = played(game_of(source))
    assert [*frames(log, 1, start=7)] == [*frames(log, 1)][7:]


def test_a_roll_is_told_in_the_turn_of_the_seat_that_plays_it(game_of):
    def turns(source):
        told = [*frames(played(game_of(source)))][1:5]
        return [(frame.chapter, frame.movers, frame.step.split()[0]) for frame in told]

    assert turns(PIG)[:2] == [("Turn 1", [0], "roll"), ("Turn 1", [0], "die")]
    rolls_first = PIG.replace("self.actor = 0 ", "self.actor = CHANCE ")
    rolls_first = rolls_first.replace('step == "die 1"', "False")
    rolls_first = rolls_first.replace(
        "self.actor = self.roller =", "self.actor = CHANCE; self.roller ="
    )
    assert turns(rolls_first) == [
        *(("Turn 1", [0], "die"), ("Turn 1", [0], "hold")),
        *(("Turn 2", [1], "die"), ("Turn 2", [1], "hold")),
    ]


def test_a_grid_is_shown_with_its_labels_and_the_rest_of_the_view(game_of):
    more = "self.column_labels, self.best_run = '1234567', [0, 0]\n        self.grid ="
    log = played(game_of(CONNECT_FOUR.replace("self.grid =", more)))
    drawn = story_of(log).drawn(next(frames(log)).board)
    assert (drawn["labels"], drawn["caption"]) == ([[], [*"1234567"]], "best run: [0, 0]")


def test_capitals_pass_unless_they_tell_two_actions_apart():
    assert chosen_action(" nc3 ", ["Nc3", "a4"]) == "Nc3"
    assert chosen_action("Bxc3 ", ["bxc3", "Bxc3"]) == "Bxc3"
    assert chosen_action("BXC3", ["bxc3", "Bxc3"]) is None


def test_a_fingerprint_changes_with_the_rules_and_not_with_the_words(game_of):
    before = fingerprint(game_of(PIG))
    assert fingerprint(game_of(PIG.replace("as often as you dare", "again"))) == before
    assert fingerprint(game_of(PIG.replace("GOAL = 50", "GOAL = 51"))) != before
    assert fingerprint(game_of(PIG.replace("range(1, 7)", "range(1, 8)"))) != before


def test_earlier_rules_keep_old_logs_true(game_of):
    log = played(game_of(PIG))
    second = PIG.replace("rules=1", "rules=2")
    game_of(second)
    with pytest.raises(BadLog, match="no version 1 of the rules of pig"):
        verify(log)
    game_of(f'{second}\nEARLIER_RULES = [simple_game(Rules, name="pig")]')
    verify(log)
    assert load_game("pig").rules == 2


def test_the_setting_lists_games_in_order_and_a_broken_one_costs_a_line(tmp_path, monkeypatch):
    sources = {
        "pig.py": PIG,
        "typo.py": "def f(:",
        "raises.py": "\n1 / 0",
        "quits.py": "raise SystemExit",
        "empty.py": "",
        "twin.py": PIG,
        "taken.py": PIG.replace('"pig"', '"vanguard"'),
        "bare.py": DRESSED_PIG["__init__.py"].replace('"pig"', '"bare"'),
    }
    paths = [write(tmp_path / name, source) for name, source in sources.items()]
    monkeypatch.setenv("ESCALERA_GAMES", ", ".join([*paths, "gone.py", "gone", "nine-nations"]))
    assert engine.GAMES == ("pig", "nine-nations")
    expected = ["typo.py, line 1: SyntaxError", "raises.py, line 2: ZeroDivisionError"]
    expected += ["SystemExit", "must set GAME", "pig is taken", "vanguard is taken"]
    expected += ["lacks its file", "no such file", "not installed"]
    for words, problem in zip(expected, game_problems(), strict=True):
        assert words in problem
        assert "\n" not in problem
    assert load_game("vanguard").title == "Vanguard"  # not offered, but its logs still verify
    assert (find_game("gone"), title_of("gone")) == (None, "gone")


def test_a_name_from_a_log_never_runs_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trap = "open('ran', 'w')"
    log = played(load_game("vanguard"))
    for name in (
        write(tmp_path / "trap.py", trap),
        write(tmp_path / "trap", {"__init__.py": trap}),
    ):
        for spelled in (name, name.rpartition("/")[2]):
            with pytest.raises(BadLog, match="name that in ESCALERA_GAMES"):
                verify(log | {"game": spelled})
    assert not (tmp_path / "ran").exists()


def test_a_game_may_share_its_files_name_with_a_library_but_not_its_folders(tmp_path):
    open_game(write(tmp_path / "random.py", PIG))
    assert sys.modules["random"].Random is Random
    with pytest.raises(UnknownGame, match="already has a module called random"):
        open_game(write(tmp_path / "random", DRESSED_PIG))
