import json
import re
import signal
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from bots.named import bot_at
from engine import open_game
from ladder.cli.local.journal import game_digest
from ladder.cli.local.ranges import read_ranges
from tests.support.games import PIG, write
from tests.support.processes import wait_for
from tests.support.site import ESCALERA

pytestmark = pytest.mark.usefixtures("sandbox")


def test_a_league_puts_its_bots_in_order_and_pins_the_scale(escalera, pig):
    Path("broken.py").write_text("def act(turn): pass")
    bots = ["random", "broken.py", "bot.py@HOLD=18"]
    done = escalera("league", pig, *bots, "--matches", 60, "--seed", "s", "--json", "--jobs", 1)
    best, random, broken = rows = json.loads(done.out)
    assert [row["name"] for row in rows] == ["bot.py@HOLD=18", "random", "broken.py"]
    assert best["elo_low"] < best["elo"] < best["elo_high"]
    assert random["elo"] == 1500
    assert sum(row["matches"] for row in rows) == 2 * 60
    assert broken["forfeits"] == {"illegal": broken["matches"]}
    assert broken["matches"] < best["matches"]


def test_a_league_tells_one_bot_from_itself_and_says_what_is_in_doubt(escalera, pig):
    out = escalera("league", pig, "bot.py", "bot.py", "--matches", 4, "--jobs", 1).out
    assert "Too close to order: bot.py and bot.py (2)." in out


def test_tune_mends_a_spoiled_constant_and_proves_it_on_fresh_matches(escalera, pig):
    command = ["tune", pig, "bot.py@HOLD=2", "bot.py", "--vary", "HOLD=2:30", "--seed", "s"]
    result = json.loads(escalera(*command, "--matches", 96, "--json", "--jobs", 1).out)
    assert result["best"]["HOLD"] in range(10, 31)
    assert result["bot"] == f"bot.py@HOLD={result['best']['HOLD']}"
    assert 0 < result["elo_low"] < result["elo"] < result["elo_high"]
    assert (result["matches"], result["wins"] + result["losses"]) == (96, 24)
    scores = {row["value"]: row["score"] for row in result["table"]["HOLD"]}
    assert max(scores[2], scores[30]) <= scores[result["best"]["HOLD"]]
    assert not list(Path("cache").rglob("*.jsonl"))


def test_tune_says_when_nothing_is_better_and_never_plays_the_bot_against_itself(escalera, pig):
    Path("bot.py").write_text(
        "STYLE = 'sound'\nact = lambda t: {'sound': t.actions[-1]}.get(STYLE)"
    )
    command = ["tune", pig, "bot.py", "bot.py", "--vary", "STYLE=sound,broken", "--jobs", 1]
    out = escalera(*command, "--matches", 6).out
    assert re.search(r"now +sound .* 0 +[.-]*o-*\nnew +broken .* 2 +-*o", out)
    assert "bot.py forfeited 6 times" in out
    assert "no gain was shown. Nothing beat the values that you have" in out


def test_tune_finds_nothing_in_a_constant_that_does_nothing(escalera, pig):
    command = ["tune", pig, "bot.py", "random", "--vary", "IDLE=0:1", "--matches", 6]
    result = json.loads(escalera(*command, "--json", "--jobs", 1).out)
    assert (result["best"], result["better"], result["elo"]) == ({"IDLE": 0.5}, False, 0)
    assert result["challenger"] != result["best"]


@pytest.mark.parametrize(
    ("vary", "texts"),
    [
        ("N=0:100", list(map(str, range(101)))),
        ("N=5, 1,2", ["5", "1", "2"]),
        ("ON=true,false,N=1:2", ["true", "false"]),
        ("WORD='a:b','c,d'", ["'a:b'", "'c,d'"]),
        ("PAIR=(1, 2),(2, 1)", ["(1, 2)", "(2, 1)"]),
    ],
)
def test_a_range_of_whole_numbers_has_them_all_and_a_list_has_any_values(vary, texts):
    assert ranges(vary)[0].texts == texts


