from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from ladder.matches import counters, leases, queue
from ladder.matches.models import Match, Pair, Status
from ladder.ratings.models import Tally
from ladder.work.play import play
from tests.support import make, one_pair


@pytest.fixture
def pair(db):
    make.pairs(make.version(), make.version())
    return one_pair.claim()


def statuses():
    return {
        *Pair.objects.values_list("status", flat=True),
        *(m.status for m in Match.objects.all()),
    }


def let_leases_run_out():
    Pair.objects.running().update(lease_expires=timezone.now() - timedelta(minutes=1))


def test_a_renewed_lease_outlives_the_sweeper(pair):
    let_leases_run_out()
    assert leases.renew([pair])
    leases.sweep()
    assert statuses() == {Status.RUNNING}


def test_a_silent_workers_pair_goes_back_to_the_queue(pair):
    let_leases_run_out()
    leases.sweep()
    assert statuses() == {Status.QUEUED}
    assert counters.read(counters.RETRIES) == 1


def test_a_late_result_does_not_count_and_the_new_holders_does(pair, arena):
    legs = play(arena, pair)
    let_leases_run_out()
    leases.sweep()
    again = one_pair.claim()
    one_pair.store(pair, legs)
    assert statuses() == {Status.RUNNING}
    one_pair.store(again, legs)
    assert statuses() == {Status.FINISHED}


def test_a_result_sent_twice_counts_once(pair, arena):
    legs = play(arena, pair)
    one_pair.store(pair, legs)
    one_pair.store(pair, legs)
    assert sorted(Match.objects.values_list("sequence", flat=True)) == [1, 2]
    assert counters.read(counters.MATCHES) == 2


def test_our_own_faults_end_in_failed_with_no_rating_change_until_a_retry(pair, work):
    for _ in range(leases.ATTEMPTS):
        leases.report_fault(pair, "The fork server died.")
        pair = one_pair.claim()
    assert pair is None
    assert statuses() == {Status.FAILED}
    assert not Tally.objects.exists()
    assert queue.retry(Pair.objects.all()) == 1
    work()
    assert statuses() == {Status.FINISHED}


def test_a_pair_handed_back_is_nobodys_fault(pair):
    leases.hand_back([pair])
    assert one_pair.claim().faults == 0


@pytest.mark.django_db(transaction=True)
def test_workers_that_claim_at_once_never_share_a_pair():
    queued = make.pairs(make.version(), make.version(), 40)

    def claim_all(_):
        mine = [pair.pk for pair in iter(one_pair.claim, None)]
        connection.close()
        return mine

    with ThreadPoolExecutor(4) as workers:
        taken = [pk for mine in workers.map(claim_all, range(4)) for pk in mine]
    assert sorted(taken) == [pair.pk for pair in queued]
