"""A site's copies of a game: what plays from them, what replaces them, and who may write one."""

import html
import io
import re
import shlex
import subprocess
import zipfile
from pathlib import Path

import pytest
from django.core.management import call_command

from bots.bundle import Bundle
from bots.sandbox.availability import Confinement
from engine import load_game, offered_names
from engine.log import verify
from engine.registry import find_game
from ladder.assignments.models import Result
from ladder.assignments.services import mark_again
from ladder.challenges import services as challenges
from ladder.copies.models import Copy
from ladder.matches import leases
from ladder.matches.logs import log_of
from ladder.matches.models import Match, Pair, Seat
from ladder.ratings.services import refit, top_up
from ladder.roster.house import house_version
from ladder.submissions import checks
from ladder.work import heartbeats
from tests.ladder.assignments.conftest import Course
from tests.ladder.tournaments import cups
from tests.support import games, make, race
from tests.support.site import ESCALERA


def play_a_pair(work, game="race"):
    make.pairs(house_version(game, "random"), make.version(game=game))
    work()
    return Match.objects.finished().latest("pk")


def goal(rules=None):
    return load_game("race", rules).new_state().goal


def drawn(client, match):
    """The script that a match's page draws with, and that script's own part."""
    script = re.search(r'drawing="(.*?)"', client.get(match.get_absolute_url()).text)[1]
    addresses = script, script.replace(".js", "/label.js")
    return "".join(client.get(each).getvalue().decode() for each in addresses)


@pytest.mark.parametrize("as_package", [False, True])
def test_open_work_finishes_on_the_rules_that_it_began_with(
    start, folder, work, client, as_package
):
    start(race.write(folder, as_package=as_package))
    old_match, greedy = play_a_pair(work), house_version("race", "greedy")
    mine = make.version(game="race")
    cup = cups.started("swiss", [greedy, mine, make.version(game="race")], game="race", rounds=2)
    pairs = challenges.AHEAD + 1
    challenge = challenges.start(
        challenger=mine.bot.owner, version=mine, opponent=greedy, pairs=pairs
    )
    waiting = make.version(game="race", status="checking")
    checks.begin(waiting, activate_on_pass=True)

    told = start(race.write(folder, rules=2, goal=8, as_package=as_package))
    assert "race goes from rules 1 to rules 2" in told
    assert "Under way: tournaments (1), challenges (1), checks of uploads (1)." in told
    to_the_next_command = start(race.write(folder, rules=2, goal=8, as_package=as_package))
    assert "Ratings start afresh" in to_the_next_command
    make.pairs(house_version("race", "greedy"), mine)
    work()

    for row in (cup, challenge, waiting):
        row.refresh_from_db()
    assert (cup.status, challenge.status, waiting.status) == ("finished", "finished", "active")
    assert [*Pair.objects.filter(rules=2).values_list("kind", flat=True)] == ["ladder"]
    assert not Seat.objects.exclude(forfeit="").exists()
    for match in Match.objects.all():
        verify(log_of(match))
    assert '" 5"' in drawn(client, old_match)
    assert '" 8"' in drawn(client, Match.objects.filter(pair__rules=2).first())
    assert " of 5." in client.get(f"{old_match.get_absolute_url()}replay/").text

    assert "again those of rules 1" in start(race.write(folder, as_package=as_package))
    assert (goal(), goal(2)) == (5, 8)


def test_an_edit_while_the_site_runs_changes_nothing(start, folder, work):
    start(race.write(folder))
    race.write(folder, goal=8)
    verify(log_of(play_a_pair(work)))


def test_a_mended_drawing_replaces_the_copy_under_the_same_number(start, folder, work, client):
    start(race.write(folder))
    match = play_a_pair(work)
    assert "ratings stay" in start(race.write(folder, label="First to"))
    start(race.write(folder, rules=2, goal=8))
    assert "First to" in drawn(client, match)


