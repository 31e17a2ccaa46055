import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from ladder.matches.models import Kind, Match, Pair
from ladder.ratings import fitting, queueing
from ladder.ratings.leaderboard import leaderboard
from ladder.ratings.models import Ladder, Rating, StoredProspects, Tally
from ladder.ratings.services import refit, top_up
from ladder.roster import services as roster
from ladder.roster.models import Version
from tests.ladder.ratings.scores import house, score, statements
from tests.support import make

pytestmark = pytest.mark.django_db


def elo(version):
    return Rating.objects.get(version=version).elo


def tick(room=40):
    refit()
    return top_up(room)


def test_both_seatings_add_to_one_tally_in_three_queries():
    first, second = make.version(), make.version()
    score(first, second, wins=1, draws=1)
    assert statements(lambda: score(second, first, wins=2)) == ["UPDATE", "SELECT", "INSERT"]
    assert list(Tally.objects.values_list("first", "wins", "draws", "losses")) == [
        (first.pk, 1, 1, 2)
    ]


@pytest.mark.django_db(transaction=True)
def test_workers_and_schedulers_at_once_lose_no_result():
    first, second = house(), make.version()

    def worker(number):
        for _ in range(10):
            with transaction.atomic():
                score(*((first, second) if number % 2 else (second, first)), wins=2)
            refit()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(worker, range(4)))
    Ladder.objects.update(lease_expires=None)
    refit()
    assert list(Tally.objects.values_list("wins", "losses")) == [(40, 40)]
    assert [(row.matches, round(row.elo)) for row in leaderboard("vanguard")] == [(80, 1500)] * 2


def test_a_resting_site_reads_three_times_a_tick_and_writes_nothing():
    score(house(), make.version(), wins=500, losses=500)
    assert tick() == 0
    assert Ladder.objects.of("vanguard").resting
    assert statements(tick) == ["SELECT"] * 3


def test_a_new_version_or_a_narrower_setting_wakes_a_resting_ladder(settings):
    score(house(), make.version(), wins=500, losses=500)
    assert tick() == 0
    settings.LADDER_REST_INTERVAL = 5
    assert tick(3) == 3
    settings.LADDER_REST_INTERVAL = 25
    assert tick() == 0
    newcomer = make.version()
    assert tick() == Pair.objects.filter(version_ids__0=newcomer.pk, kind=Kind.LADDER).count() > 0


def test_a_fit_waits_for_another_scheduler_until_its_lease_ends():
    score(house(), make.version(), wins=2)
    Ladder.objects.update(lease_expires=timezone.now() + Ladder.LEASE)
    refit()
    assert not Rating.objects.exists()
    Ladder.objects.update(lease_expires=timezone.now())
    refit()
    assert Rating.objects.count() == 2


def test_a_clock_that_steps_back_holds_up_no_fit():
    score(house(), make.version(), wins=2)
    Ladder.objects.update(lease_expires=timezone.now() + timedelta(hours=1))
    refit()
    assert Rating.objects.count() == 2


def test_a_ladder_that_cannot_be_fitted_or_read_stops_no_other(monkeypatch, caplog):
    for game in ("vanguard", "nine-nations") * 2:
        make.version(game=game)
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "pinned_bot", {"nine-nations": "greedy"}.__getitem__)
        assert tick() == Pair.objects.filter(game="nine-nations").count() > 0
    assert "Skipped the fit of vanguard" in caplog.text

    Pair.objects.all().delete()
    Ladder.objects.update(lease_expires=None)
    refit()
    StoredProspects.objects.filter(ladder="vanguard").update(data=b"torn")
    assert top_up(40) == Pair.objects.filter(game="nine-nations").count() > 0


def test_the_scheduler_asks_whether_a_fit_is_due_and_makes_matches_without_scipy():
    code = (
        "import sys, django; django.setup(); import ladder.ratings.services;"
        "print('numpy' in sys.modules); import ladder.ratings.queueing;"
        "print('scipy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"] * 2


def test_only_the_houses_greedy_pins_the_scale():
    impostor, greedy = make.version(name="greedy"), house()
    score(impostor, greedy, wins=3000, losses=1000)
    refit()
    assert (elo(greedy), round(elo(impostor))) == (1500, 1691)


def test_a_new_greedy_takes_the_pin_only_once_it_is_measured():
    old, rival = house(), make.version()
    score(old, rival, wins=200, losses=200)
    new = house()
    score(new, rival, wins=2)
    refit()
    assert elo(old) == 1500 < elo(new)
    score(new, rival, wins=150, losses=50)
    refit()
    assert elo(old) < elo(new) == 1500


def test_a_retired_versions_rating_follows_later_evidence():
    greedy, middle, retired = house(), make.version(), make.version(status="standby")
    score(middle, retired, wins=500, losses=500)
    score(middle, greedy, wins=10, losses=10)
    refit()
    score(middle, greedy, wins=2990, losses=990)
    refit()
    assert elo(retired) == pytest.approx(1691, abs=1)


def test_the_queue_is_as_long_as_the_workers_recent_pace_allows(work):
    make.version(), make.version(), make.version()
    assert [tick(), tick()] == [6, 0]
    work()
    Version.objects.update(seconds=0.01)
    Match.objects.update(finished=timezone.now() - timedelta(minutes=1))
    assert tick() == 6
    # However slow this test runs, those matches count as just finished.
    Match.objects.finished().update(finished=timezone.now() + timedelta(hours=1))
    assert [tick(2), tick(), tick()] == [2, 4, 0]


def test_both_games_share_the_queue(monkeypatch):
    monkeypatch.setattr(queueing, "STARTING_PAIRS", 100)
    for game in ("vanguard", "nine-nations"):
        for _ in range(3):
            make.version(game=game)
    assert tick(20) == Pair.objects.count() == 20
    assert {tuple(each.bot.game for each in pair.lineup) for pair in Pair.objects.all()} == {
        ("vanguard", "vanguard"),
        ("nine-nations", "nine-nations"),
    }
    assert top_up(0) == 0


def test_a_paused_ladder_queues_nothing_but_still_rates():
    score(house(), make.version(), wins=2)
    Ladder.objects.update(paused=True)
    assert tick() == 0
    assert leaderboard("vanguard")[0].matches == 2


def test_a_version_withdrawn_since_the_fit_is_not_queued(monkeypatch):
    monkeypatch.setattr(queueing, "STARTING_PAIRS", 100)
    gone, *others = (make.version() for _ in range(6))
    refit()
    roster.withdraw(user=gone.bot.owner, bot=gone.bot)
    assert top_up(40) > 0
    assert {pk for pair in Pair.objects.all() for pk in pair.version_ids} <= {v.pk for v in others}


def test_untimed_versions_play_one_pair_until_their_speed_is_known():
    house(), house("random")
    Version.objects.update(seconds=None)
    assert [tick(), tick()] == [1, 0]
    Version.objects.update(seconds=0.01)
    assert tick() > 1
