import threading
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.matches import leases, queue
from ladder.matches.models import Match, Pair, Status
from ladder.ratings.models import Tally
from ladder.ratings.rebuild import tally_errors
from ladder.roster.models import Code, Version
from ladder.work import shift
from ladder.work.play import play
from ladder.work.store import store
from tests.support import make
from tests.support.processes import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(shift, "PAUSE_AFTER_FAULT_SECONDS", 0)
    monkeypatch.setattr(shift, "RENEW_SECONDS", 0)


def test_a_pair_that_we_cannot_play_fails_with_its_cause_and_the_shift_goes_on(arena):
    damaged = make.version()
    Code.objects.filter(pk=damaged.sha256).update(archive=b"not a zip")
    make.pairs(damaged, make.version())
    make.pairs(make.version(), make.version())
    shift.Shift(arena).work()
    failed, played = Pair.objects.order_by("id")
    assert (failed.status, failed.faults) == (Status.FAILED, leases.ATTEMPTS)
    assert "zip" in failed.last_fault
    assert played.status == Status.FINISHED


def test_a_long_pair_renews_its_lease_and_is_dropped_once_cancelled(arena):
    make.pairs(make.version(source=make.SLEEPS), make.version(source=make.SLEEPS))

    def work():
        shift.Shift(arena).work()
        connection.close()

    worker = threading.Thread(target=work)
    worker.start()
    first_expiry = wait_for(lambda: Pair.objects.get().lease_expires, "the claim")
    wait_for(lambda: Pair.objects.get().lease_expires > first_expiry, "a renewal")
    queue.cancel(Pair.objects.all())
    worker.join()
    assert (Pair.objects.get().status, Pair.objects.get().faults) == (Status.CANCELLED, 0)


def test_quick_pairs_are_claimed_together_but_no_slow_or_spoiled_one():
    quick, slow = make.version(), make.version()
    Version.objects.filter(pk=slow.pk).update(seconds=5)
    for rival in (make.version(), make.version(), slow, make.version(), make.version()):
        make.pairs(quick, rival)
    Pair.objects.filter(pk=Pair.objects.latest("id").pk).update(faults=1)
    assert [len(batch) for batch in iter(leases.claim, [])] == [2, 1, 1, 1]


def test_a_batch_that_proves_slow_gives_its_other_pairs_back(arena, monkeypatch):
    monkeypatch.setattr(leases, "BATCH_SECONDS", 0.15)
    naps = make.version(source=f"import time\ntime.sleep(0.2)\n{make.FORFEITS}")
    make.pairs(naps, make.version(), 3)
    shift.Shift(arena, stopping=Pair.objects.filter(status=Status.FINISHED).exists).work()
    found = list(Pair.objects.order_by("id").values_list("status", "faults"))
    assert found == [(Status.FINISHED, 0), (Status.QUEUED, 0), (Status.QUEUED, 0)]


def test_a_cancelled_pair_costs_its_batch_nothing(arena):
    make.pairs(make.version(), make.version(source=make.FORFEITS), 3)
    batch = leases.claim()
    played = [(pair, play(arena, pair)) for pair in batch]
    queue.cancel(Pair.objects.filter(pk=batch[1].pk))
    store(played)
    sequences = Match.objects.order_by("id").values_list("sequence", flat=True)
    assert list(sequences) == [1, 2, None, None, 3, 4]
    assert (Tally.objects.get().wins, tally_errors()) == (4, [])


def test_a_bundle_is_fetched_once_however_large(arena):
    large = make.version(source=f"{make.FORFEITS}#{'x' * 300_000}\n")
    make.pairs(large, make.version(), 2)
    first, second = leases.claim()
    play(arena, first)
    with CaptureQueriesContext(connection) as queries:
        play(arena, second)
    assert not queries.captured_queries


def test_a_cold_start_leaves_a_versions_speed_after_a_few_writes(arena, settings):
    settings.LUCK = False
    version, rival = make.version(), make.version()
    Version.objects.update(seconds=0.084)
    make.pairs(version, rival, 64)
    legs = play(arena, Pair.objects.first())
    legs = [
        replace(leg, reports=tuple(replace(report, seconds=0.027) for report in leg.reports))
        for leg in legs
    ]
    with CaptureQueriesContext(connection) as queries:
        while batch := leases.claim():
            store([(pair, legs) for pair in batch])
    assert Version.objects.get(pk=version.pk).seconds == pytest.approx(0.027, rel=0.2)
    assert sum('UPDATE "roster_version"' in query["sql"] for query in queries) < 20
