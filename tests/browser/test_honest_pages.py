"""Pages that must not mislead or lose work, in Chromium."""

import re

import pytest
from django.contrib.sessions.models import Session
from knox.models import AuthToken
from playwright.sync_api import expect

from ladder.accounts import services as accounts
from ladder.challenges import services as challenges
from ladder.matches.models import Match
from ladder.roster import services as roster
from ladder.tournaments import services as tournaments
from ladder.tournaments.models import Tournament
from tests.ladder.tournaments import cups
from tests.support import make
from tests.support.browser import new_context

# A click that beats the page's own guard: the same request twice, then the button.
SEND_TWICE = """async (button) => {
    const body = new FormData(button.form, button);
    const send = () => fetch(button.form.action, {method: "POST", body, redirect: "manual"});
    await Promise.all([send(), send()]);
}"""

HAS_A_HIDDEN_TAB = (
    "[...document.querySelectorAll('.tabs')].some(e => e.scrollWidth > e.clientWidth)"
)


def sign_in(page, user):
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill(make.PASSWORD)
    page.get_by_role("button", name="Sign in").click()


@pytest.fixture
def open_as(page, live_server):
    def open_as(user, path, page=page):
        page.goto(f"{live_server.url}/accounts/login/?next={path}")
        sign_in(page, user)
        page.wait_for_url(live_server.url + path)

    return open_as


def test_forms_act_once_and_end_on_their_result(page, open_as, live_server):
    open_as(make.user(is_staff=True), "/tournaments/new/")
    page.get_by_label("Name").fill("Cup")
    create = page.get_by_role("button", name="Create")
    create.evaluate(SEND_TWICE)
    create.dblclick()
    page.wait_for_url(live_server.url + Tournament.objects.get().get_absolute_url())

    page.goto(f"{live_server.url}/accounts/tokens/")
    page.get_by_role("button", name="New token").dblclick()
    expect(page.locator("#secret")).to_be_visible()
    page.reload()
    assert AuthToken.objects.count() == 1


def test_the_page_of_a_button_outlives_the_session(page, open_as, live_server):
    bot = make.version().bot
    open_as(bot.owner, bot.get_absolute_url())
    page.on("dialog", lambda dialog: dialog.accept())
    Session.objects.all().delete()
    page.get_by_role("button", name="Withdraw").click()
    sign_in(page, bot.owner)
    expect(page.get_by_text("nothing was done")).to_be_visible()
    assert page.url == live_server.url + bot.get_absolute_url()


def test_a_time_is_typed_in_one_readers_zone_and_shown_in_anothers(browser, open_as):
    with new_context(browser, timezone_id="America/Los_Angeles") as west:
        teacher = west.new_page()
        open_as(make.user(is_staff=True), "/tournaments/new/", teacher)
        teacher.get_by_label("Name").fill("Cup")
        teacher.get_by_label("Start time, in America/Los Angeles").fill("2099-07-15T09:00")
        teacher.get_by_role("button", name="Create").click()
        expect(teacher.locator("time")).to_have_text("15 Jul 2099, 09:00 PDT")
        with new_context(browser, timezone_id="Europe/Madrid") as east:
            first_visit = east.new_page()
            first_visit.goto(teacher.url)
            expect(first_visit.locator("time")).to_have_text("15 Jul 2099, 18:00 CEST")


def test_two_bots_of_one_name_can_be_told_apart_on_a_phone(page, live_server, work):
    ada, bob = (make.version(make.user(owner), "bot") for owner in ("ada", "bob"))
    make.pairs(ada, bob)
    challenge = challenges.start(challenger=ada.bot.owner, version=ada, opponent=bob, pairs=1)
    cup = cups.started("single-elimination", [ada, bob])
    work()
    page.set_viewport_size({"width": 360, "height": 700})
    paths = ["/", "/games/vanguard/", "/matches/", "/challenges/"]
    paths += [f"{ada.bot.get_absolute_url()}rivals/"]
    paths += [each.get_absolute_url() for each in (challenge, cup, cup.fixtures.get())]
    for path in [*paths, Match.objects.first().get_absolute_url()]:
        page.goto(live_server.url + path)
        expect(page.locator("main")).to_contain_text("bob/bot", use_inner_text=True)
        assert not re.search(r"(?<!/)\bbot\sv1", page.locator("main").inner_text()), path
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert not page.evaluate(HAS_A_HIDDEN_TAB), path
    expect(page.locator(".rv-player-head .rv-name")).to_have_text(
        [re.compile(r"(ada|bob)/bot v1")] * 2
    )


def test_a_record_against_a_rival_leads_to_those_matches(page, live_server, work):
    own, weak = make.version(), make.version(name="weak", source=make.FORFEITS)
    make.pairs(own, weak)
    make.pairs(own, make.version(source=make.FORFEITS))
    work()
    page.goto(f"{live_server.url}{own.bot.get_absolute_url()}rivals/")
    page.get_by_role("row").filter(has_text="weak").locator("[href*='result=win']").click()
    page.wait_for_url("**/matches/?*")
    expect(page.get_by_role("link", name="open match")).to_have_count(2)


def test_disabling_and_cancelling_have_their_consequences(page, open_as):
    cup = cups.started("round-robin", 4)
    cheat = cups.look(cup).entries[0].version.bot
    open_as(cheat.owner, cup.get_absolute_url())
    roster.disable(cheat)
    tournaments.advance_all()
    page.reload()
    expect(page.locator(".cross-table tbody tr").last).to_contain_text("disqualified")

    tournaments.cancel(user=cup.organiser, tournament=cup)
    accounts.disable(cheat.owner)
    accounts.enable(cheat.owner)
    page.reload()
    expect(page.locator(".cross-table tbody td:first-child")).to_have_text(["–"] * 4)
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()


def test_an_upload_suggests_names_of_its_game_and_says_what_it_would_replace(page, open_as):
    owner = make.version(name="Scout").bot.owner
    make.version(owner, "elsewhere", game="nine-nations")
    open_as(owner, "/upload/")
    name, notice = page.get_by_label("Name"), page.locator("#replaces")

    def choose(filename):
        file = {"name": filename, "mimeType": "text/plain", "buffer": b"pass"}
        page.get_by_label("Drop a .py file").set_input_files(file)

    expect(page.locator("#own-names option")).to_have_attribute("value", "Scout")
    choose("bot (1).py")
    expect(name).to_have_value("")
    choose("scout.py")
    expect(notice).to_contain_text("it replaces v1 on the ladder")
    page.get_by_label("Game").select_option("nine-nations")
    expect(notice).to_be_hidden()
    expect(page.locator("#own-names option")).to_have_attribute("value", "elsewhere")


def test_a_phone_shows_every_tie_break(page, live_server):
    cup = cups.started("swiss", 4)
    cups.play_out(cup)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(live_server.url + cup.get_absolute_url())
    page.locator("#standings").scroll_into_view_if_needed()
    for heading in ("Points", "Buch", "SB", "Match"):
        expect(page.locator("#standings thead th", has_text=heading)).to_be_in_viewport(ratio=0.9)
