import re
from dataclasses import asdict

import pytest
from django.urls import reverse

from ladder.core.errors import Refused
from ladder.ratings.leaderboard import leaderboard
from ladder.ratings.models import Ladder, Season
from ladder.ratings.seasons import close_season
from ladder.ratings.services import refit
from ladder.roster import services as roster
from tests.ladder.ratings.scores import house, score
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.fixture
def champion():
    greedy, champion = house(), make.version(make.user("ana"), "champion")
    make.version(name="unranked")
    score(champion, greedy, wins=300, losses=100)
    refit()
    return champion


def names(game="vanguard"):
    return [row.name for row in leaderboard(game)]


def test_standings_are_a_copy_that_later_results_do_not_change(champion):
    board = [asdict(row) for row in sorted(leaderboard("vanguard"), key=lambda row: -row.elo)]
    season = close_season(game="vanguard", name="Autumn")
    assert names() == ["champion", "greedy", "unranked"]
    score(champion, house(), losses=1000)
    refit()
    assert [{key: getattr(s, key) for key in board[0]} for s in season.standings.all()] == board


def test_a_provisional_leader_is_listed_above_weaker_ranked_bots(champion, client):
    score(make.version(name="leader"), champion, wins=28, losses=2)
    refit()
    season = close_season(game="vanguard", name="Autumn")
    rows = client.get(season.get_absolute_url()).context["page"]
    assert (rows[0].name, rows[0].rank) == ("leader", None)
    assert [row.elo for row in rows] == sorted((row.elo for row in rows), reverse=True)
    assert b",leader," in client.get(f"{season.get_absolute_url()}standings.csv").content


def test_for_a_new_class_only_the_house_stays_on_that_games_ladder(champion):
    make.version(name="elsewhere", game="nine-nations")
    season = close_season(game="vanguard", name="Autumn", standby=True)
    assert (names(), names("nine-nations")) == (["greedy"], ["elsewhere"])
    assert season.standings.count() == 3
    roster.activate(user=champion.bot.owner, version=champion)
    assert names() == ["champion", "greedy"]


@pytest.mark.parametrize(
    ("game", "name", "cause"),
    [
        ("chess", "Spring", "no such game"),
        ("vanguard", "  ", "from 1 to 60"),
        ("vanguard", "x" * 61, "from 1 to 60"),
        ("vanguard", "a\0b", "visible"),
        ("vanguard", " Autumn ", "already has"),
    ],
)
def test_a_refused_closing_changes_nothing(champion, game, name, cause):
    close_season(game="vanguard", name="Autumn")
    with pytest.raises(Refused, match=cause):
        close_season(game=game, name=name, standby=True)
    assert (Season.objects.count(), len(names())) == (1, 3)


def test_two_spellings_of_an_accent_are_one_name(champion):
    close_season(game="vanguard", name="Oto\u00f1o")
    with pytest.raises(Refused, match="already has"):
        close_season(game="vanguard", name="Oton\u0303o")


def test_staff_close_a_season_in_the_admin_once_and_for_good(champion, admin_client):
    add = reverse("admin:ratings_season_add")
    form = {"game": "vanguard", "name": "<b>2030</b>", "standby": "on"}
    warning = admin_client.post(add, form).text
    assert "1 would stay provisional and without a rank for good: user" in warning
    assert not Season.objects.exists()
    form["despite_provisional"] = "on"
    closed = admin_client.post(add, form, follow=True)
    season = Season.objects.get()
    assert closed.redirect_chain == [(season.get_absolute_url(), 302)]
    assert (season.standings.count(), names()) == (3, ["greedy"])

    assert "already exists" in admin_client.post(add, form).text
    assert "visible characters" in admin_client.post(add, form | {"name": "a\x07"}).text
    change = reverse("admin:ratings_season_change", args=[season.pk])
    assert "&lt;b&gt;2030" in admin_client.get(change).text
    assert admin_client.post(change, form).status_code == 403
    delete = reverse("admin:ratings_season_delete", args=[season.pk])
    assert admin_client.post(delete, {"post": "yes"}).status_code == 403


def test_staff_pause_a_ladder_in_the_admin(champion, admin_client):
    assert "vanguard" in admin_client.get(reverse("admin:ratings_ladder_changelist")).text
    admin_client.post(reverse("admin:ratings_ladder_change", args=["vanguard"]), {"paused": "on"})
    assert [ladder.game for ladder in Ladder.objects.filter(paused=True)] == ["vanguard"]


def test_the_button_on_a_games_seasons_opens_the_form_for_that_game(client):
    close_season(game="nine-nations", name="Spring")
    client.force_login(make.user(is_staff=True))
    tab = client.get("/games/nine-nations/seasons/").text
    form = client.get(re.search(r'href="([^"]+)">Close a season', tab)[1]).text
    assert '<option value="nine-nations" selected>' in form
