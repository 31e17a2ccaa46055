"""Ladders of other shapes than two seats by place, played by a real worker."""

import pytest
from django.core.management import CommandError, call_command

from engine import registry
from engine.outcome import Finish
from ladder.matches.models import Kind, Match, Pair
from ladder.matches.queue import NewPair, enqueue
from ladder.ratings import rebuild
from ladder.ratings.leaderboard import leaderboard, rank_of, rivals
from ladder.ratings.models import Rating, ScoreTally
from ladder.ratings.seasons import close_season
from ladder.ratings.services import refit, top_up
from ladder.roster import services as roster
from ladder.roster.models import Version
from tests.ladder.ratings.scores import count, house
from tests.support import make
from tests.support.examples import KINDS, example_path

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def offered(monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", ",".join(map(example_path, KINDS)))
    registry._offer.cache_clear()


def always(action):
    return make.version(
        game="dilemma", name=action, source=f"def act(turn):\n    return {action!r}\n"
    )


def test_four_seats_keep_an_owners_bots_apart_and_a_forfeit_spoils_nothing(work, monkeypatch):
    filler, mine = house("random", game="tron"), make.version(game="tron")
    also_mine = make.version(mine.bot.owner, game="tron")
    broken = make.version(game="tron", source=make.FORFEITS)
    refit()
    assert top_up(40) > 0
    lineups = [pair.version_ids for pair in Pair.objects.all()]
    assert all(len(each) == 4 and not {mine.pk, also_mine.pk} <= set(each) for each in lineups)
    Pair.objects.all().delete()

    enqueue(Kind.LADDER, [NewPair([mine, filler, broken, filler])] * 2)
    work()
    refit()
    before = {row.version_id: row for row in leaderboard("tron")}
    assert [before[each.pk].matches for each in (mine, filler, broken, also_mine)] == [8, 8, 8, 0]
    assert [(each.wins, each.losses) for each in rivals(broken)] == [(0, 8), (0, 8)]
    assert [each.matches for each in rivals(mine)] == [8, 8]

    monkeypatch.setattr(rebuild, "MATCHES_READ_AT_ONCE", 3)
    call_command("rebuild_ratings", "--check")
    call_command("rebuild_ratings")
    assert {row.version_id: row for row in leaderboard("tron")} == before


def test_scores_are_played_counted_and_rebuilt_without_the_gift_of_a_crash(work, client):
    kind, mean = always("cooperate"), always("defect")
    broken = make.version(game="dilemma", source=make.FORFEITS)
    enqueue(Kind.LADDER, [NewPair([kind, mean]), NewPair([broken, mean])] * 2)
    work()
    refit()
    before = leaderboard("dilemma")
    assert [(row.version_id, row.score, row.elo, row.matches) for row in before] == [
        (mean.pk, 250, None, 8),
        (kind.pk, 0, None, 4),
        (broken.pk, 0, None, 4),
    ]
    assert [(each.version_id, each.mean_score) for each in rivals(mean)] == [
        (kind.pk, 250),
        (broken.pk, None),
    ]

    balance = client.get("/games/dilemma/balance/").context["balance"]
    assert (balance.matches, balance.seats, balance.first_mover_percent) == (2, [125, 125], None)

    ScoreTally.objects.filter(version=kind).update(total=99)
    with pytest.raises(CommandError, match="the tally has 4 played and a score of 99 on 2 seeds"):
        call_command("rebuild_ratings", "--check")
    call_command("rebuild_ratings")
    assert leaderboard("dilemma") == before


def test_one_seat_plays_alone_on_fresh_seeds(work):
    version = make.version(game="twenty48")
    refit()
    seeds = top_up(3)
    work()
    refit()
    assert len(set(Pair.objects.values_list("seed"))) == seeds > 1
    scores = Match.objects.values_list("seats__score", flat=True)
    assert Rating.objects.get(version=version).score == pytest.approx(sum(scores) / seeds)


@pytest.fixture
def scored():
    low, high = always("cooperate"), always("defect")
    for seed in range(12):
        count([low, high], [[Finish(2, 0.25), Finish(1, 140 + seed % 2)]] * 2)
    refit()
    always("new")
    return Version.objects.get(pk=low.pk), Version.objects.get(pk=high.pk)


def test_the_api_and_a_season_give_scores_with_no_elo(scored, client):
    low, high = scored
    rows = client.get("/api/v1/games/dilemma/leaderboard/").json()["results"]
    assert [(row["rank"], row["score"], row["elo"], row["elo_low"]) for row in rows] == [
        (1, pytest.approx(140.5), None, None),
        (2, pytest.approx(0.25), None, None),
        (None, None, None, None),
    ]
    assert rows[0]["score_low"] < 140.5 < rows[0]["score_high"]
    assert [rank_of(high), rank_of(low)] == [1, 2]
    assert [each.version for each in Rating.objects.best_first()] == [high, low]
    season = close_season(game="dilemma", name="Autumn")
    assert client.get(f"/api/v1/seasons/{season.pk}/standings/").json()["results"] == rows


def test_every_page_shows_a_score_and_no_elo(scored, client):
    _, high = scored
    season = close_season(game="dilemma", name="Autumn").get_absolute_url()
    client.force_login(make.user(is_staff=True))
    bot = high.bot.get_absolute_url()
    pages = ["/", "/games/dilemma/", season, bot, f"{bot}rivals/", "/class/?game=dilemma"]
    downloads = ["/games/dilemma/leaderboard.csv", f"{season}standings.csv", "/class/dilemma.csv"]
    for url in (*pages, high.bot.owner.get_absolute_url(), *downloads):
        text = client.get(url).text
        assert "140.5" in text, url
        assert "Elo" not in text or url == "/", url
    assert 'class="history"' in client.get(bot).text


def test_a_version_whose_rivals_have_all_left_waits_for_new_ones_or_keeps_its_score(scored, client):
    low, high = scored
    roster.withdraw(user=low.bot.owner, bot=low.bot)
    refit()
    assert [(row.score, row.rank) for row in leaderboard("dilemma")] == [(None, None)] * 2
    assert client.get(high.bot.get_absolute_url()).status_code == 200
    roster.withdraw(user=high.bot.owner, bot=high.bot)
    refit()
    assert Rating.objects.get(version=low).score == pytest.approx(0.25)
