"""The commands on games of one seat and of many, with moves at once, and ranked by score."""

import json
import re
from pathlib import Path

import pytest

from engine import open_game
from engine.log import verify
from tests.support.examples import KINDS, example_path
from tests.support.processes import wait_for
from tests.support.site import Site

pytestmark = pytest.mark.usefixtures("sandbox")

TRON, DILEMMA, SOLO = "tron.py", "dilemma.py", "2048.py"
BOTS = {
    "pick.py": "PICK = 0\nact = lambda turn: turn.actions[min(PICK, len(turn.actions) - 1)]",
    "coin.py": "import random\nRATE = 0.0\nact = lambda t: t.actions[random.random() < RATE]",
    "broken.py": "def act(turn):\n    return 1 / 0",
    "mute.py": "def act(turn): pass",  # quicker than a crash, after which the rules are tried
    "grudge.py": """
def act(turn):
    wronged = any(actions[1 - turn.seat] == "defect" for actions in turn.view["rounds"])
    return "defect" if wronged else "cooperate"
""",
    "rider.py": """
def act(turn):
    (row, column), grid = turn.view["heads"][turn.seat], turn.view["grid"]
    ways = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
    for way, (down, right) in ways.items():
        if 0 <= row + down < 13 and 0 <= column + right < 13:
            if grid[row + down][column + right] is None:
                return way
    return "up"
""",
}


@pytest.fixture(autouse=True)
def _games_and_bots(_empty_folder_and_no_settings):
    for kind in (*KINDS, "auction"):
        source = Path(example_path(kind)).read_text()
        short = source.replace("ROUNDS = 50", "ROUNDS = 5").replace("= 4, 2000", "= 4, 10")
        Path(f"{kind}.py").write_text(short)
    for name, source in BOTS.items():
        Path(name).write_text(source)


@pytest.fixture
def figures(escalera):
    def run(*arguments):
        done = escalera(*arguments, "--seed", "s", "--json", "--jobs", 1)
        assert (done.status, done.err) == (0, "")
        return json.loads(done.out)

    return run


def saved(kind):
    open_game(f"{kind}.py")
    logs = [json.loads(line) for line in Path("a").read_text().splitlines()]
    for log in logs:
        verify(log)
    return logs


def names(log):
    return [player["name"] for player in log["players"]]


def test_the_last_bot_fills_the_seats_and_a_crash_ends_only_its_own_match(escalera):
    out = escalera("play", TRON, "broken.py", "rider.py", "--log", "a").out
    [log] = saved("tron")
    assert names(log) == ["broken", "rider", "rider", "rider"]
    assert log["result"]["forfeits"] == {"0": "crash"}
    assert "broken failed at step 2:" in out
    assert "4. broken." in out


@pytest.mark.parametrize(
    ("kind", "seats"),
    [("2048", "human"), ("dilemma", "random human"), ("liars-dice", "human random")],
)
def test_a_person_plays_a_whole_match(escalera, kind, seats):
    done = escalera("play", f"{kind}.py", *seats.split(), "--log", "a", stdin="1\n" * 2000)
    [log] = saved(kind)
    assert (done.status, "forfeits" in log["result"]) == (0, False)


def test_a_person_may_type_an_action_that_is_not_listed_and_then_resign(escalera):
    typed = "bid 100\nbid 37\nresign\n"
    done = escalera("play", "auction.py", "human", "random", "--log", "a", stdin=typed)
    [log] = saved("auction")
    assert next(step["action"] for step in log["steps"] if step["actor"] == 0) == "bid 37"
    assert log["result"]["forfeits"] == {"0": "resigned"}
    assert "'bid 100' is not one of your actions" in done.out


def test_two_bots_are_compared_from_every_seat_and_at_every_distance(figures):
    result = figures("compare", TRON, "rider.py", "pick.py", "--matches", 13, "--logs", "a")
    seats = [(names(log).index("rider"), names(log).index("pick")) for log in saved("tron")]
    assert (len(seats), len(set(seats))) == (13, 12)
    assert (result["matches"], result["wins"], len(result["by_seat"])) == (13, 13, 4)
    assert result["elo"] > 0


def test_to_outscore_a_rival_is_not_to_be_the_stronger(figures):
    result = figures(
        "compare", DILEMMA, "grudge.py", "pick.py@PICK=1", "--matches", 12, "--logs", "a"
    )
    totals = {"grudge": 0, "pick@PICK=1": 0}
    for number, log in enumerate(saved("dilemma")):
        seat = number % 2
        totals[names(log)[seat]] += log["result"]["scores"][seat]
    assert result["lead"] == pytest.approx((totals["grudge"] - totals["pick@PICK=1"]) / 6, abs=1e-3)
    assert result["lead_low"] < result["lead"] < result["lead_high"]
    assert (result["lead"] > 0, result["elo"]) == (True, None)


def test_alone_both_play_the_same_seeds_until_one_is_clearly_better(figures):
    result = figures("compare", SOLO, "mute.py", "pick.py")
    assert (result["verdict"], result["losses"]) == ("not-stronger", result["matches"] / 2)
    assert result["forfeits"] == [{"illegal": result["matches"] / 2}, {}]
    assert result["lead_high"] < 0


