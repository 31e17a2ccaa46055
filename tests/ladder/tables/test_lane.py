"""The real lane, with bots in the real sandbox."""

import pytest
from django.db.models.functions import Now

from bots.limits import Clock, Limits
from engine.log import verify
from ladder.matches.packing import pack_log
from ladder.roster.models import Code, Version
from ladder.tables import lane as lanes
from ladder.tables import services, sight, sitting
from ladder.tables.models import Table
from tests.ladder.tables.playing import (
    act,
    after_the_bot,
    against,
    fresh,
    person,
    placing,
    running_lane,
)
from tests.support import make
from tests.support.processes import wait_for

pytestmark = pytest.mark.django_db(transaction=True)

HANGS = "import time\ndef act(turn):\n    time.sleep(3000)\n"
COUNTS = """
import time
started, asked, seen = time.time(), 0, 0
def act(turn):
    global asked, seen
    asked, seen = asked + 1, seen + len(turn.events)
    print(asked, seen, turn.time_left, started)
    return turn.actions[-1]
"""


def play_turns(table, visitor, moves):
    for _ in range(moves):
        table = act(after_the_bot(table), visitor)
    return after_the_bot(table)


def test_a_bot_keeps_its_memory_clock_and_prints_through_a_restart_and_a_second_lane():
    ada = person()
    table = against(ada, make.version(ada.user, source=COUNTS))
    with running_lane():
        table = play_turns(act(table, ada, *placing()), ada, 4)
    assert not Table.objects.exclude(lease=None).exists()
    assert sight.reports(table, ada) == {}
    restarted_at = table.step
    with running_lane(), running_lane():
        table = play_turns(table, ada, 4)
    services.resign(table, ada)

    log = fresh(table).log()
    verify(log)
    taken = [number for number, step in enumerate(log["steps"]) if step["actor"] == 1]
    prints = sight.reports(fresh(table), ada)[1]["prints"]
    printed = [(step, *map(float, text.split())) for step, text in prints]
    # Each decision was asked once, and had been told of every step before it.
    assert [row[:3] for row in printed] == [(n, asked, n) for asked, n in enumerate(taken, 1)]
    spent = sum(log["steps"][number]["ms"] for number in taken[:-1]) / 1000
    assert printed[-1][3] == pytest.approx(10 + 0.05 * len(taken) - spent, abs=0.01)
    # The prints of the earlier moves are still those of the process that made them.
    assert [row[4] == printed[0][4] for row in printed] == [n < restarted_at for n in taken]
    assert sight.reports(fresh(table), person()) == {}


def test_a_seat_is_taken_over_once_a_dead_lanes_lease_runs_out(lane):
    ada = person()
    table = against(ada, make.version())
    Table.objects.update(lease="1" * 32, lease_expires=Now())
    assert after_the_bot(act(table, ada, *placing())).step > 22


def test_a_bot_is_let_go_while_the_person_is_away_and_comes_back_with_their_move(lane):
    ada = person()
    table = after_the_bot(act(against(ada, make.version()), ada, *placing()))
    held = Table.objects.exclude(lease=None)
    assert held.exists()
    Table.objects.update(changed=Now() - lanes.AWAKE)
    wait_for(lambda: not held.exists(), "the bot's seat to be let go")
    assert play_turns(table, ada, 4).step > table.step
    wait_for(held.exists, "the bot's seat to be held again")


def test_a_bot_that_fails_forfeits_on_its_own_turn_and_only_its_owner_learns_why(lane):
    ada, bob = person(), person()
    sources = ["raise KeyError('secret')\ndef act(turn): ...\n", make.FORFEITS]
    broken, illegal = (make.version(ada.user, source=source) for source in sources)
    Version.objects.update(entry="climber.py")
    tables = [
        after_the_bot(act(against(visitor, version), visitor, *placing()))
        for visitor, version in [(ada, broken), (bob, illegal)]
    ]
    for table in tables:
        verify(table.log())
    assert [table.log()["result"]["reason"] for table in tables] == ["crash", "illegal"]
    error = sight.reports(tables[0], ada)[1]["error"]
    assert "KeyError" in error
    assert "climber.py" in error
    assert sight.reports(tables[1], bob) == {}


@pytest.fixture
def sleeper(settings):
    settings.MATCH_LIMITS = Limits(Clock(bank=3600))
    return make.version(source=HANGS)


@pytest.mark.parametrize("seconds", [0.1, 5], ids=["thought quick", "known to be slow"])
def test_one_users_hanging_bots_keep_nobody_else_waiting(seconds, sleeper, settings, lane):
    settings.TABLES_EACH = lanes.THINKERS
    other, greedy, ada = make.version(), person(), person()
    Version.objects.update(seconds=seconds)
    for _ in range(lanes.THINKERS):
        act(against(greedy, sleeper), greedy, *placing())
    held = Table.objects.exclude(lease=None)
    wait_for(lambda: held.count() == lanes.THINKERS, "the hanging bots' leases")
    assert after_the_bot(act(against(ada, other), ada, *placing())).waiting_for == [0]


def test_resigning_ends_a_bot_that_is_thinking(sleeper, lane):
    ada = person()
    table = act(against(ada, sleeper), ada, *placing())
    held = Table.objects.exclude(lease=None)
    wait_for(held.exists, "the bot to start")
    services.resign(table, ada)
    wait_for(lambda: not held.exists(), "the bot to end")
    assert fresh(table).faults == 0


def test_slow_bots_keep_no_quick_one_waiting(sleeper, lane):
    Version.objects.update(seconds=5)
    slow = [act(against(each := person(), sleeper), each, *placing()) for _ in range(5)]
    wait_for(lambda: Table.objects.exclude(lease=None).count() == 5, "the slow bots' leases")
    ada = person()
    assert after_the_bot(act(against(ada, make.version()), ada, *placing())).waiting_for == [0]
    assert {fresh(table).step for table in slow} == {11}


def test_a_table_that_the_site_cannot_play_closes_and_stops_no_other(lane, monkeypatch):
    monkeypatch.setattr(lanes, "RETRY_SECONDS", 0)
    ada, lost = person(), make.version()
    Code.objects.filter(pk=lost.sha256).delete()
    spoiled, sound = (act(against(ada, each), ada, *placing()) for each in (lost, make.version()))
    assert "could not run its bot" in after_the_bot(spoiled).closed_because
    assert after_the_bot(sound).status == "playing"


def test_a_table_whose_steps_no_longer_fit_the_rules_closes_and_says_why(caplog):
    ada = person()
    table = act(against(ada, make.version()), ada, *placing())
    log = table.log()
    log["steps"][0]["action"] = "place 2 king"
    Table.objects.update(record=pack_log(log))
    with running_lane():
        assert "rules of Vanguard have changed" in after_the_bot(table).closed_because
    assert "Traceback" not in caplog.text


def test_a_sleeper_that_holds_too_much_memory_is_ended_and_still_plays_on(
    lane, monkeypatch, started
):
    monkeypatch.setattr(lanes, "RENEW_SECONDS", 0)
    monkeypatch.setattr(sitting, "SHARED_MB", -2000)
    ada = person()
    table = act(against(ada, make.version()), ada, *placing())
    wait_for(lambda: play_turns(table, ada, 1) and len(started) > 1, "a second process")
    assert fresh(table).status == "playing"
