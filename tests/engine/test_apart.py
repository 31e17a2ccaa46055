"""An added game's code runs in a process of its own, and its faults come back with their line."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from engine import apart, open_game
from engine.faults import GameFault
from engine.frames import lines_and_steps
from engine.game import BrokenGame
from engine.referee import Referee
from tests.support.examples import KINDS, example_path
from tests.support.faulty import race_with

LOOP = "the rules were still running here after 5 seconds"
# As in one long call of a library, where no handler of a signal can run.
DEAF = "import signal as s; s.pthread_sigmask(s.SIG_BLOCK, [s.SIGALRM]); time.sleep(99)"


@pytest.mark.parametrize("kind", KINDS)
def test_a_match_has_the_same_log_apart_as_in_place(kind):
    def log_of(game):
        rng = Random(1)
        return Referee(game, "s").play([lambda turn: rng.choice(turn.actions)] * game.seats)

    game = open_game(str(example_path(kind)))
    assert apart.guarded(game) is not game
    assert log_of(apart.guarded(game)) == log_of(game)


def test_a_built_in_game_runs_in_place():
    assert apart.guarded(open_game("vanguard")) is open_game("vanguard")


def test_each_kind_of_fault_is_stopped_in_any_thread_with_its_line_and_steps(tmp_path):
    causes = {
        "raise KeyError('rare')": "KeyError: 'rare'",
        "raise SystemExit": "SystemExit",
        "while True: time.sleep(0.01)": LOOP,
        DEAF: LOOP,
        "self.big = bytes(2**31)": "MemoryError",
        "__import__('ctypes').string_at(0)": "its process crashed",
    }
    games = [open_game(str(race_with(tmp_path, f"r{n}", play=bug))) for n, bug in enumerate(causes)]

    def fault_of(game):
        with pytest.raises(GameFault) as caught:
            Referee(apart.guarded(game), "s").play([lambda _: "jump"] * 2)
        return caught.value

    with ThreadPoolExecutor(len(games)) as threads:
        faults = [*threads.map(fault_of, games)]
    for game, fault, cause in zip(games, faults, causes.values(), strict=True):
        assert str(fault).startswith(
            f"The game {game.name} failed: {game.name}.py, line 15: {cause}"
        )
        assert (fault.game, fault.steps) == (game.name, ["jump"] * 3)
        assert fault.line == f"{game.name}.py, line 15"
        assert Referee(apart.guarded(game), "s").play([lambda _: "walk"] * 2)["result"]


def test_a_process_that_is_killed_is_the_games_fault_only_if_the_next_ends_too(tmp_path):
    def play(name, bug):
        game = open_game(str(race_with(tmp_path, name, play=f"import os; {bug}")))
        return Referee(apart.guarded(game), "s").play([lambda _: "jump"] * 2)

    mark = repr(str(tmp_path / "killed"))
    assert play("once", f"os.path.exists({mark}) or os.mkdir({mark}) or os.kill(os.getpid(), 9)")
    assert (tmp_path / "killed").exists()
    with pytest.raises(GameFault, match="its process crashed"):
        play("always", "os._exit(1)")


def test_words_that_fail_are_the_games_fault(tmp_path):
    game = open_game(str(race_with(tmp_path, "wordy", words="1 / 0")))
    log = Referee(game, "s").play([lambda _: "jump"] * 2)
    with pytest.raises(GameFault, match=r"wordy.py, line \d+: ZeroDivisionError"):
        apart.with_log(lines_and_steps, log)


def test_an_import_that_takes_all_the_memory_is_tried_elsewhere_first(tmp_path):
    (tmp_path / "big.py").write_text("\nTABLE = bytes(2**31)\n")
    with pytest.raises(BrokenGame, match=r"big.py, line 2: MemoryError"):
        apart.try_loading(str(tmp_path / "big.py"))


def test_a_game_that_asks_for_input_as_it_loads_is_told_how_to_play_by_hand(tmp_path):
    (tmp_path / "chatty.py").write_text("input('Your name? ')")
    with pytest.raises(BrokenGame, match=r"chatty.py, line 1: EOFError.*Remove input\(\)"):
        apart.try_loading(str(tmp_path / "chatty.py"))