def test_a_range_has_its_ends_and_the_present_value_and_is_finest_near_the_ends():
    values = ranges("X=0:1")[0].values
    assert (values[0], values[-1], 0.123456 in values) == (0, 1, True)
    assert max(high - low for low, high in pairwise(values)) < 0.012
    assert values[1] < 0.001


def ranges(vary):
    Path("some.py").write_text("N, X, ON, WORD, PAIR = 1, 0.123456, True, 'a', (1, 2)\nact = id")
    return read_ranges(bot_at("some.py"), [vary])


def test_a_stopped_search_goes_on_to_the_same_end(escalera, pig):
    command = ["tune", pig, "bot.py", "random", "--vary", "HOLD=2:30", "--json", "--matches"]

    def journal():
        return "".join(path.read_text() for path in Path("cache").rglob("*.jsonl"))

    # It is too long to end by itself, and fewer matches only cut the same search short.
    endless = [ESCALERA, *command, "100000", "--jobs", "1"]
    with subprocess.Popen(endless, stdout=subprocess.PIPE) as process:
        try:
            wait_for(lambda: journal().count("\n") >= 4, "four matches")
        finally:
            process.send_signal(signal.SIGINT)
        stopped = json.loads(process.stdout.read())
    assert (process.returncode, stopped["elo"], stopped["better"]) == (130, None, False)
    [path] = Path("cache").rglob("*.jsonl")
    path.write_text(journal() + '\n["torn')

    rules = Path(pig).read_text()
    Path(pig).write_text(f"{rules}# edited\n")
    assert "Going on from" not in escalera(*command, 6, "--jobs", 1).err
    Path(pig).write_text(rules)

    resumed = escalera(*command, 8, "--jobs", 1)
    assert "Going on from" in resumed.err
    unbroken = escalera(*command, 8, "--jobs", 1, "--seed", stopped["seed"])
    assert (unbroken.out, unbroken.err) == (resumed.out, "")


def test_any_file_in_a_games_folder_counts_but_not_what_tools_leave_there(tmp_path):
    folder = tmp_path / "tuned_pig"
    game = open_game(write(folder, {"__init__.py": PIG, "boards": {"small.json": "[1]"}}))
    before = game_digest(game)
    write(folder / "boards/__pycache__", {"a.pyc": ""})
    write(folder / ".git", {"index": ""})
    assert game_digest(game) == before
    write(folder / "boards/small.json", "[2]")
    assert game_digest(game) != before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("league vanguard random", "at least two"),
        ("league vanguard random greedy expert --matches 3", "at least 4 matches"),
        ("league vanguard random human", "only in `escalera play`"),
        ("tune vanguard expert greedy", "--vary"),
        ("tune vanguard expert --vary HASTE=0:1", "Name a rival"),
        ("tune vanguard expert greedy --vary HAST=0:1", "HASTE=1.2"),
        ("tune vanguard expert greedy --vary HASTE=1", "HASTE=0.5:2"),
        ("tune vanguard expert greedy --vary HASTE=2:1", "from a lower number"),
        ("tune vanguard expert greedy --vary HASTE=0:inf", "from a lower number"),
        ("tune vanguard expert greedy --vary HASTE=1:2 --vary HASTE=1:3", "twice"),
        ("tune vanguard expert greedy --vary HASTE", "HASTE=0.5:2"),
        ("tune vanguard expert greedy --vary HASTE=1,1.0", "a value twice"),
        ("tune vanguard expert greedy --vary HASTE=1,fast", "fast is not one"),
        ("compare vanguard expert@HAST=1 greedy", "There are: GENERAL=5.0"),
        ("compare vanguard expert greedy --gain nan", "--gain"),
        ("compare vanguard expert greedy --logs nowhere/a", "a folder that exists"),
    ],
)
def test_wrong_usage_is_refused_before_any_match(escalera, arguments, words):
    assert words in escalera(*arguments.split()).failed_with(2)
