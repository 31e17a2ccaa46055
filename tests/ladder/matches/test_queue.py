from collections import Counter

import pytest

from bots.limits import Clock, Limits
from ladder.matches import leases, queue
from ladder.matches.models import Kind, Match, Pair, Status
from ladder.matches.queue import NewPair, enqueue
from ladder.roster.players import Player
from tests.support import make, one_pair

pytestmark = pytest.mark.django_db


def meetings(count, *, seconds=0.01):
    first, second = make.version(), make.version()
    first.seconds = seconds
    return [NewPair([first, second])] * count


def claimed(count):
    return [one_pair.claim() for _ in range(count)]


def test_a_pair_is_two_matches_with_the_seats_swapped():
    a, b = make.version(), make.version()
    make.pairs(a, b)
    seats = [match.players for match in Match.objects.order_by("id").with_players()]
    assert seats == [[Player.of(a), Player.of(b)], [Player.of(b), Player.of(a)]]


def test_a_pair_keeps_the_limits_that_it_was_queued_with(settings):
    settings.MATCH_LIMITS = then = Limits(Clock(load=2, bank=3, increment=0.5), memory_mb=300)
    enqueue(Kind.LADDER, meetings(1))
    settings.MATCH_LIMITS = Limits()
    assert one_pair.claim().limits == then


def test_checks_go_before_everything_that_is_waiting():
    enqueue(Kind.LADDER, meetings(3))
    enqueue(Kind.CHALLENGE, meetings(3), flow="user 1")
    enqueue(Kind.CHECK, meetings(1), flow="user 2")
    assert one_pair.claim().kind == Kind.CHECK
    assert one_pair.claim(checks_only=True) is None


def test_one_users_many_checks_do_not_hold_up_anothers():
    enqueue(Kind.CHECK, meetings(10), flow="user 1")
    enqueue(Kind.CHECK, meetings(1), flow="user 2")
    assert "user 2" in [pair.flow for pair in claimed(2)]


def test_a_challenge_overtakes_the_ladder_without_starving_it():
    enqueue(Kind.LADDER, meetings(50))
    enqueue(Kind.CHALLENGE, meetings(50), flow="user 1")
    assert Counter(pair.kind for pair in claimed(25)) == {"challenge": 20, "ladder": 5}


def test_a_slow_bots_owner_gets_the_same_time_as_a_quick_ones():
    enqueue(Kind.CHALLENGE, meetings(50, seconds=0.39), flow="slow")  # twenty times the cost
    enqueue(Kind.CHALLENGE, meetings(50), flow="quick")
    assert Counter(pair.flow for pair in claimed(40)) == {"slow": 2, "quick": 38}


def test_cancelling_spares_what_has_finished(work):
    enqueue(Kind.LADDER, meetings(1))
    work()
    enqueue(Kind.LADDER, meetings(2))
    running = one_pair.claim()
    assert queue.cancel(Pair.objects.all()) == 2
    assert not leases.renew([running])
    assert Counter(Match.objects.values_list("status", flat=True)) == {
        Status.FINISHED: 2,
        Status.CANCELLED: 4,
    }


def test_a_retried_pair_does_not_wait_behind_those_queued_since():
    *earlier, last = enqueue(Kind.LADDER, meetings(20))
    queue.cancel(Pair.objects.filter(pk__in=[pair.pk for pair in earlier]))
    queue.move(Pair.objects.queued(), Status.FAILED)
    enqueue(Kind.LADDER, meetings(5))
    queue.retry(Pair.objects.all())
    assert one_pair.claim() == last


def test_a_users_checks_are_played_one_at_a_time():
    for _ in range(4):
        enqueue(Kind.CHECK, meetings(1), flow="user 1")
    enqueue(Kind.LADDER, meetings(3))
    assert [pair.kind for pair in claimed(3)] == ["check", "ladder", "ladder"]
    assert one_pair.claim(checks_only=True) is None


def test_a_flow_is_charged_the_time_that_it_really_took():
    for _ in range(2):
        enqueue(Kind.CHECK, meetings(1), flow="user 1")
    enqueue(Kind.LADDER, meetings(20))
    slow = one_pair.claim()
    queue.charge(slow, seconds=20)
    queue.move(leases.held([slow]), Status.FINISHED)
    assert {pair.kind for pair in claimed(20)} == {"ladder"}
    assert one_pair.claim(checks_only=True).flow == "user 1"


def test_a_flow_that_has_the_workers_to_itself_is_not_rewritten():
    enqueue(Kind.LADDER, meetings(3))
    before = set(Pair.objects.values_list("pk", "queue_position"))
    queue.charge(one_pair.claim(), seconds=20)
    assert set(Pair.objects.values_list("pk", "queue_position")) == before


@pytest.mark.parametrize("terms", [{"game": "gone"}, {"rules": 2}])
def test_a_worker_leaves_the_pairs_of_rules_that_it_lacks(terms):
    enqueue(Kind.LADDER, meetings(1))
    Pair.objects.update(**terms)
    [playable] = enqueue(Kind.LADDER, meetings(1))
    assert claimed(2) == [playable, None]
