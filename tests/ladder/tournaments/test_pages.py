import random
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.matches import queue
from ladder.matches.models import Match
from ladder.tournaments import diagrams, services
from ladder.tournaments.models import Tournament
from tests.ladder.tournaments import cups
from tests.support import make

pytestmark = pytest.mark.django_db

MARKUP = '<b id="x">&'


def queries(client, address):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(address).status_code == 200
    return len(captured)


@pytest.mark.parametrize("format", cups.FORMATS)
def test_pages_take_as_many_queries_for_five_entries_as_for_two(client, format):
    def counts(players):
        cup = cups.opened(format, players)
        client.force_login(cup.organiser)
        page = cup.get_absolute_url()
        before = [queries(client, page), queries(client, f"{page}candidates/")]
        services.start(user=cup.organiser, tournament=cup)
        running = [queries(client, page), queries(client, f"/api/v1{page}")]
        cups.play_out(cup)
        last = cup.fixtures.filter(series__isnull=False).last().get_absolute_url()
        return before + running + [queries(client, each) for each in (page, last, "/tournaments/")]

    make.version()  # so that there is a candidate both times
    assert counts(2) == counts(5)


@pytest.mark.parametrize("format", cups.FORMATS)
def test_names_stay_text_and_every_series_is_linked(client, format):
    marked = make.version(name=MARKUP)
    cup = cups.started(format, [marked, *(make.version() for _ in range(4))], name=MARKUP)
    overview = cups.play_out(cup)
    rounds = range(1, cup.round + 1)
    shown = "".join(client.get(cup.get_absolute_url(), {"round": n}).text for n in rounds)
    played = {line.fixture.get_absolute_url() for line in overview.lines if line.entries[1:]}
    assert set(re.findall(r"/tournaments/\d+/series/\d+/", shown)) == played
    for address in ("/tournaments/", marked.bot.get_absolute_url(), *played):
        shown += client.get(address).text
    assert "&lt;b id=&quot;x&quot;&gt;&amp;" in shown
    assert MARKUP not in shown


def test_a_series_leads_to_its_replays_and_names_their_winners(client, work):
    cup = cups.started(players=[make.version(source=make.FORFEITS), make.version(name="sound")])
    work()
    page = client.get(cup.fixtures.get().get_absolute_url()).text
    assert len(re.findall(r"<bdi>\w+/sound v1</bdi> won", page)) == 2
    assert all(match.get_absolute_url() in page for match in Match.objects.all())


def test_only_the_winner_has_a_trophy_on_its_page(client):
    first, second = make.version(), make.version()
    cups.play_out(cups.started(players=[first, second], name="Spring cup"), cups.LOSS)
    assert "Spring cup" in client.get(second.bot.get_absolute_url()).text
    assert "Spring cup" not in client.get(first.bot.get_absolute_url()).text


def test_the_page_says_when_a_series_went_to_the_higher_seed(client):
    cup = cups.started("single-elimination", 2)
    cups.play_out(cup, cups.LEVEL)
    assert "level: to the higher seed" in client.get(cup.get_absolute_url()).text


def test_a_swiss_shows_its_tie_breaks_and_how_a_bye_counts(client):
    cup = cups.started("swiss", 3, rounds=3)
    cups.play_out(cup, cups.LEVEL)
    page = client.get(cup.get_absolute_url()).text
    assert "A bye counts as 1 point" in page
    assert re.findall(r'<td class="num">([^<]+)</td>', page)[:2] == ["4", "2"]


def test_a_bracket_says_where_its_players_will_come_from():
    bracket = diagrams.bracket_of(cups.look(cups.started("double-elimination", 3)))
    winners, losers = bracket.trees()
    [winners_final] = winners.root.feeders
    assert winners.stages == ["Round 1", "Round 2", "Round 4: grand final"]
    assert (winners_final.awaited[0].seed, winners_final.awaited[1]) == (1, "Winner of 1")
    assert losers.root.awaited == ["Loser of 2", "Loser of 1"]
    assert winners.root.awaited == ["Winner of 2", "Winner of 3"]


def test_a_double_bracket_is_drawn_whole_with_a_heading_for_each_column():
    def columns(nodes):
        return [nodes, *columns([f for node in nodes for f in node.feeders])] if nodes else []

    versions = [make.version() for _ in range(17)]
    for players in (2, 3, 4, 5, 6, 7, 9, 12, 17):
        overview = cups.look(cups.started("double-elimination", versions[:players]))
        numbers = []
        for tree in diagrams.bracket_of(overview).trees():
            assert len(columns([tree.root])) == len(tree.stages)
            numbers += [node.number for column in columns([tree.root]) for node in column]
        assert sorted(numbers) == list(range(1, 2 * players - 1))


@pytest.mark.parametrize(
    ("format", "drawn"), [("single-elimination", 3), ("double-elimination", 5)]
)
def test_a_huge_bracket_draws_its_last_rounds_and_lists_the_others(
    client, monkeypatch, format, drawn
):
    monkeypatch.setattr(diagrams, "MOST_DRAWN", 6)
    cup = cups.started(format, 9)
    assert "Winner in round" in client.get(cup.get_absolute_url()).text
    played = {
        line.fixture.get_absolute_url() for line in cups.play_out(cup).lines if line.entries[1:]
    }
    pages = [client.get(cup.get_absolute_url(), {"round": n}).text for n in range(1, cup.round + 1)]
    assert set(re.findall(r"/tournaments/\d+/series/\d+/", "".join(pages))) == played
    assert pages[0].count('class="node"') == drawn


