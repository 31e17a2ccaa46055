"""Starting a challenge, and reading its results on a phone, in Chromium."""

import pytest
from playwright.sync_api import expect

from ladder.challenges.models import Challenge
from tests.support import make

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def namesakes(page, live_server, client):
    """Two owners' bots of one name. The page is signed in as the first owner."""
    own, rival = (make.version(make.user(owner), "a-rather-long-name") for owner in ("ana", "bo"))
    client.force_login(own.bot.owner)
    [(name, cookie)] = client.cookies.items()
    page.context.add_cookies([{"name": name, "value": cookie.value, "url": live_server.url}])
    return own, rival


def test_start_acts_once_whatever_the_hidden_number_of_pairs(page, live_server, namesakes):
    page.goto(f"{live_server.url}/challenges/new/")
    page.get_by_label("Opponent").select_option(label="bo/a-rather-long-name v1")
    expect(page.get_by_label("Pairs", exact=True)).to_be_hidden()
    page.get_by_label("A fixed number of pairs").check()
    page.get_by_label("Pairs", exact=True).fill("0")
    page.get_by_label("Until it is clear").check()
    page.get_by_role("button", name="Start").dblclick()
    expect(page.get_by_text("0 of at most 500 pairs played")).to_be_visible()
    page.goto("about:blank")
    assert Challenge.objects.get().sequential


def test_namesakes_are_told_apart_whole_on_a_phone(page, live_server, namesakes):
    make.pairs(*namesakes)
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("games/vanguard/", "matches/?status=queued"):
        page.goto(f"{live_server.url}/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for version in namesakes:
            name = page.get_by_role("link", name=str(version.bot)).first
            expect(name).to_be_visible()
            assert (
                name.evaluate("link => link.closest('td, th').getBoundingClientRect().right") <= 360
            )
            assert name.evaluate("link => link.scrollWidth <= link.clientWidth")
