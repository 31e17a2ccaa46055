from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from ladder.ratings import history
from ladder.ratings.models import Ladder, RatingPoint
from ladder.ratings.services import refit
from tests.ladder.ratings.scores import house, score
from tests.support import make

pytestmark = pytest.mark.django_db


def add_points(version, moments):
    RatingPoint.objects.bulk_create(
        RatingPoint(version=version, at=at, elo=1500, elo_low=1400, elo_high=1600, matches=2)
        for at in moments
    )


def test_a_bots_history_runs_through_its_versions_oldest_first():
    greedy, first = house(), make.version()
    score(first, greedy, wins=5, losses=5)
    refit()
    score(make.version(first.bot.owner, first.bot.name), greedy, wins=15, losses=5)
    refit()
    points = RatingPoint.objects.of_bot(first.bot_id)
    assert [(point.version.number, point.matches) for point in points] == [(1, 10), (2, 20)]


def test_a_steady_rating_adds_ever_fewer_points():
    greedy, version = house(), make.version()
    score(version, greedy, wins=500, losses=500)
    for _ in range(20):
        score(version, greedy, wins=5, losses=5)
        refit()
    assert 2 <= version.history.count() <= 3


def test_a_rating_that_moves_without_playing_gets_a_point():
    greedy, middle, idle = house(), make.version(), make.version()
    score(middle, idle, wins=100, losses=100)
    score(middle, greedy, wins=100, losses=100)
    refit()
    score(middle, greedy, wins=200)
    refit()
    assert [round(p.elo, -1) for p in RatingPoint.objects.of_bot(idle.bot_id)] == [1500, 1690]


def test_old_points_thin_to_the_last_of_each_day_and_then_of_each_week():
    now, version = datetime(2030, 6, 30, 23, 30, tzinfo=UTC), make.version()  # a Sunday
    recent, older, oldest = (
        [now - timedelta(days=days, hours=hours) for hours in range(0, span * 24, 6)]
        for days, span in ((0, 2), (7, 3), (70, 14))
    )
    add_points(version, recent + older + oldest)
    history.thin("vanguard", now)
    kept = list(version.history.order_by("-at").values_list("at", flat=True))
    assert kept == recent + older[::4] + oldest[::28]


def test_the_first_fit_of_a_day_thins_the_history():
    greedy, version = house(), make.version()
    refit()
    add_points(version, [timezone.now() - timedelta(days=5)] * 3)
    Ladder.objects.update(fitted_at=timezone.now() - timedelta(days=1))
    score(greedy, make.version(), wins=2)
    refit()
    assert version.history.count() == 1
