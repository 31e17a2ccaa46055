from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from engine.log import verify
from ladder.matches.logs import log_of, outputs_for
from ladder.matches.models import Kind, Match, Output, StoredLog
from ladder.matches.queue import NewPair, enqueue
from ladder.matches.retention import remove_expired
from ladder.work.play import play
from tests.support import make, one_pair

pytestmark = pytest.mark.django_db

TALKS = "print('hello')\n" + make.RANDOM


def test_a_stored_log_is_the_log_that_was_played(arena):
    first, second = make.version(), make.version()
    make.pairs(first, second)
    pair = one_pair.claim()
    legs = play(arena, pair)
    one_pair.store(pair, legs)
    log = log_of(Match.objects.get(leg=1))
    verify(log)
    assert all(log[key] == value for key, value in legs[1].log.items() if key != "players")
    assert [player["version_id"] for player in log["players"]] == [second.pk, first.pk]
    assert (log["sequence"], log["pair"], log["kind"]) == (2, pair.pk, "ladder")


def test_sequences_follow_the_order_of_finishing_and_not_of_ids(arena):
    make.pairs(make.version(), make.version(), 2)
    early, late = one_pair.claim(), one_pair.claim()
    for pair in (late, early):
        one_pair.store(pair, play(arena, pair))
    assert list(Match.objects.order_by("id").values_list("sequence", flat=True)) == [3, 4, 1, 2]


def test_a_match_belongs_to_the_versions_that_it_was_queued_with(work):
    old = make.version(name="mine")
    make.pairs(old, make.version())
    new = make.version(old.bot.owner, "mine", source=make.FORFEITS)
    work()
    assert not new.seats.exists()
    assert not any(seat.match.forfeited for seat in old.seats.all())


def test_the_pairs_score_is_its_first_versions(work):
    (pair,) = make.pairs(make.version(), make.version(source=make.FORFEITS))
    work()
    pair.refresh_from_db()
    assert (pair.wins, pair.draws, pair.losses) == (2, 0, 0)
    assert [(m.winner, m.reason) for m in pair.matches.order_by("leg")] == [
        (0, "illegal"),
        (1, "illegal"),
    ]


def test_output_goes_to_its_owner_alone(work):
    talker, rival = make.version(source=TALKS), make.version()
    make.pairs(talker, rival)
    work()
    match = Match.objects.get(leg=0)
    assert outputs_for(match, talker.bot.owner) == {0: {"prints": [[0, "hello\n"]], "error": ""}}
    assert outputs_for(match, rival.bot.owner) == {1: {"prints": [], "error": ""}}
    assert outputs_for(match, AnonymousUser()) == {}


def test_retention_removes_old_output_and_ladder_logs_and_nothing_else(work, settings):
    meeting = NewPair([make.version(source=TALKS), make.version()])
    for kind in (Kind.LADDER, Kind.TOURNAMENT):
        enqueue(kind, [meeting])
    work()
    Match.objects.update(finished=timezone.now() - timedelta(days=40))
    (recent,) = enqueue(Kind.LADDER, [meeting])
    work()
    results = list(Match.objects.order_by("id").values())

    remove_expired()
    assert {output.match.pair for output in Output.objects.all()} == {recent}
    assert StoredLog.objects.count() == 6

    settings.KEEP_LADDER_LOG_DAYS = 30
    remove_expired()
    kept = [log_of(match) is not None for match in Match.objects.order_by("id")]
    assert kept == [False, False, True, True, True, True]
    assert list(Match.objects.order_by("id").values()) == results


def test_a_time_from_a_wrong_clock_does_not_hold_retention_up(work):
    make.pairs(make.version(source=TALKS), make.version())
    work()
    Match.objects.update(finished=timezone.now() - timedelta(days=40))
    Match.objects.filter(leg=0).update(finished=timezone.now() + timedelta(days=400))
    remove_expired()
    assert not Output.objects.exists()


def test_a_result_is_logged_only_once_it_has_committed(
    arena, caplog, django_capture_on_commit_callbacks
):
    caplog.set_level("INFO", "ladder.matches.results")
    make.pairs(make.version(), make.version(source=make.FORFEITS))
    pair = one_pair.claim()
    with django_capture_on_commit_callbacks(execute=True):
        one_pair.store(pair, play(arena, pair))
        assert "winner=" not in caplog.text
    assert caplog.text.count("winner=") == 2
