"""The client commands and the bot guide, against a real site."""

import json
import re
import shlex
import shutil
import stat
from pathlib import Path

import pytest

from tests.support.processes import wait_for
from tests.support.site import PASSWORD

GUIDE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text()

pytestmark = pytest.mark.usefixtures("sandbox")


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", GUIDE)


@pytest.fixture(scope="module")
def token(live_site):
    return live_site.add_user("ana")


@pytest.fixture
def logged_in(live_site, token, monkeypatch):
    monkeypatch.setenv("ESCALERA_URL", live_site.url)
    monkeypatch.setenv("ESCALERA_TOKEN", token)


@pytest.mark.parametrize("source", blocks("python"), ids=lambda source: str(len(source)))
def test_each_bot_in_the_guide_plays_a_whole_match(escalera, source):
    Path("bot.py").write_text(source)
    out = escalera("play", "nine-nations", "bot.py", "random", "--clock", "2+0.02").out
    assert "wins (countries)" in out


def test_the_guide_leads_from_an_empty_folder_to_the_leaderboard(escalera, live_site, token):
    script = "".join(blocks("sh")).replace("http://127.0.0.1:8000", live_site.url)
    for line in re.sub("escalera compare .*", r"\g<0> --matches 1 --jobs 1", script).splitlines():
        program, *arguments = shlex.split(line)
        if program == "cp":
            shutil.copy(*arguments)
        else:
            done = escalera(*arguments, stdin=f"ana\n{PASSWORD}\n")
            warnings = re.sub(r"(?m)^\S+ plays\.\n", "", done.err)
            assert (program, done.status, warnings) == ("escalera", 0, ""), line

    def rated():
        rows = live_site.api.get("games/vanguard/leaderboard/").json()["results"]
        return [row for row in rows if row["name"] == "scout" and row["matches"]]

    [scout] = wait_for(rated, "scout's first rated matches")
    with live_site.client(token) as client:  # or it would play on beside the other tests
        client.post(f"bots/{scout['bot_id']}/withdraw/").raise_for_status()
    assert stat.S_IMODE(Path("config/escalera/tokens.json").stat().st_mode) == 0o600


def test_a_wrong_password_fails_and_saves_nothing(escalera, live_site, token):
    done = escalera("login", live_site.url, "--username", "ana", stdin="wrong\n")
    assert "password" in done.failed_with(1)
    assert not Path("config").exists()


def test_a_wrong_token_says_to_log_in(escalera, logged_in, monkeypatch):
    monkeypatch.setenv("ESCALERA_TOKEN", "wrong")
    assert "escalera login" in escalera("logs").failed_with(1)


def test_a_rejected_bot_gets_a_command_that_repeats_its_failure(escalera, logged_in):
    Path("my bot.py").write_text(
        "import random\ndef act(turn):\n"
        "    assert random.random() < 0.8, random.random()\n    return turn.actions[0]\n"
    )
    done = escalera("submit", "vanguard", "my bot.py")
    assert "my bot v1 was rejected" in done.failed_with(1)
    assert done.out.startswith("my bot.py plays.\n")
    cause = re.search(r"my bot\.py, line 3: AssertionError: 0\.\d+", done.out)[0]
    assert cause in escalera(*shlex.split(done.out.rpartition("escalera ")[2])).out


def test_a_folder_goes_to_standby_and_the_same_code_makes_no_new_version(escalera, logged_in):
    escalera("new", "nine-nations", "ace")
    first, again = (escalera("submit", "nine-nations", "ace", "--standby") for _ in range(2))
    verdict = r"ana/ace v1 passed its check and is on standby: http.*/bots/\d+/\n"
    assert re.fullmatch(verdict, first.out)
    assert (again.status, again.out) == (first.status, first.out)
    assert "bot.py plays." in first.err
    assert "same code as v1" in again.err


def test_a_starter_from_another_folder_replaces_no_bot_unless_asked(escalera, logged_in):
    for folder in ("one", "two"):
        escalera("new", "nine-nations", folder)
    submit = ["submit", "nine-nations", "--standby"]
    assert [escalera(*submit, "one/bot.py").status for _ in range(2)] == [0, 0]
    assert "give it a --name" in escalera(*submit, "two/bot.py").failed_with(2)
    assert escalera(*submit, "two/bot.py", "--name", "bot").status == 0


