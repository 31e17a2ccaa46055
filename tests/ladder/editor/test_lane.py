"""The trial lane itself, with its threads and the real sandbox."""

import os
import signal
import threading

import pytest
from django.db import connection, transaction
from django.db.models.functions import Now

from bots.limits import Clock, Limits
from ladder.editor import lane, trials
from ladder.editor.code import Work
from ladder.editor.models import Trial
from ladder.roster.house import house_version
from tests.support import make
from tests.support.processes import children, family, send, title, wait_for

HANGS = "import time\ndef act(turn):\n    time.sleep(600)\n"


@pytest.fixture
def running_lane(transactional_db, sandbox, settings, monkeypatch):
    settings.MATCH_LIMITS = Limits(Clock(bank=600))
    for name, value in {"QUICK_PLACES": 1, "SLOW_PLACES": 1, "IDLE_TICK_SECONDS": 0.05}.items():
        monkeypatch.setattr(lane, name, value)
    running = lane.TrialLane()
    thread = threading.Thread(target=lambda: (running.run(), connection.close()))
    thread.start()
    yield
    running.stop()
    thread.join()


def start(source, user=None):
    user = user or make.user()
    work = Work("vanguard", "", user.username, None, {"bot.py": source})
    opponent = house_version("vanguard", "random").pk
    return trials.start_match(user=user, work=work, opponent=opponent, seed="")


def niceness(pid):
    try:
        return os.getpriority(os.PRIO_PROCESS, pid)
    except ProcessLookupError:
        return 0


def finished(trial):
    return wait_for(Trial.objects.filter(pk=trial.pk, finished=True).first, "the trial's end")


def test_bots_that_hang_keep_nobody_waiting_and_a_new_run_ends_them(running_lane, monkeypatch):
    monkeypatch.setattr(lane, "SLOW_SECONDS", 0.3)
    first, second = start(HANGS), start(HANGS)
    wait_for(Trial.objects.filter(pk=second.pk, slow=True, lease=None).exists, "it to step aside")
    monkeypatch.setattr(lane, "SLOW_SECONDS", 600)
    assert trials.result_of(finished(start(make.RANDOM))).log
    assert Trial.objects.unfinished().count() == 2

    assert trials.result_of(finished(start(make.RANDOM, first.user))).log
    wait_for(Trial.objects.filter(pk=second.pk, lease__isnull=False).exists, "its slow place")


@pytest.mark.parametrize(("attempts", "is_played"), [(1, True), (lane.ATTEMPTS, False)])
def test_the_trial_of_a_dead_lane_is_played_again_but_not_for_ever(
    running_lane, attempts, is_played
):
    with transaction.atomic():
        trial = start(make.RANDOM)
        Trial.objects.take(attempts=attempts)
    Trial.objects.update(lease_expires=Now())
    assert bool(trials.result_of(finished(trial)).log) == is_played


def test_a_trial_whose_fork_server_is_killed_is_played_again_but_not_for_ever(
    running_lane, monkeypatch
):
    monkeypatch.setattr(lane, "SLOW_SECONDS", 600)
    others = set(family(os.getpid()))
    trial = start(HANGS)

    def kill_and_look():
        ours = [pid for pid in children(os.getpid()) if pid not in others]
        send([pid for pid in ours if "fork_server" in title(pid)], signal.SIGKILL)
        return Trial.objects.filter(pk=trial.pk, finished=True).first()

    ended = wait_for(kill_and_look, "the lane to give up")
    assert (ended.attempts, trials.result_of(ended).words) == (lane.ATTEMPTS + 1, lane.OUR_FAULT)


def test_a_bot_that_loops_loses_its_priority_and_the_next_run_does_not(running_lane, monkeypatch):
    def lowered():
        return {pid for pid in family(os.getpid()) if niceness(pid) > os.nice(0)}

    monkeypatch.setattr(lane, "SLOW_SECONDS", 0.3)
    start("def act(turn):\n    while True: pass\n")
    wait_for(lowered, "it to give way", 15)
    before = set(family(os.getpid()))
    monkeypatch.setattr(lane, "SLOW_SECONDS", 600)
    start(HANGS)
    wait_for(lambda: len(set(family(os.getpid())) - before) >= 2, "the next run's processes")
    assert lowered() <= before
