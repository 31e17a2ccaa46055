"""Closed seasons and ended tournaments keep the names that they had."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.matches.models import Pair
from ladder.ratings.models import Season, Standing
from ladder.ratings.seasons import close_season
from ladder.roster import services as roster
from ladder.roster.house import house_version
from ladder.tournaments import entries, services
from ladder.tournaments.models import Entry
from tests.ladder.tournaments import cups
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.fixture
def bot():
    return make.version(make.user("marisol"), "pioneer").bot


@pytest.fixture
def past(bot, work):
    """The addresses that tell of a season, of two cups that it won and of a cancelled one."""
    players = [bot.versions.get(), make.version(source=make.FORFEITS)]
    season = close_season(game="vanguard", name="Autumn")
    league, bracket, cancelled = (
        cups.started(format, players) for format in ("round-robin", "single-elimination", "swiss")
    )
    services.cancel(user=cancelled.organiser, tournament=cancelled)
    work()
    services.advance_all()
    pages = [each.get_absolute_url() for each in (season, league, bracket, cancelled)]
    return [
        *pages,
        *(f"{page}standings.csv" for page in pages),
        *(f"/api/v1{page}" for page in pages[1:]),
        *(f"/api/v1/seasons/{season.pk}/standings/", "/tournaments/"),
        league.fixtures.get().get_absolute_url(),
    ]


def showing(client, pages, word):
    return [page for page in pages if word in client.get(page).text]


def test_renaming_a_bot_or_its_owner_leaves_the_past_alone(client, bot, past):
    running = cups.started(players=[bot.versions.get(), make.version()])
    roster.rename(user=bot.owner, bot=bot, name="latecomer")
    User.objects.filter(pk=bot.owner_id).update(username="soledad")
    assert showing(client, past, "pioneer") == showing(client, past, "marisol") == past
    assert showing(client, past, "latecomer") == showing(client, past, "soledad") == []
    assert "soledad/latecomer" in client.get(running.get_absolute_url()).text


def test_a_deleted_account_leaves_no_name_there(client, bot, past):
    roster.rename(user=bot.owner, bot=bot, name="latecomer")
    accounts.delete(bot.owner)
    assert showing(client, past, "marisol") == showing(client, past, "pioneer") == []
    for model in (Standing, Entry):
        kept = model.objects.filter(version__bot=bot).values_list("owner", "name")
        assert set(kept) == {(f"deleted-{bot.owner_id}", "latecomer")}


def test_a_version_that_takes_a_deleted_accounts_place_has_its_own_names(bot):
    cup, other = cups.opened(players=[bot.versions.get()]), make.version()
    accounts.delete(bot.owner)
    entries.change(user=cup.organiser, entry=cup.entries.get(), version=other)
    assert str(cup.entries.get().player) == str(other)


def test_staff_can_rename_a_bot_and_only_they_can_change_the_past(client, bot, past):
    rename = f"{bot.get_absolute_url()}rename/"
    client.force_login(bot.owner)
    client.post(rename, {"name": "rude", "in_the_past": "on"}, follow=True)
    assert showing(client, past, "rude") == []

    client.force_login(make.user(is_staff=True))
    assert rename in client.get(bot.get_absolute_url()).text
    client.post(rename, {"name": "polite"}, follow=True)
    bot.refresh_from_db()
    assert (bot.name, showing(client, past, "polite")) == ("polite", [])
    client.post(rename, {"name": "polite", "in_the_past": "on"}, follow=True)
    assert (showing(client, past, "polite"), showing(client, past, "pioneer")) == (past, [])

    house = house_version("vanguard", "random").bot
    refused = client.post(f"{house.get_absolute_url()}rename/", {"name": "chaos"})
    assert "the name that its game gives it" in refused.text


@pytest.mark.django_db(transaction=True)
def test_an_upgrade_keeps_the_names_and_finds_the_rules_of_each_season(client, bot, work):
    players = [bot.versions.get(), make.version(source=make.FORFEITS)]
    make.pairs(*players)
    work()
    Pair.objects.update(rules=3)
    season, ended = close_season(game="vanguard", name="Autumn"), cups.started(players=players)
    cups.play_out(ended)
    still_open = cups.opened(players=players)
    before = [("ratings", "0007_connected_bots"), ("tournaments", "0004_drop_first_and_second")]
    MigrationExecutor(connection).migrate(before)
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())

    roster.rename(user=bot.owner, bot=bot, name="latecomer")
    pages = [each.get_absolute_url() for each in (season, ended, still_open)]
    assert showing(client, pages, "pioneer") == pages[:2]
    assert Season.objects.get().rules == 3
