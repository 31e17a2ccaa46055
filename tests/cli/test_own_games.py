"""`games`, `new-game` and `check-game`."""

from pathlib import Path

import pytest

from tests.support.examples import KINDS, example_path
from tests.support.games import CONNECT_FOUR, PIG, write


def test_a_new_game_passes_its_check_and_is_listed(escalera, sandbox, monkeypatch):
    assert (
        "escalera check-game mine/tug-of-war.py" in escalera("new-game", "tug-of-war", "mine").out
    )
    assert "there already" in escalera("new-game", "tug-of-war", "mine").failed_with(2)
    assert "small letters" in escalera("new-game", "Tug of war").failed_with(2)
    checked = escalera("check-game", "mine/tug-of-war.py", "--matches", 2)
    assert checked.status == 0, checked
    assert "plays a match in the sandbox" in checked.out

    monkeypatch.setenv("ESCALERA_GAMES", "mine/tug-of-war.py,gone.py")
    listed = escalera("games")
    assert listed.out.startswith("tug-of-war  rules 1  Roll a die")
    assert "gone.py" in listed.failed_with(1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_game_may_be_like_any_example(escalera, kind):
    assert escalera("new-game", "mine", "--like", kind).status == 0
    *rules, last = Path("mine.py").read_text().split("GAME = ")
    assert Path(example_path(kind)).read_text().startswith(*rules)
    assert 'name="mine"' in last


def test_bots_play_in_the_check_of_a_game_of_four(escalera, sandbox):
    checked = escalera("check-game", example_path("tron"), "--matches", 1)
    assert checked.out.endswith("in the sandbox.\nTron passed every check.\n"), checked


def test_a_rule_that_ends_its_process_is_named_by_its_line(escalera):
    crash = "__import__('ctypes').string_at(0)"
    write(Path("pig.py"), PIG.replace("self.at_stake += int(step.split()[1])", crash))
    assert "pig.py, line 48: its process crashed" in escalera("check-game", "pig.py").failed_with(1)


@pytest.mark.parametrize(
    ("command", "status"), [("compare pig.py random random --jobs 1", 1), ("check-game pig.py", 2)]
)
def test_a_game_that_is_edited_under_a_command_is_one_line(escalera, sandbox, command, status):
    write(Path("pig.py"), f"{PIG}\nwith open(__file__, 'a') as file: file.write('#')\n")
    assert "has changed since it was loaded" in escalera(*command.split()).failed_with(status)


def test_a_failed_check_names_the_line_and_the_steps_that_led_there(escalera):
    write(Path("pig.py"), PIG.replace("int(step.split()[1])", "step.split()[1]"))
    line = escalera("check-game", "pig.py").failed_with(1)
    assert "pig.py, line 48: TypeError" in line
    assert "'roll', 'die " in line
    write(Path("pig.py"), "import nothing_such")
    assert "line 1: ModuleNotFoundError" in escalera("check-game", "pig.py").failed_with(1)


def test_rules_that_depend_on_the_order_of_a_set_fail(escalera, sandbox):
    unordered = CONNECT_FOUR.replace('return [f"drop', 'return [*{f"drop')
    write(Path("four.py"), unordered.replace("column] is None]", "column] is None}]"))
    assert "from a set" in escalera("check-game", "four.py", "--matches", 1).failed_with(1)


def test_a_bot_can_sample_an_openspiel_state_in_the_sandbox(escalera, sandbox):
    checked = escalera("check-game", "openspiel:tic_tac_toe", "--matches", 1)
    assert "ok    The starter plays a match in the sandbox." in checked.out
