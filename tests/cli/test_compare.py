import json
import os
import pty
import re
import shlex
import signal
import subprocess
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

import pytest

from bots.analyst import luck_of
from bots.house import starter_source
from ladder.ratings.maths.pairs import PairResult
from ladder.ratings.maths.sequential import Evidence
from tests.support.processes import family, is_alive, send, wait_for
from tests.support.site import ESCALERA

pytestmark = pytest.mark.usefixtures("sandbox")

NO_CHANCE = """\
from engine import SimpleState, simple_game

class Rules(SimpleState):
    "Seat 0 wins by daring."
    def __init__(self):
        self.actor = 0
    def legal_actions(self):
        return ["cower", "dare"]
    def play(self, step):
        self.end(winner=0 if step == "dare" else 1)

GAME = simple_game(Rules, name="dare", opening=0)
"""


def test_an_odd_number_of_matches_is_honoured_and_the_seed_decides_every_figure(escalera, pig):
    command = ["compare", pig, "random", "random", "--matches", 7, "--seed", "s"]
    one, two = (json.loads(escalera(*command, "--json", "--jobs", jobs).out) for jobs in (1, 2))
    assert one == two
    assert one["matches"] == one["wins"] + one["draws"] + one["losses"] == 7
    assert one["elo_low"] < one["elo"] < one["elo_high"]
    assert one["verdict"] is None


def test_it_stops_by_itself_once_the_starter_has_clearly_beaten_random(escalera):
    escalera("new", "nine-nations")
    command = ["compare", "nine-nations", "bot.py", "random", "--seed", "s"]
    done = escalera(*command, "--json", "--jobs", 1)
    result = json.loads(done.out)
    assert (done.status, done.err, result["verdict"]) == (0, "", "stronger")
    assert result["matches"] in range(2, 200, 2)
    assert result["elo_low"] > 0


def test_forfeits_are_counted_apart_and_each_kind_of_loss_can_be_played_again(escalera):
    Path("mine.py").write_text("def act(turn):\n    return None if turn.seat else turn.actions[0]")
    command = ["compare", "nine-nations", "mine.py", "greedy", "--matches", 4, "--seed", "s"]
    out = escalera(*command, "--jobs", 1, "--raw").out
    assert "mine.py forfeited 2 times (illegal 2)" in out
    loss, forfeit = (shlex.split(part.split("\n")[0]) for part in out.split(": escalera ")[1:])
    assert "Result: greedy wins (countries)" in escalera(*loss).out
    assert "Result: greedy wins (illegal)" in escalera(*forfeit).out


def test_the_breakdowns_agree_with_the_saved_logs(escalera):
    command = ["compare", "vanguard", "greedy", "random", "--matches", 5, "--jobs", 1, "--raw"]
    result = json.loads(escalera(*command, "--logs", "logs.jsonl", "--json").out)
    assert escalera("verify", "logs.jsonl").out == "logs.jsonl: 5 logs verified.\n"
    expected = defaultdict(Counter)
    for log in map(json.loads, Path("logs.jsonl").read_text().splitlines()):
        seat = [player["name"] for player in log["players"]].index("greedy")
        moved_first = {"actor": -1, "action": f"first {seat}"} in log["steps"]
        ending = {seat: "wins", None: "draws"}.get(log["result"]["winner"], "losses")
        for part in (f"seat {seat}", f"first {moved_first}", log["result"]["reason"]):
            expected[part][ending] += 1
    parts = {f"seat {seat}": record for seat, record in enumerate(result["by_seat"])}
    parts |= {"first True": result["moving_first"], "first False": result["moving_second"]}
    parts |= result["by_ending"]
    assert {part: +Counter(record) for part, record in parts.items()} == expected


def test_the_luck_is_the_first_bots_and_narrows_the_interval(escalera):
    Path("twin.py").write_text(starter_source("nine-nations") + "random.random()\n")
    escalera("new", "nine-nations")
    command = ["compare", "nine-nations", "bot.py", "twin.py", "--matches", 26, "--seed", "s"]
    result = json.loads(escalera(*command, "--logs", "a", "--json", "--jobs", 1).out)
    logs = [json.loads(line) for line in Path("a").read_text().splitlines()]
    lucks = [luck_of(log).luck for log in logs]
    assert result["luck"] == pytest.approx(sum(lucks[::2]) - sum(lucks[1::2]), abs=0.01)

    won = [{leg % 2: 1, None: 0.5}.get(log["result"]["winner"], 0) for leg, log in enumerate(logs)]
    plain = Evidence.of(PairResult(sum(won[at : at + 2])) for at in range(0, 26, 2)).estimate()
    assert result["wins"] == won.count(1)
    assert result["elo_high"] - result["elo"] < plain.high - plain.value


def test_a_larger_gain_is_ruled_out_sooner(escalera, pig):
    def matches(gain):
        out = escalera("compare", pig, "bot.py", "bot.py", "--gain", gain, "--jobs", 1).out
        assert f"bot.py is not stronger than bot.py (2), or by less than {gain} Elo." in out
        return int(re.search(r"(\d+) matches", out)[1])

    assert matches(400) < matches(150)


def test_one_match_played_again_and_again_proves_nothing(escalera):
    Path("dare.py").write_text(NO_CHANCE)
    Path("bot.py").write_text("PICK = 0\nact = lambda turn: turn.actions[PICK]")
    command = ["compare", "dare.py", "bot.py@PICK=1", "bot.py", "--matches", 20, "--jobs", 1]
    result = json.loads(escalera(*command, "--json").out)
    assert (result["wins"], result["repeats"]) == (20, 18)
    assert result["elo_low"] < 0


def test_a_match_left_over_counts_towards_the_estimate(escalera):
    Path("dare.py").write_text(NO_CHANCE)
    Path("bot.py").write_text("PICK = 0\nact = lambda turn: turn.actions[PICK]")
    won, lost = (
        json.loads(escalera("compare", "dare.py", bot, "bot.py", "--matches", 1, "--json").out)
        for bot in ("bot.py@PICK=1", "bot.py")
    )
    assert won["elo"] == -lost["elo"] > 0


@contextmanager
def comparison_under_way():
    """A long comparison on a terminal, once its bar shows a score. No process may outlive it."""
    screen, terminal = pty.openpty()
    command = [ESCALERA, "compare", "vanguard", "random", "random", "--matches", "100000", "--raw"]
    process = subprocess.Popen(
        [*command, "--jobs", "2"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        text=True,
        start_new_session=True,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
    )
    os.close(terminal)
    started = [process.pid]
    with process, os.fdopen(screen, "rb", buffering=0) as shown:
        try:
            bar = b""
            while b"95% interval" not in bar:
                bar += shown.read(4096)
            started = family(process.pid)
            yield process
            wait_for(lambda: not any(map(is_alive, started)), "its processes to end")
        finally:
            send(filter(is_alive, started), signal.SIGKILL)


@pytest.mark.parametrize(("kill", "stop"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_stopping_it_prints_the_score_so_far_and_leaves_nothing(tmp_path, monkeypatch, kill, stop):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with comparison_under_way() as process:
        kill(process.pid, stop)
        assert process.wait(60) == 130
        assert "random against random" in process.stdout.read()
    assert not list(tmp_path.iterdir())


def test_killing_it_leaves_no_process():
    with comparison_under_way() as process:
        assert len(family(process.pid)) > 3
        process.kill()
