"""Real threads, each with its own connection, on whichever database the suite uses."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from ladder.core.errors import Refused
from ladder.matches.models import Pair
from ladder.tournaments import entries, services
from ladder.tournaments.models import Tournament
from tests.ladder.tournaments import cups
from tests.support import make

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(*jobs):
    """Returns how many were refused."""
    barrier = Barrier(len(jobs))

    def run(job):
        try:
            connection.ensure_connection()
            barrier.wait(60)
            job()
        except Refused:
            return 1
        finally:
            connection.close()
        return 0

    with ThreadPoolExecutor(len(jobs)) as pool:
        return sum(pool.map(run, jobs))


def test_workers_that_finish_a_round_together_advance_it_exactly_once(caplog):
    def finish(pair):
        cups.score(Pair.objects.filter(pk=pair.pk))
        services.advance_all()

    cup = cups.started("round-robin", 6)
    for round in range(1, 6):
        assert cups.look(cup).tournament.round == round
        at_once(*(partial(finish, pair) for pair in Pair.objects.queued()))
        at_once(*[services.advance_all] * 3)
    overview = cups.look(cup)
    assert cup.status == "finished"
    assert Counter(line.fixture.round for line in overview.lines) == dict.fromkeys(range(1, 6), 3)
    assert Pair.objects.count() == 15
    assert "Skipped tournament" not in caplog.text


def test_two_schedulers_and_the_organiser_start_it_once(caplog):
    cup = cups.opened("swiss", 4, pairs=2)
    Tournament.objects.update(starts_at=timezone.now())
    by_hand = partial(services.start, user=cup.organiser, tournament=cup)
    at_once(services.advance_all, services.advance_all, by_hand)
    assert (len(cups.look(cup).lines), Pair.objects.count()) == (2, 4)
    assert "Skipped tournament" not in caplog.text


def test_entries_sent_together_cannot_pass_the_limit():
    cup, author = cups.opened(), make.user()
    jobs = [
        partial(
            entries.enter,
            user=author,
            tournament=Tournament.objects.get(),
            version=make.version(author),
        )
        for _ in range(4)
    ]
    assert at_once(*jobs) == 3
    assert cup.entries.count() == 1


def test_a_cancel_that_meets_the_draw_of_a_round_leaves_nothing_queued():
    cup = cups.started("swiss", 8)
    cups.score(Pair.objects.all())
    at_once(services.advance_all, partial(services.cancel, user=cup.organiser, tournament=cup))
    assert cups.look(cup).tournament.status == "cancelled"
    assert not Pair.objects.open().exists()