def test_other_rules_under_the_same_number_wait_until_they_are_accepted(start, folder, work):
    start(race.write(folder, goal=4))
    assert (start(race.write(folder)), goal()) == ("", 5)  # nothing has been played yet
    play_a_pair(work)
    source = race.write(folder, goal=8)
    assert "still version 1, so the site goes on with its copy" in start(source)
    assert goal() == 5
    call_command("accept_rules", "race")
    assert (start(source), goal()) == ("", 8)


def test_a_change_that_only_stored_matches_show_is_noticed(start, folder, work):
    source = race.write(folder)
    start(source)
    play_a_pair(work)
    rules = Path(source).read_text().replace("0, GOAL", "100, GOAL + 100")
    Path(source).write_text(rules)
    assert "still version 1" in start(source)


def test_without_a_copy_other_rules_under_the_same_number_are_not_played(start, folder, work):
    start(race.write(folder))
    play_a_pair(work)
    cups.started(players=[make.version(game="race") for _ in "ab"], game="race")
    Copy.objects.all().delete()
    assert "so it is not offered" in start(race.write(folder, goal=8))
    assert (offered_names(), find_game("race", 1), leases.claim()) == ((), None, [])
    start(race.write(folder))
    assert leases.claim()


def test_a_worker_without_the_key_leaves_old_work_and_health_says_so(
    start, folder, client, monkeypatch
):
    start(race.write(folder))
    cups.started(players=[make.version(game="race") for _ in "ab"], game="race")
    source = race.write(folder, rules=2, goal=8)
    start(source)
    heartbeats.worker_beat(1, Confinement("landlock", []))
    assert "rules" not in client.get("/healthz").json()

    monkeypatch.delenv("ESCALERA_SECRET_KEY")
    assert "Without ESCALERA_SECRET_KEY" in start(source, write=False)
    heartbeats.worker_beat(1, Confinement("landlock", []))
    assert (leases.claim(), client.get("/healthz").json()["rules"]) == ([], False)


def test_a_worker_without_the_key_does_not_play_an_edit_that_the_site_refused(
    start, folder, work, monkeypatch, settings
):
    source = Path(race.write(folder, goal=60))
    rules = source.read_text().replace(
        "self.total, self.goal =", "self.trail, self.total, self.goal = '',"
    )
    source.write_text(rules.replace("+= int(step)", "+= int(step); self.trail += step"))
    start(str(source))
    trail = "".join(step["action"] for step in log_of(play_a_pair(work))["steps"])
    monkeypatch.delenv("ESCALERA_SECRET_KEY")
    settings.SECRET_KEY = "not the site's"
    source.write_text(source.read_text() + "# A comment changes nothing.\n")
    assert (start(str(source), write=False), offered_names()) == ("", ("race",))
    rare_draw = f"end(None if self.trail == {trail!r} else self.actor)"
    source.write_text(source.read_text().replace("end(self.actor)", rare_draw))
    assert "so it is not offered" in start(str(source), write=False)


def test_no_pairs_are_planned_from_the_fit_of_other_rules(start, folder):
    start(race.write(folder))
    refit()
    source = Path(race.write(folder, rules=2))
    rules = source.read_text().replace("opening=0", "opening=0, seats=3")
    source.write_text(rules.replace("1 - self.actor", "(self.actor + 1) % 3"))
    start(str(source))
    assert top_up(10) == 0
    refit()
    assert top_up(10) > 0
    assert {len(pair.version_ids) for pair in Pair.objects.all()} == {3}


def test_a_row_cannot_bring_code_until_the_operator_trusts_it(start, folder, tmp_path):
    start(race.write(folder))
    source, ran = race.write(folder, rules=2), tmp_path / "ran"
    start(source)
    files = {"race.py": f"open({str(ran)!r}, 'w').close()".encode()}
    Copy.objects.update(packed=Bundle(files, "race.py").pack(), sha256="0" * 64)
    assert "did not sign it" in start(source)
    assert (ran.exists(), find_game("race", 1), goal(2)) == (False, None, 5)

    call_command("trust_copies", yes=True)
    start("vanguard", once_listed=["race"])
    assert not ran.exists()
    start(source)
    assert ran.exists()


