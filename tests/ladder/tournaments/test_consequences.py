"""What follows a disqualification, a withdrawal, a cancellation, and the loss of a game."""

import csv

import pytest

from ladder.core.errors import Refused
from ladder.roster import services as roster
from ladder.tournaments import entries, services
from ladder.tournaments.models import Tournament
from tests.ladder.tournaments import cups
from tests.support import make

pytestmark = pytest.mark.django_db


def after_rounds(cup, rounds):
    for _ in range(rounds):
        cups.score(cups.pairs_of(cup))
        services.advance_all()
    return cups.look(cup)


def downloaded(client, cup):
    content = client.get(f"{cup.get_absolute_url()}standings.csv").content
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize("format", cups.FORMATS)
def test_a_disabled_leader_is_listed_last_and_the_best_bot_left_wins(format):
    cup = cups.started(format, 6)
    leader = after_rounds(cup, 1).standings[0].entry
    roster.disable(leader.version.bot)
    services.advance_all()
    overview = cups.play_out(cup)
    assert (overview.standings[-1].entry, overview.standings[-1].rank) == (leader, 6)
    assert overview.standings[0].entry in overview.champions
    if not cup.lives:
        its = [line for line in overview.lines if leader in (side.entry for side in line.sides)]
        assert [line.fixture.round for line in its] == [1, 2]


def test_a_round_robin_counts_no_series_of_a_disqualified_bot_and_skips_its_empty_rounds():
    cup = cups.started("round-robin", 3)
    [line] = cups.look(cup).lines
    roster.disable(line.entries[0].version.bot)
    services.advance_all()
    overview = cups.play_out(cup)
    assert cup.status == "finished"
    assert [row.standing.points for row in overview.standings] == [1, 0, 0]


def test_disabling_a_bot_after_the_end_changes_nothing():
    cup = cups.started("swiss", 4)
    before = cups.play_out(cup).standings
    roster.disable(before[0].entry.version.bot)
    services.advance_all()
    assert cups.look(cup).standings == before


def test_a_disabled_bot_does_not_count_towards_a_start():
    cup = cups.opened("swiss", 2)
    roster.disable(cup.entries.first().version.bot)
    with pytest.raises(Refused, match="2 entries that can play"):
        services.start(user=cup.organiser, tournament=cup)


@pytest.mark.parametrize("format", cups.FORMATS)
def test_a_cancelled_tournament_has_no_ranks(client, format):
    cup = cups.started(format, 4)
    services.cancel(user=cup.organiser, tournament=cup)
    assert [row["rank"] for row in downloaded(client, cup)] == [""] * 4
    in_the_api = client.get(f"/api/v1{cup.get_absolute_url()}standings/").json()["results"]
    assert [row["rank"] for row in in_the_api] == [None] * 4


def test_entering_every_active_bot_leaves_out_one_that_was_withdrawn(client):
    leaver, stayer = make.version(), make.version()
    cup = cups.opened(players=[leaver])
    withdraw = f"{cup.get_absolute_url()}entries/{cup.entries.get().pk}/withdraw/"
    client.force_login(leaver.bot.owner)
    client.post(withdraw)
    assert "already been withdrawn" in client.post(withdraw, follow=True).text

    client.force_login(cup.organiser)
    page = client.post(f"{cup.get_absolute_url()}entries/active/", follow=True).text
    assert "Entered 1 bot. 1 that was withdrawn stayed out." in page
    assert cup.entries.get().version == stayer
    entries.enter(user=leaver.bot.owner, tournament=cup, version=leaver)
    assert cup.entries.count() == 2


def test_a_tournament_whose_game_is_gone_waits_and_says_so(client, caplog):
    waiting, running = cups.opened("swiss", 2), cups.started("swiss", 4)
    Tournament.objects.update(game="gone")
    after_rounds(running, 1)
    assert (running.round, caplog.text) == (1, "")
    with pytest.raises(Refused, match="no longer offers gone"):
        services.start(user=waiting.organiser, tournament=waiting)
    for cup in (waiting, running):
        assert "no longer offers gone" in client.get(cup.get_absolute_url()).text
    for page in ("/tournaments/", running.fixtures.first().get_absolute_url()):
        assert client.get(page).status_code == 200


def test_the_admins_page_of_a_tournament_offers_no_save_button(client):
    client.force_login(make.user(is_staff=True))
    page = client.get(f"/admin/tournaments/tournament/{cups.opened().pk}/change/")
    assert (page.status_code, 'type="submit" value="Save' in page.text) == (200, False)
