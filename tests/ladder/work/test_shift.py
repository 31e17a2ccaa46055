import threading

import pytest
from django.db import connection

from ladder.matches import leases, queue
from ladder.matches.models import Pair, Status
from ladder.roster.models import Code
from ladder.work import shift
from tests.support import make
from tests.support.processes import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(shift, "PAUSE_AFTER_FAULT_SECONDS", 0)
    monkeypatch.setattr(shift, "RENEW_SECONDS", 0)


def test_a_pair_that_we_cannot_play_fails_with_its_cause_and_the_shift_goes_on(worker_arena):
    damaged = make.version()
    Code.objects.filter(pk=damaged.sha256).update(archive=b"not a zip")
    make.pairs(damaged, make.version())
    make.pairs(make.version(), make.version())
    shift.Shift(worker_arena).work()
    failed, played = Pair.objects.order_by("id")
    assert (failed.status, failed.faults) == (Status.FAILED, leases.ATTEMPTS)
    assert "zip" in failed.last_fault
    assert played.status == Status.FINISHED


def test_a_long_pair_renews_its_lease_and_is_dropped_once_cancelled(worker_arena):
    make.pairs(make.version(source=make.SLEEPS), make.version(source=make.SLEEPS))

    def work():
        shift.Shift(worker_arena).work()
        connection.close()

    worker = threading.Thread(target=work)
    worker.start()
    first_expiry = wait_for(lambda: Pair.objects.get().lease_expires, "the claim")
    wait_for(lambda: Pair.objects.get().lease_expires > first_expiry, "a renewal")
    queue.cancel(Pair.objects.all())
    worker.join()
    assert (Pair.objects.get().status, Pair.objects.get().faults) == (Status.CANCELLED, 0)
