import json
import re
import zlib
from pathlib import Path

import pytest

from tests.support.examples import example_path

TELLS = """import json, zlib
seen = []
def act(turn):
    seen.append(1)
    print([len(seen), zlib.crc32(json.dumps([turn.actions, turn.events, turn.view]).encode())])
    return turn.actions[0]
"""


def played(escalera, game, source=TELLS):
    """What the bot in seat 0 printed at each of its turns."""
    Path("bot.py").write_text(source)
    told = escalera("play", game, "bot.py", "random", "--seed", "a", "--log", "log.json").out
    return [json.loads(line) for line in re.findall(r"bot, step \d+ \| (.*)", told)]


@pytest.mark.parametrize(("game", "step"), [("nine-nations", 40), ("dilemma", 3)])
def test_the_turn_is_the_one_that_the_bot_was_handed(escalera, sandbox, monkeypatch, game, step):
    monkeypatch.setenv("ESCALERA_GAMES", f"nine-nations,{example_path('dilemma')}")
    prints = played(escalera, game)
    Path("bot.py").write_text(TELLS.replace("[0]", "[-1]"))
    done = escalera("ask", "log.json", "bot.py", "--step", step, "--seat", 0, "--json")
    told = json.loads(done.out)
    seen = [told["turn"][name] for name in ("actions", "events", "view")]
    count, digest = json.loads(told["printed"])
    assert prints[count - 1] == [count, digest] == [count, zlib.crc32(json.dumps(seen).encode())]
    assert (told["played"], told["answer"]) == (seen[0][0], seen[0][-1])
    if game == "dilemma":
        assert (told["step"], count) == (3, 3)
        assert "--seat" in escalera("ask", "log.json", "--step", 3).failed_with(2)


def test_the_turn_on_which_a_bot_failed_can_be_read_and_tried_again(escalera, sandbox):
    played(escalera, "vanguard", TELLS.replace("[0]", "[0 if len(seen) < 3 else 99]"))
    shown = escalera("ask", "log.json", "--step", 3).out
    assert "turn.actions = ['place 4 " in shown
    assert shown.endswith("It failed on this turn.\n")
    still = escalera("ask", "log.json", "bot.py", "--step", 3)
    assert "fails at this step" in still.failed_with(1)
    assert "bot.py, line 6" in still.out
    Path("bot.py").write_text(TELLS)
    assert "would now play “place 4 " in escalera("ask", "log.json", "bot.py", "--step", 3).out

    for options, cause in [
        (["--step", 4], "has 2 steps"),
        (["--step", 1, "--seat", 2], "from 0 to 1"),
        (["--step", 1, "--seat", 1], "Seat 1 made no decision"),
        (["--step", 1, "--match", 2], "no match 2"),
    ]:
        assert cause in escalera("ask", "log.json", *options).failed_with(2)


def test_a_log_needs_no_clock_but_does_need_its_seed(escalera, sandbox):
    played(escalera, "vanguard", TELLS.replace("[0]", "[0 if len(seen) < 3 else 99]"))
    log = json.loads(Path("log.json").read_text())
    steps = [step | {"ms": "soon"} for step in log["steps"]]
    Path("odd.json").write_text(json.dumps(log | {"clock": None, "steps": steps}))
    told = json.loads(escalera("ask", "odd.json", "--step", 2, "--json").out)
    assert (told["step"], told["turn"]["time_left"]) == (2, None)
    Path("odd.json").write_text(json.dumps(log | {"seed": None}))
    assert "no seed" in escalera("ask", "odd.json", "--step", 2).failed_with(2)