def test_a_replayed_grand_final_joins_the_bracket(client):
    cup = cups.started("double-elimination", 2)
    assert "grand final again" not in client.get(cup.get_absolute_url()).text
    [champion] = cups.play_out(cup, cups.LOSS).champions
    assert (champion.seed, cup.round) == (2, 3)
    assert "Round 3: grand final again" in client.get(cup.get_absolute_url()).text


def test_a_swiss_says_when_it_had_to_fall_back_on_a_rematch(client):
    cup = cups.started("swiss", 6, rounds=5)
    results = random.Random(6)  # these leave no way to pair the fourth round
    while cups.look(cup).tournament.status == "running":
        for pair in cups.pairs_of(cup).queued().order_by("id"):
            outcome = results.choice([cups.WIN, cups.LEVEL, cups.LOSS])
            cups.score(cups.pairs_of(cup).filter(pk=pair.pk), outcome)
        services.advance_all()
    notes = [
        "without a rematch" in client.get(cup.get_absolute_url(), {"round": round}).text
        for round in range(1, 5)
    ]
    assert notes == [False, False, False, True]


def test_a_held_round_shows_to_all_and_the_organiser_can_retry_it(client):
    cup = cups.started(players=2)
    queue.cancel(cups.pairs_of(cup))
    address = cup.get_absolute_url()
    assert "Round 1 is held" in client.get(address).text
    assert f"{address}retry/" not in client.get(address).text
    client.force_login(cup.organiser)
    assert f"{address}retry/" in client.get(address).text
    assert "is held" not in client.post(f"{address}retry/", follow=True).text


def test_an_author_enters_changes_and_withdraws(client):
    cup, author = cups.opened(), make.user()
    old, new = make.version(author, "climber"), make.version(author, "climber")
    entries = f"{cup.get_absolute_url()}entries/"
    client.force_login(author)
    assert "Choose a version" in client.post(entries, {"version": "x"}, follow=True).text
    client.post(entries, {"version": old.pk})
    assert "limit is 1 entry" in client.post(entries, {"version": new.pk}, follow=True).text
    entry = cup.entries.get()
    client.post(f"{entries}{entry.pk}/change/", {"version": new.pk})
    assert cup.entries.get().version == new
    client.post(f"{entries}{entry.pk}/withdraw/")
    assert not cup.entries.exists()


def test_the_organiser_finds_a_standby_version_by_its_owner(client):
    cup, wanted, other = (
        cups.opened(),
        make.version(make.user("ada"), status="standby"),
        make.version(),
    )
    client.force_login(cup.organiser)
    page = client.get(f"{cup.get_absolute_url()}candidates/", {"search": "ADA"}).text
    assert (f"Enter {wanted}" in page, f"Enter {other}" in page) == (True, False)


def test_the_form_shows_a_refusal_beside_its_field_and_keeps_what_was_typed(client):
    cup = cups.opened("swiss", rounds=3)
    client.force_login(cup.organiser)
    form = {"name": "Renamed", "game": "vanguard", "format": "round-robin", "rounds": 3}
    form |= {"pairs": 2, "entries_per_user": 1}
    edit = f"{cup.get_absolute_url()}edit/"
    page = client.post(edit, form | {"starts_at": "2001-01-01T10:00"}).text
    assert ("That time has passed" in page, 'value="Renamed"' in page) == (True, True)
    client.post(edit, form)
    assert (cups.look(cup).tournament.name, cup.rounds) == ("Renamed", None)


def test_visitors_must_sign_in_and_other_users_are_refused(client):
    cup = cups.opened(players=2)
    entry = f"entries/{cup.entries.first().pk}"
    paths = ["edit", "start", "cancel", "retry", "entries", "entries/active"]
    paths += [f"{entry}/change", f"{entry}/withdraw"]
    addresses = ["/tournaments/new/", *(f"{cup.get_absolute_url()}{path}/" for path in paths)]
    form = {"version": make.version().pk}
    assert all("/accounts/login/" in client.post(each, form).url for each in addresses)
    client.force_login(make.user())
    assert {client.post(each, form).status_code for each in addresses} == {403}
    assert client.get(f"{cup.get_absolute_url()}start/").status_code == 405


def test_staff_cancel_in_the_admin_and_are_told_of_those_that_have_finished(client):
    running, finished = cups.started(players=2), cups.started(players=2)
    cups.play_out(finished)
    client.force_login(make.user(is_staff=True, is_superuser=True))
    form = {"action": "cancel", "_selected_action": [running.pk, finished.pk], "confirmed": 1}
    assert (
        "already finished" in client.post("/admin/tournaments/tournament/", form, follow=True).text
    )
    assert [cup.status for cup in Tournament.objects.order_by("id")] == ["cancelled", "finished"]
