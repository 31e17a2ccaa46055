"""Buttons and figures that must mean what they say, also in an old tab or on a slow line."""

import re
from html import unescape

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from knox.models import AuthToken

from ladder.challenges import services as challenges
from ladder.challenges.models import Challenge
from ladder.matches.models import Match, Pair
from ladder.ratings.models import Ladder, Rating
from ladder.submissions.services import upload
from ladder.tournaments import entries
from tests.ladder.tournaments import cups
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.fixture
def author(client):
    client.force_login(user := make.user())
    return user


def withdraw_button(client, page):
    text = client.get(page.get_absolute_url()).text
    return unescape(re.search(r'formaction="([^"]+)">Withdraw', text)[1])


@pytest.mark.parametrize(
    ("verdict", "result", "active", "button"),
    [
        ("not-stronger", cups.LEVEL, 2, None),
        ("not-stronger", cups.LOSS, 2, ' primary">Activate v1 in place of v2'),
        ("stronger", cups.WIN, 1, ' primary">Activate v2 in place of v1'),
        ("stronger", cups.WIN, 3, '">Activate v2 in place of v3'),
    ],
)
def test_a_challenge_urges_only_a_change_that_it_proved_good(
    client, author, verdict, result, active, button
):
    old, new, _ = (
        make.version(author, "mine", status="active" if number == active else "standby")
        for number in (1, 2, 3)
    )
    challenge = challenges.start(challenger=author, version=new, opponent=old, pairs=20)
    cups.score(Pair.objects.all(), result)
    Challenge.objects.update(status="finished", verdict=verdict)
    page = client.get(challenge.get_absolute_url()).text
    assert re.findall(r'class="button([^<]*Activate[^<]*)', page) == ([button] if button else [])


def test_a_stale_withdraw_leaves_a_newer_version_on_the_ladder(client, author):
    bot = make.version(author, "mine").bot
    stale = withdraw_button(client, bot)
    newer = make.version(author, "mine")
    assert "nothing was withdrawn" in client.post(stale, follow=True).text
    assert bot.versions.active().get() == newer
    client.post(withdraw_button(client, bot))
    assert not bot.versions.active().exists()


def test_a_stale_withdraw_leaves_a_changed_entry_in_its_tournament(client, author):
    cup = cups.opened(players=[make.version(author)])
    stale = withdraw_button(client, cup)
    entries.change(user=author, entry=cup.entries.get(), version=make.version(author))
    assert "nothing was withdrawn" in client.post(stale, follow=True).text
    client.post(withdraw_button(client, cup))
    assert not cup.entries.exists()


@pytest.mark.parametrize(("standby", "status"), [(True, "standby"), (False, "active")])
def test_the_last_upload_of_code_that_is_being_checked_says_where_it_goes(
    author, work, standby, status
):
    sent = {"game": "vanguard", "name": "mine", "filename": "a.py", "data": make.RANDOM.encode()}
    upload(owner=author, standby=not standby, **sent)
    version = upload(owner=author, standby=standby, **sent).version
    work()
    version.refresh_from_db()
    assert version.status == status


@pytest.mark.parametrize("clicks", [1, 2])
def test_a_new_token_is_shown_although_an_answer_was_lost(client, author, clicks):
    page = "/accounts/tokens/"
    form = {"csrfmiddlewaretoken": str(client.get(page).context["csrf_token"])}
    client.post(page, form)
    abandoned = Client()
    abandoned.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    abandoned.get(page)
    if clicks == 2:
        client.post(page, form)
    secret = client.get(page).context["secret"]
    assert secret.startswith(AuthToken.objects.get().token_key)
    assert secret not in str([each.get_decoded() for each in Session.objects.all()])


def test_a_secret_that_never_arrived_is_not_shown_to_the_next_user(client, author):
    client.post("/accounts/tokens/")
    client.force_login(make.user())
    assert not client.get("/accounts/tokens/").context["secret"]


def test_a_bots_page_counts_only_matches_under_todays_rules(client, work):
    own, rival = make.version(), make.version(source=make.FORFEITS)
    old, new = make.pairs(own, rival, 2)
    work()
    Pair.objects.filter(pk=old.pk).update(rules=2)
    page = client.get(own.bot.get_absolute_url())
    assert (Match.objects.count(), page.context["record"].matches) == (4, 2)
    for address in (own.bot.get_absolute_url(), "/games/vanguard/"):
        links = set(re.findall(r'href="(/matches/[^"]+ladder[^"]*)', client.get(address).text))
        lists = (client.get(unescape(link)).context["found"].matches for link in links)
        assert {match.pair_id for each in lists for match in each} == {new.pk}


def test_a_bots_page_says_that_its_ladder_is_paused(client):
    page = make.version().bot.get_absolute_url()
    Ladder.objects.create(game="nine-nations", paused=True)
    assert "paused" not in client.get(page).text
    Ladder.objects.create(game="vanguard", paused=True)
    assert "Staff have paused the Vanguard ladder" in client.get(page).text


def test_the_home_pages_leaders_are_in_the_order_of_their_figures(client):
    for elo, matches in ((1400, 200), (1700, 4), (1600, 200), (1500, 4)):
        figures = {"elo": elo, "elo_low": 0, "elo_high": 3000, "matches": matches}
        Rating.objects.create(version=make.version(), provisional=matches < 200, **figures)
    _, leaders = client.get("/").context["boards"][0]
    assert [row.elo for row in leaders] == [1700, 1600, 1500, 1400]
