import pytest

from ladder.accounts import services as accounts
from ladder.challenges import services
from ladder.challenges.models import Challenge
from ladder.core.errors import Refused
from ladder.matches import queue
from ladder.matches.models import Match, Pair, Status
from ladder.ratings.models import Tally
from ladder.roster.services import disable
from tests.support import make

pytestmark = pytest.mark.django_db


def start(version=None, opponent=None, *, pairs=3, **options):
    version = version or make.version()
    return services.start(
        challenger=version.bot.owner,
        version=version,
        opponent=opponent or make.version(),
        pairs=pairs,
        **options,
    )


def now():
    return Challenge.objects.with_score().get()


@pytest.fixture(autouse=True)
def short_batches(monkeypatch):
    monkeypatch.setattr(services, "AHEAD", 4)


def test_a_challenge_plays_exactly_its_pairs_and_moves_no_rating(work):
    start(opponent=make.version(source=make.FORFEITS), pairs=7)
    work()
    assert (now().status, now().verdict) == ("finished", "")
    assert (now().series.wins, now().series.draws, now().series.losses) == (14, 0, 0)
    assert not Tally.objects.exists()


@pytest.mark.parametrize("verdict", ["stronger", "not-stronger"])
def test_a_sequential_challenge_stops_by_itself(work, verdict):
    sides = [make.version(), make.version(source=make.FORFEITS)]
    start(*(sides if verdict == "stronger" else sides[::-1]), pairs=500, sequential=True)
    work()
    assert (now().status, now().verdict) == ("finished", verdict)
    assert now().series.finished_pairs < 50
    assert (now().evidence().estimate().low > 0) == (verdict == "stronger")


def test_a_sequential_challenge_is_undecided_at_its_limit(work):
    start(pairs=1, sequential=True)
    work()
    assert now().verdict == "undecided"


def test_only_the_challenger_or_staff_cancels():
    challenge = start()
    with pytest.raises(Refused, match="Only its challenger"):
        services.cancel(user=make.user(), challenge=challenge)
    services.cancel(user=challenge.challenger, challenge=challenge)
    services.advance_all()
    assert now().status == "cancelled"
    assert set(Match.objects.values_list("status", flat=True)) == {"cancelled"}


def test_a_challenge_ends_when_a_bot_in_it_is_disabled():
    disable(start().opponent.bot)
    services.advance_all()
    assert (now().status, now().cancel_reason) == ("cancelled", "opponent-disabled")


def test_a_challenge_whose_opponent_leaves_says_so(client):
    challenge = start()
    accounts.delete(challenge.opponent.bot.owner)
    services.advance_all()
    assert "owner has left the site" in client.get(challenge.get_absolute_url()).text
    assert "has left" in client.get(f"/api/v1/challenges/{challenge.pk}/").json()["cancel_reason"]


def test_a_challenge_that_raises_stops_no_other(monkeypatch, caplog):
    broken, sound = start(), start()
    disable(sound.opponent.bot)
    advance = services._advance
    monkeypatch.setattr(
        services, "_advance", lambda each: 1 / 0 if each == broken else advance(each)
    )
    services.advance_all()
    sound.refresh_from_db()
    assert sound.status == "cancelled"
    assert f"Skipped challenge {broken.pk}" in caplog.text


def test_a_sequential_challenge_counts_pairs_in_the_order_of_queueing(monkeypatch):
    monkeypatch.setattr(services, "AHEAD", 60)
    start(pairs=60, sequential=True)
    ids = list(Pair.objects.order_by("id").values_list("id", flat=True))

    def finish(pairs, *, winner):
        queue.move(Pair.objects.filter(pk__in=pairs), Status.FINISHED)
        for leg, seat in enumerate([winner, 1 - winner]):
            make.result(Match.objects.filter(pair__in=pairs, leg=leg), winner=seat)
        services.advance_all()

    finish(ids[30:], winner=0)  # the challenger's wins are quick, and its losses slow
    assert now().status == "running"
    finish(ids[:30], winner=1)
    assert now().verdict == "not-stronger"


def test_a_challenge_that_failed_on_our_side_goes_on_after_a_retry(work):
    start(pairs=2)
    queue.move(Pair.objects.filter(pk=Pair.objects.first().pk), Status.FAILED)
    work()
    assert now().status == "failed"
    queue.retry(Pair.objects.all())
    work()
    assert (now().status, now().series.finished_pairs) == ("finished", 2)


def test_opponents_are_active_bots_of_the_game_or_ones_own_versions():
    mine = make.version()
    assert start(mine, make.version(mine.bot.owner, status="standby")).status == "running"
    for opponent, words in [
        (mine, "other than the version itself"),
        (make.version(status="standby"), "on standby"),
        (make.version(status="checking"), "it is checking"),
        (make.version(game="nine-nations"), "another game"),
    ]:
        with pytest.raises(Refused, match=words):
            start(mine, opponent)


def test_quotas_name_their_limits_and_spare_staff():
    mine = make.version()
    with pytest.raises(Refused, match="500 pairs"):
        start(mine, pairs=501)
    for _ in range(3):
        start(mine)
    with pytest.raises(Refused, match="3 open challenges"):
        start(mine)
    mine.bot.owner.is_staff = True
    assert start(mine, pairs=501).status == "running"
