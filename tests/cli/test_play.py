import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from engine.log import verify
from tests.support.site import ESCALERA

pytestmark = pytest.mark.usefixtures("sandbox")

FAILS_LATE = """\
def act(turn):
    if turn.view["phase"] == "advance":
        print("rolled \\x1b[2J", turn.view["dice"])
        return 1 / 0
    return turn.actions[0]
"""


def saved(name):
    return json.loads(Path(name).read_text())


def actions(name):
    return [step["action"] for step in saved(name)["steps"]]


def test_a_match_is_told_saved_and_repeated_by_the_command_that_it_prints(escalera):
    escalera("new", "nine-nations", "my bot.py")
    done = escalera("play", "nine-nations", "my bot.py", "random", "--clock", "7+1", "--log", "a")
    assert (done.status, done.err) == (0, "")
    assert "my bot plays random at Nine Nations" in done.out
    verify(saved("a"))
    assert [player["name"] for player in saved("a")["players"]] == ["my bot", "random"]

    Path("b").write_text('{"steps": []}')
    escalera(*shlex.split(done.out.partition("again: escalera ")[2]), "--log", "b")
    assert actions("b") == actions("a")
    assert saved("b")["clock"] == {"load": 5, "bank": 7, "increment": 1}


def test_a_forfeit_is_a_result_that_shows_the_prints_and_the_traceback(escalera, monkeypatch):
    monkeypatch.setenv("ESCALERA_CLOCK", "3+0.5")
    Path("mine.py").write_text(FAILS_LATE)
    done = escalera("play", "vanguard", "random", "mine.py", "--log", "a")
    step = len(actions("a")) + 1
    assert done.status == 0
    assert f"mine, step {step} | rolled \\x1b[2J [" in done.out
    assert f"mine failed at step {step}" in done.out
    assert 'File "mine.py", line 4' in done.out
    assert "Result: random wins (crash)" in done.out
    assert saved("a")["clock"]["bank"] == 3


def test_a_print_stands_under_the_turn_that_it_was_made_in(escalera):
    Path("bot.py").write_text(
        "def act(t):\n print(t.view['phase'], t.view['turn'])\n return t.actions[-1]"
    )
    lines = escalera("play", "vanguard", "bot.py", "random").out.splitlines()
    heading, checked = "", 0
    for line in lines:
        if not line.startswith(" "):
            heading = line
        elif "| advance" in line or "| decide" in line:
            assert heading.startswith(f"Turn {int(line.split()[-1]) + 1}:")
            checked += 1
    assert checked > 5


def test_it_says_which_file_plays_and_tells_two_of_one_name_apart(escalera):
    escalera("new", "nine-nations", "old")
    escalera("new", "nine-nations", "new")
    out = escalera("play", "nine-nations", "old/bot.py", "new/bot.py").out
    assert out.startswith("old/bot.py: bot.py plays.\nnew/bot.py: bot.py plays.\n")
    assert "old/bot.py plays new/bot.py at Nine Nations" in out


@pytest.mark.parametrize("content", ["act = print", '{"a": 1}', '{"steps": [], "sequence": 1}'])
@pytest.mark.parametrize("command", ["play --log", "compare --logs"])
def test_a_log_replaces_no_file_but_that_of_an_earlier_run(escalera, command, content):
    Path("mine").write_text(content)
    name, option = command.split()
    done = escalera(name, "vanguard", "random", "random", option, "mine")
    assert "would replace" in done.failed_with(2)
    assert Path("mine").read_text() == content


def test_a_debugger_stops_in_the_authors_own_file_and_the_match_is_the_same(escalera):
    source = "import random\ndef act(turn):\n    {}\n    return random.choice(turn.actions)\n"
    Path("mine.py").write_text(source.format("pass"))
    match = ["play", "vanguard", "random", "mine.py", "--seed", "s"]
    escalera(*match, "--log", "a")

    Path("mine.py").write_text(
        source.format("if turn.actions[0] == 'place 2 general': breakpoint()")
    )
    command = [ESCALERA, *match, "--log", "b", "--debug"]
    done = subprocess.run(command, input="p turn.seat + 41\nc\n", text=True, capture_output=True)
    assert f"{Path('mine.py').resolve()}(" in done.stdout
    assert "(Pdb) 42" in done.stdout
    assert actions("b") == actions("a")


def test_where_there_is_no_sandbox_bots_run_unconfined_and_it_says_so():
    Path("bot.py").write_text(
        f"open({str(Path('trace').resolve())!r}, 'w').close()\nact = lambda turn: turn.actions[0]"
    )
    match = ["play", "nine-nations", "bot.py", "random"]
    script = """
import sys, types, ladder.cli.local.conditions
ladder.cli.local.conditions.sys = types.SimpleNamespace(platform="darwin")
sys.exit(ladder.cli.main())
"""
    subprocess.run([ESCALERA, *match], check=True, capture_output=True)
    assert not Path("trace").exists()
    done = subprocess.run([sys.executable, "-c", script, *match], text=True, capture_output=True)
    assert "unconfined, since the sandbox needs Linux" in done.stderr
    assert "Result:" in done.stdout
    assert Path("trace").exists()
