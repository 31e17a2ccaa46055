"""A form that comes twice makes one thing, and nothing of one member reaches the next."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from knox.models import AuthToken

from ladder.accounts.models import Invitation, User
from ladder.challenges.models import Challenge
from ladder.ratings.models import Season
from ladder.roster.house import house_version
from ladder.roster.models import Version
from ladder.tables.models import Table
from ladder.tournaments.models import Entry, Tournament
from tests.support import make

pytestmark = pytest.mark.django_db

CUP = {"name": "Cup", "game": "vanguard", "format": "swiss", "pairs": 1, "entries_per_user": 1}
SEASON = {"game": "vanguard", "name": "Spring", "despite_provisional": "on"}
CODE = "def act(turn):  # an hour of work"


@pytest.fixture
def client():
    return Client(enforce_csrf_checks=True)


def form_on(client, page, action=None, code=None, **fields):
    """Open a page, and return a function that sends its form as a browser would."""
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)"', client.get(page).text)[1]

    def send(by=client):
        file = {"file": SimpleUploadedFile("bot.py", code.encode())} if code else {}
        return by.post(action or page, {"csrfmiddlewaretoken": token} | fields | file)

    return send


def sign_in(client, address, user):
    """Returns the page that follows."""
    answer = form_on(client, address, login=user.username, password=make.PASSWORD)()
    return client.get(answer.url, follow=True)


def forms_that_make_something(client):
    client.force_login(user := make.user(is_staff=True, is_superuser=True))
    own, rival = make.version(user), house_version("vanguard", "random")
    sides = {"version": own.pk, "opponent": rival.pk}
    return {
        Tournament: form_on(client, "/tournaments/new/", **CUP),
        Challenge: form_on(client, "/challenges/new/", **sides, length="sequential"),
        Invitation: form_on(client, "/accounts/", "/accounts/invitations/"),
        Version: form_on(client, "/upload/", game="vanguard", name="mine", code=make.RANDOM),
    }


def test_a_form_sent_twice_makes_one_thing(client):
    forms = forms_that_make_something(client) | {
        AuthToken: form_on(client, "/accounts/tokens/"),
        Table: form_on(client, "/accounts/", "/tables/new/", game="vanguard"),
        Season: form_on(client, "/admin/ratings/season/add/", **SEASON),
    }
    cup = Tournament.objects.create(organiser=make.user(), **CUP).get_absolute_url()
    own = Version.objects.earliest("pk")
    forms[Entry] = form_on(client, cup, f"{cup}entries/", version=own.pk)
    for model, send in forms.items():
        before = model.objects.count()
        assert {send().status_code, send().status_code} <= {200, 302}, model
        assert model.objects.count() == before + 1, model
    assert client.get("/accounts/tokens/").context["secret"]


@pytest.mark.django_db(transaction=True)
def test_clicks_that_arrive_together_make_one_thing(client):
    def click(send):
        twin = Client(enforce_csrf_checks=True)
        twin.cookies.update(client.cookies)
        try:
            return send(by=twin).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        for model, send in forms_that_make_something(client).items():
            before = model.objects.count()
            assert set(pool.map(click, [send] * 3)) == {302}, model
            assert model.objects.count() == before + 1, model


def test_a_sign_up_whose_answer_was_lost_leaves_one_account_that_works(client):
    passwords = dict.fromkeys(["password1", "password2"], make.PASSWORD)
    sign_up = form_on(client, "/accounts/signup/", username="ada", **passwords)
    lost = Client(enforce_csrf_checks=True)
    lost.cookies.update({name: cookie.copy() for name, cookie in client.cookies.items()})
    sign_up(by=lost)
    assert sign_up().context["form"].has_error("username")
    assert sign_in(client, "/accounts/login/", User.objects.get()).context["user"].username == "ada"


def test_code_sent_after_a_session_ended_is_not_shown_to_whoever_signs_in_next(client):
    client.force_login(make.user())
    upload = form_on(client, "/upload/", game="vanguard", name="mine", code=CODE)
    del client.cookies["sessionid"]
    page = sign_in(client, upload().url, make.user())
    assert page.request["PATH_INFO"] == "/upload/"
    assert CODE not in page.text
    assert not Version.objects.exists()


def test_news_that_one_member_never_read_is_not_shown_to_the_next(client):
    version = make.version(name="secret-plan")
    client.force_login(version.bot.owner)
    sign_out = form_on(client, "/accounts/logout/")
    form_on(client, "/accounts/", f"{version.bot.get_absolute_url()}withdraw/")()
    sign_out()
    assert "secret-plan" not in client.get("/accounts/login/").text


def test_a_browser_may_keep_a_visitors_pages_and_none_of_a_members(client):
    version = make.version()
    assert "Cache-Control" not in client.get("/")
    client.force_login(version.bot.owner)
    for page in ("/", "/upload/", version.get_absolute_url(), f"/versions/{version.pk}/code/"):
        assert "no-store" in client.get(page)["Cache-Control"], page


def test_in_a_browser_a_double_click_sends_once_and_back_shows_nothing_typed(live_server, page):
    def sign_in_as(user):
        page.goto(f"{live_server}/accounts/login/")
        page.fill("[name=login]", user.username)
        page.fill("[name=password]", make.PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"{live_server}/")

    sign_in_as(make.user())
    sent = []
    page.goto(f"{live_server}/upload/")
    page.fill("[name=name]", "mine")
    page.set_input_files("[name=file]", {"name": "a.py", "mimeType": "", "buffer": CODE.encode()})
    # An answer with no content leaves the page as it is, like one that has not come yet.
    page.route("**/upload/", lambda route: (sent.append(1), route.fulfill(status=204)), times=2)
    button = page.get_by_role("button", name="Upload and check")
    with page.expect_response("**/upload/"):
        button.click()
    button.click(force=True)
    assert button.is_disabled()
    page.goto(f"{live_server}/accounts/logout/")
    assert sent == [1]
    page.unroute_all()

    page.locator("main button").click()
    sign_in_as(make.user())
    while not page.url.endswith("/upload/"):
        page.go_back()
    assert page.input_value("[name=name]") == ""
    assert page.input_value("[name=file]") == ""