def test_a_variant_keeps_its_replays_also_once_it_is_left_out(start, tmp_path, work, client):
    source = games.write(tmp_path / "islands.json", games.islands())
    start(source)
    [name] = offered_names()
    match = play_a_pair(work, name)
    games.write(tmp_path / "islands.json", games.islands(rules=2, to_win=1))
    assert "to rules 2" in start(source)
    verify(log_of(match))
    start("vanguard", once_listed=[name])
    assert client.get(f"{match.get_absolute_url()}replay/").status_code == 200


def test_a_file_that_reads_what_it_does_not_declare_is_hosted_without_a_copy(start, folder):
    source = Path(race.write(folder))
    source.write_text(source.read_text() + "(HERE / 'goal.py').read_text()\n")
    assert "cannot keep a copy of race" in start(str(source))
    assert (goal(), Copy.objects.count()) == (5, 0)


@pytest.mark.parametrize("as_package", [False, True])
def test_the_commands_of_the_rules_page_work_on_the_download(
    start, folder, tmp_path, client, settings, monkeypatch, sandbox, as_package
):
    source = race.write(folder, as_package=as_package)
    settings.DATA = Path(games.write(folder / "data", {"secret-key": "never handed out"}))
    (folder / "site.backup").write_bytes(b"SQLite format 3\0")
    start(source)
    race.write(folder, goal=8, as_package=as_package)

    with zipfile.ZipFile(io.BytesIO(client.get("/games/race/file/").getvalue())) as archive:
        archive.extractall(tmp_path / "student")
        names = {name.partition("/")[2] for name in archive.namelist()}
    code = {"__init__.py", "goal.py"} if as_package else {"race.py"}
    assert names == {"race.js", "race.css", "race/label.js", "greedy.py", "bot.py", *code}
    page = html.unescape(client.get("/games/race/rules/").text)
    new, play = re.findall(r"escalera ((?:new|play) [^<\n]*)", page)
    monkeypatch.delenv("ESCALERA_GAMES")
    for command in (new, play.replace("random", "greedy")):
        done = subprocess.run(
            [ESCALERA, *shlex.split(command)], cwd=tmp_path / "student", capture_output=True
        )
        assert done.returncode == 0, done.stderr
    assert b"crash" not in done.stdout


def test_stored_matches_of_hyper_backgammon_open_though_no_more_are_played(
    start, work, client, monkeypatch
):
    pytest.importorskip("pyspiel")
    source = "openspiel:backgammon(hyper_backgammon=true)"
    with monkeypatch.context() as release_1_1:
        release_1_1.setattr("engine.openspiel.why_only_replayed", lambda game: "")
        start(source)
        match = play_a_pair(work, "backgammon-true")
    Copy.objects.all().delete()
    for listed in ("vanguard", source):
        assert ("as a draw" in start(listed)) == (listed == source)
        assert "backgammon-true" not in offered_names()
        assert "<escalera-replay" in client.get(match.get_absolute_url()).text
        assert client.get(f"{match.get_absolute_url()}replay/").status_code == 200
        verify(log_of(match))


def test_a_game_that_fails_in_random_play_keeps_its_copy_too(start, folder):
    source = Path(race.write(folder))
    source.write_text(source.read_text().replace("+= int(step)", "+= 2 // (int(step) - 1)"))
    start(str(source))
    start(race.write(folder, rules=2, goal=8))
    assert (goal(1), goal()) == (5, 8)


def test_marking_keeps_its_rules_until_staff_have_it_all_played_again(start, folder, work):
    def marked_under():
        course.run()
        return {*Result.with_marking.filter(practice=False).values_list("pair__rules", flat=True)}

    start(race.write(folder))
    course = Course(work)
    course.set(game="race", pairs=1)
    course.upload("ada", game="race")
    course.mark()
    start(race.write(folder, rules=2, goal=8))
    course.do(mark_again)
    assert marked_under() == {1}
    course.do(mark_again, afresh=True)
    assert marked_under() == {2}
