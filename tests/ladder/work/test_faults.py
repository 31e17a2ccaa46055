"""A fault stays where it happened, and no stored time holds work up after the clock steps back."""

import threading
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from bots.sandbox.availability import Confinement
from ladder.accounts.models import User
from ladder.core.api import throttling
from ladder.core.isolation import isolated
from ladder.matches import counters, leases
from ladder.matches.models import Pair
from ladder.work import heartbeats, housekeeping
from tests.support import make, one_pair

pytestmark = pytest.mark.django_db

HOUR = timedelta(hours=1)


def test_a_bad_row_is_undone_and_logged_once_while_the_others_go_on(caplog):
    for name in ("bad", "good", "bad"):
        with isolated(name), transaction.atomic():
            make.user(name)
            if name == "bad":
                raise KeyError(name)
    assert [user.username for user in User.objects.all()] == ["good"]
    assert caplog.text.count("Skipped bad") == 1


def test_a_change_that_did_not_commit_is_not_logged(caplog, monkeypatch):
    def full_disk(name):
        raise OperationalError("database or disk is full")

    make.pairs(make.version(), make.version())
    monkeypatch.setattr(counters, "add", full_disk)
    with pytest.raises(OperationalError):
        leases.report_fault(one_pair.claim(), "The fork server died.")
    assert (Pair.objects.get().status, caplog.text) == ("running", "")


def test_a_lease_from_before_the_step_holds_no_pair_up():
    make.pairs(make.version(), make.version())
    one_pair.claim()
    Pair.objects.update(lease_expires=timezone.now() + HOUR)
    leases.sweep()
    assert Pair.objects.get().status == "queued"


def test_no_limit_on_requests_outlasts_the_step():
    meter = throttling.Meter()
    assert [meter.admit("user 1", minute, limit=1) for minute in (60, 60, 0)] == [True, False, True]
    cache.set("stale", 1, HOUR.total_seconds())
    cache.set("fresh", 1, 600)
    housekeeping.clear_counts()
    assert cache.get_many(["stale", "fresh"]) == {"fresh": 1}


@pytest.mark.django_db(transaction=True)
def test_requests_that_are_counted_at_once_all_count():
    def count():
        for _ in range(15):
            throttling._add("caller", 1)
        connection.close()

    threads = [threading.Thread(target=count) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert cache.get("caller") == 60


def test_health_is_degraded_while_a_worker_beats_and_plays_nothing(client):
    heartbeats.worker_beat(2, Confinement(kind="landlock", layers=[], problem=""))
    heartbeats.scheduler_beat()
    make.pairs(make.version(), make.version(), 2)
    Pair.objects.update(created=timezone.now() - HOUR)
    assert client.get("/healthz").json()["workers"] is False
    one_pair.claim()
    assert client.get("/healthz").json()["status"] == "ok"