def test_a_league_by_score_has_no_elo_and_counts_no_score_made_beside_a_forfeit(figures):
    rows = figures("league", DILEMMA, "mute.py", "grudge.py", "pick.py", "--matches", 12)
    scores = {row["name"]: row["score"] for row in rows}
    assert scores == {"grudge.py": 15, "pick.py": 15, "mute.py": 0}
    assert {row[key] for row in rows for key in ("elo", "elo_low", "elo_high")} == {None}


def test_a_league_of_fewer_bots_than_seats_seats_them_twice(figures):
    rider, random = figures("league", TRON, "random", "rider.py", "--matches", 8)
    assert (rider["name"], rider["matches"], random["elo"]) == ("rider.py", 8, 1500)


def test_tune_raises_a_score(figures):
    result = figures("tune", DILEMMA, "coin.py", "pick.py", "--vary", "RATE=0:1", "--matches", 48)
    assert (result["best"]["RATE"] > 0.1, result["matches"], result["elo"]) == (True, 48, None)
    assert result["lead"] > 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["play", SOLO, "random", "random"], "has 1 seat"),
        (["play", TRON, "random", "human"], "Name a bot last"),
        (["tune", SOLO, "pick.py", "random", "--vary", "PICK=0:1"], "no rival"),
        (["tune", TRON, "pick.py", "random", "--vary", "PICK=0:1", "--matches", 8], "at least 12"),
        (["league", TRON, "random", "pick.py", "--matches", 3], "at least 4"),
    ],
)
def test_what_cannot_apply_is_refused_with_the_reason(escalera, arguments, words):
    assert words in escalera(*arguments).failed_with(2)


@pytest.mark.parametrize("command", ["play", "compare"])
def test_a_mistake_in_the_rules_is_blamed_on_the_games_line(escalera, command):
    Path("nan.py").write_text(
        Path(DILEMMA).read_text().replace('"dilemma"', '"nan"').replace("== ROUNDS", "== 1 / 0")
    )
    assert "nan.py, line" in escalera(command, "nan.py", "random", "random").failed_with(1)


@pytest.mark.servers
def test_a_site_ranks_and_challenges_in_any_shape_and_for_a_team(escalera, tmp_path, monkeypatch):
    with Site(tmp_path, ESCALERA_GAMES=f"{tmp_path / DILEMMA},{tmp_path / TRON}").up() as site:
        monkeypatch.setenv("ESCALERA_URL", site.url)
        monkeypatch.setenv("ESCALERA_TOKEN", site.add_user("ana"))
        site.python(
            "team = User.objects.create(username='owls', is_team=True)\n"
            "User.objects.filter(username='ana').update(team=team)"
        )
        assert escalera("submit", "dilemma", "grudge.py").status == 0
        assert escalera("submit", "tron", "rider.py", "--owner", "ana").status == 0
        by_score = escalera("challenge", "dilemma", "grudge", "random", "--matches", 8).out
        assert "by their mean scores.\nLead +" in by_score
        by_place = escalera("challenge", "tron", "rider", "random", "--matches", 7).out
        assert "ana/rider v1 against house/random v1, 8 matches: " in by_place
        row = r"(?s) score .* owls/grudge v1 +\d+\.\d\d [^\n]* yours"
        wait_for(lambda: re.search(row, escalera("rank", "dilemma").out), "a mean score")


def test_ask_puts_an_unlisted_answer_to_the_rules(escalera, monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", "auction.py")
    Path("bidder.py").write_text("def act(turn):\n    return 'bid 999'")
    escalera("play", "auction.py", "bidder.py", *["pick.py"] * 7, "--log", "log.json")
    ask = ("ask", "log.json", "bidder.py", "--step", 1, "--seat", 0)
    refused = escalera(*ask)
    assert "fails at this step" in refused.failed_with(1)
    assert "'bid 999', which the rules refuse" in refused.out
    Path("bidder.py").write_text("def act(turn):\n    return 'bid 97'")
    assert "would now play “bid 97”" in escalera(*ask).out


def test_compare_names_the_seat_that_failed_where_a_bot_is_its_own_rival(escalera):
    Path("lefty.py").write_text("def act(turn):\n    return None if turn.seat else 'defect'")
    done = escalera("compare", DILEMMA, "lefty.py", "pick.py", "--matches", 4, "--json")
    assert json.loads(done.out)["loss"]["seat"] == 1


def test_compare_saves_no_logs_that_would_change_the_games_own_files(escalera):
    Path("dilemma").mkdir()
    Path(DILEMMA).rename("dilemma/__init__.py")
    compare = ("compare", "dilemma", "pick.py", "coin.py", "--matches", 2, "--logs")
    assert ".jsonl" in escalera(*compare, "dilemma/all.json").failed_with(2)
    assert not Path("dilemma/all.json").exists()
    escalera(*compare, "dilemma/all.jsonl")
    assert Path("dilemma/all.jsonl").read_text()