def test_a_version_with_other_constants_is_challenged_and_ranked(escalera, logged_in):
    Path("duo.py").write_text("PICK = 0\ndef act(turn):\n    return turn.actions[PICK]\n")
    escalera("submit", "nine-nations", "duo.py")
    assert "ana/duo v2" in escalera("submit", "nine-nations", "duo.py@PICK=-1", "--standby").out

    done = escalera("challenge", "nine-nations", "Duo", "duo", "--matches", 2)
    assert (done.status, done.err) == (0, "")
    assert done.out.startswith("ana/duo v2 against ana/duo v1, 2 matches: ")
    command = ["challenge", "nine-nations", "duo:1", "random", "--matches", 1, "--json"]
    result = json.loads(escalera(*command).out)
    assert (result["version"]["version_number"], result["opponent"]["owner"]) == (1, "house")
    assert result["wins"] + result["draws"] + result["losses"] == 2
    for arguments, words in [
        ("duo:3 random", "no version 3"),
        ("duo nobody", "escalera rank nine-nations"),
        ("house/random duo", "one of yours"),
    ]:
        assert words in escalera("challenge", "nine-nations", *arguments.split()).failed_with(2)

    wait_for(lambda: re.search("ana/duo v1 .* yours", escalera("rank", "--top", 1).out), "a rating")
    rows = json.loads(escalera("rank", "nine-nations", "--json").out)
    assert {row["game"] for row in rows} == {"nine-nations"}
    assert "vanguard, nine-nations" in escalera("rank", "chess").failed_with(2)


def test_the_sites_refusal_is_passed_on(escalera, logged_in):
    escalera("new", "vanguard")
    assert "name" in escalera("submit", "vanguard", "bot.py", "--name", "x" * 99).failed_with(1)
    assert "game" in escalera("logs", "--game", "chess").failed_with(1)


@pytest.mark.parametrize("lost", [0, 1, 100], ids=["whole", "no newline", "cut off"])
def test_logs_brings_a_file_up_to_date_with_each_match_once(escalera, live_site, logged_in, lost):
    wait_for(lambda: live_site.api.get("logs/?limit=4").text.count("\n") == 4, "four matches")
    lines = escalera("logs").out.splitlines(keepends=True)
    begun = "".join(lines[:2])
    Path("logs.jsonl").write_text(begun[: len(begun) - lost])

    assert escalera("logs", "-o", "logs.jsonl").status == 0
    kept = Path("logs.jsonl").read_text().splitlines(keepends=True)
    assert kept[: len(lines)] == lines
    sequences = [json.loads(line)["sequence"] for line in kept]
    assert sequences == sorted(set(sequences))


@pytest.mark.parametrize("content", ["notes", "def act(turn):\n    pass\n", '{"format": 1}'])
def test_logs_leaves_a_file_of_another_kind_alone(escalera, logged_in, content):
    Path("mine").write_text(content)
    assert "Name another file" in escalera("logs", "-o", "mine").failed_with(2)
    assert Path("mine").read_text() == content


def test_logs_does_not_go_on_from_a_log_of_another_site(escalera, logged_in):
    Path("mine").write_text('{"sequence": 1, "seed": "elsewhere"}\n')
    assert "add --after 1" in escalera("logs", "-o", "mine").failed_with(2)
    assert escalera("logs", "-o", "mine", "--after", 1).status == 0


SET_HOMEWORK = """
from datetime import timedelta
from django.utils import timezone
cohort = Cohort.objects.current()
Member.objects.create(cohort=cohort, username="stu", user=User.objects.get(username="stu"))
for name, hours in {"Week 1": -1, "Week 2": 1}.items():
    due = timezone.now() + timedelta(hours=hours)
    Assignment.objects.create(cohort=cohort, name=name, game="vanguard", pairs=1, deadline=due)
"""


def test_a_student_is_told_of_a_hand_in_before_it_is_sent(escalera, live_site, monkeypatch):
    monkeypatch.setenv("ESCALERA_URL", live_site.url)
    monkeypatch.setenv("ESCALERA_TOKEN", live_site.add_user("stu"))
    live_site.python(SET_HOMEWORK)
    Path("work.py").write_text("def act(turn):\n    return turn.actions[0]\n")
    with monkeypatch.context() as at_a_terminal:
        at_a_terminal.setattr("ladder.cli.remote.submit._can_ask", lambda: True)
        declined = escalera("submit", "vanguard", "work.py", "--standby", stdin="n\n")
    assert (declined.status, "Nothing was sent" in declined.err) == (1, True)
    sent = escalera("submit", "vanguard", "work.py", "--standby")
    assert (sent.status, "same code" in sent.err) == (0, False)
    for done in (declined, sent):
        assert "hand-in for Week 2, so staff can read it" in done.err
        assert "too late for Week 1" in done.err
