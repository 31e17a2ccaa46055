"""What players and staff are told when a game's own code fails, and what it does to bots."""

import html
import re

import pytest

from ladder.faults import services
from ladder.faults.models import Fault
from ladder.matches.models import Match, Pair, Status
from ladder.roster import services as roster
from ladder.roster.house import house_version
from ladder.submissions import checks
from ladder.tables.models import Table
from ladder.work.shift import Shift
from tests.ladder.tables.playing import act, between, person
from tests.support import make
from tests.support.faulty import race_with

pytestmark = pytest.mark.django_db(transaction=True)

JUMPS = "def act(turn): return 'jump'\n"
WALKS = "def act(turn): return 'walk'\n"
LOOKS_AHEAD = """
def act(turn):
    state = turn.sample_state()
    for _ in range(3):
        state.apply("jump")
"""


@pytest.fixture
def host(tmp_path, monkeypatch):
    def host(**bugs):
        path = race_with(tmp_path, "race", **bugs)
        monkeypatch.setenv("ESCALERA_GAMES", f"{path},vanguard")
        return path

    return host


def bot(source):
    return make.version(game="race", source=source)


def test_a_pair_fails_at_once_and_staff_get_steps_that_repeat_it(host, arena, client):
    path = host(play="raise KeyError('<b>rare')")
    make.pairs(bot(JUMPS), bot(JUMPS))
    make.pairs(bot(WALKS), bot(WALKS))
    Shift(arena).work()
    assert [*Pair.objects.order_by("id").values_list("status", "faults")] == [
        (Status.FAILED, 0),
        (Status.FINISHED, 0),
    ]
    client.force_login(make.user())
    told = client.get(Match.objects.earliest("id").get_absolute_url()).text
    assert "The game failed in this match" in told
    assert "rare" not in told
    assert client.get("/class/faults/").status_code == 403
    assert client.post("/class/faults/play-again/", {"game": "race"}).status_code == 403

    client.force_login(make.user(is_staff=True))
    page = client.get("/class/faults/").text
    assert "race.py, line 15: KeyError: &#x27;&lt;b&gt;rare" in page
    program = html.unescape(re.search(r"(?s)<code>(.*?)</code>", page)[1])
    with pytest.raises(KeyError, match="rare"):
        exec(program.replace("race.py", str(path)), {})
    client.post("/class/faults/play-again/", {"game": "race"})
    assert (Pair.objects.earliest("id").status, Fault.objects.count()) == (Status.QUEUED, 0)


def test_a_name_that_no_database_can_hold_is_refused(client):
    client.force_login(make.user(is_staff=True))
    assert client.post("/class/faults/play-again/", {"game": "a\0"}).status_code == 400


def test_a_bot_that_keeps_steering_into_the_bug_sits_out_and_its_rivals_do_not(host, arena):
    host(play="1 / 0")
    steers = bot(JUMPS)
    for sitting_out in (set(), {steers.pk}):
        make.pairs(steers, bot(JUMPS))
        Shift(arena).work()
        assert services.sitting_out() == sitting_out
    assert Fault.objects.get().count == 2


def test_playing_again_frees_the_rival_of_a_bot_that_was_disabled_meanwhile(host, arena):
    host(play="1 / 0")
    steers, rival = bot(JUMPS), bot(JUMPS)
    make.pairs(steers, rival, count=2)
    Shift(arena).work()
    assert rival.pk in services.sitting_out()
    roster.disable(steers.bot)
    assert (services.play_again("race"), services.sitting_out()) == (0, set())


def test_pairs_can_be_played_again_though_the_faults_were_cleared_without_the_game(
    host, arena, monkeypatch, client
):
    host(play="1 / 0")
    make.pairs(bot(JUMPS), bot(JUMPS))
    Shift(arena).work()
    client.force_login(make.user(is_staff=True))
    with monkeypatch.context() as dropped:
        dropped.setenv("ESCALERA_GAMES", "vanguard")
        assert services.play_again("race") == 0
        assert "No game has failed" in client.get("/class/faults/").text
    assert 'name="game" value="race"' in client.get("/class/faults/").text
    assert services.play_again("race") == 1


def test_a_bot_that_meets_the_bug_as_it_looks_ahead_is_excused_but_not_for_its_own(host, arena):
    host(play="1 / 0")
    make.pairs(bot(LOOKS_AHEAD), bot(WALKS))
    make.pairs(bot("def act(turn): return {}[0]\n"), bot(WALKS))
    Shift(arena).work()
    excused, crashed = Pair.objects.order_by("id")
    assert excused.game_failed
    assert (crashed.status, crashed.losses) == (Status.FINISHED, 2)


def test_an_author_is_told_that_the_game_failed_in_the_check(host, arena):
    path = host(play="1 / 0")
    path.write_text(path.read_text().replace("self.jumps == 3", "True"))
    house_version("race", "random")
    checks.begin(version := bot(WALKS), activate_on_pass=False)
    Shift(arena).work()
    checks.give_up_on_lost_checks()
    version.refresh_from_db()
    assert version.message == checks.GAME_FAILED_IN_CHECK


def test_words_that_fail_close_the_table_and_its_page_says_why(host, client):
    host(words="1 / 0")
    ada, bob = person(), person()
    table = between(ada, bob, "race")
    for visitor in (ada, bob, ada):
        act(table, visitor, "jump")
    client.force_login(ada.user)
    assert client.get(f"{table.get_absolute_url()}state/?start=0").status_code == 409
    assert Table.objects.get().status == "abandoned"
    assert "own code failed" in client.get(table.get_absolute_url()).text
    assert "ZeroDivisionError" in Fault.objects.get().message


def test_a_site_names_a_game_that_fails_its_check_as_it_starts(host):
    host(play="1 / 0")
    [line] = services.try_games()
    assert line.startswith("The game race failed: race.py, line 15: ZeroDivisionError")
    assert Fault.objects.get().line == "race.py, line 15"
