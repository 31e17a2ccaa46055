"""Every form acts once, and keeps what was typed across a sign-in."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test import Client
from knox.models import AuthToken

from ladder.accounts.models import User
from ladder.core import kept_forms
from ladder.core.models import KeptForm, SentForm
from ladder.roster.models import Version
from ladder.tournaments.models import Tournament
from tests.support import make

pytestmark = pytest.mark.django_db

SITE = "http://testserver"
CUP = {"name": "Cup", "game": "vanguard", "format": "swiss", "pairs": 1, "entries_per_user": 1}
NEWCOMER = {"username": "ada", "password1": make.PASSWORD, "password2": make.PASSWORD}
CODE = "def act(turn):  # an hour of work"


@pytest.fixture
def client():
    return Client(enforce_csrf_checks=True)


def form_on(client, page, action=None, **fields):
    """Open a page, and return a function that sends its form as a browser would."""
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)"', client.get(page).text)[1]

    def send(by=client, origin=SITE, **changes):
        body = {"csrfmiddlewaretoken": token} | fields | changes
        headers = {"Origin": origin, "Referer": origin + page}
        return by.post(action or page, body, headers=headers)

    return send


def sign_in(client, address, user):
    """Returns the page that follows."""
    answer = form_on(client, address, login=user.username, password=make.PASSWORD)()
    return client.get(answer.url, follow=True)


def test_a_form_sent_twice_acts_once_and_a_fresh_page_acts_again(client):
    client.force_login(make.user(is_staff=True))
    create = form_on(client, "/tournaments/new/", **CUP)
    assert create().url == create().url == Tournament.objects.get().get_absolute_url()
    form_on(client, "/tournaments/new/", **CUP)()
    assert Tournament.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_clicks_that_arrive_together_act_once(client):
    client.force_login(make.user(is_staff=True))
    create = form_on(client, "/tournaments/new/", **CUP)

    def click(_):
        twin = Client(enforce_csrf_checks=True)
        twin.cookies.update(client.cookies)
        try:
            return create(by=twin).url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(click, range(4))) == {Tournament.objects.get().get_absolute_url()}


@pytest.mark.parametrize("first_answer_arrives", [True, False])
def test_a_second_click_on_sign_up_ends_signed_in(client, first_answer_arrives):
    sign_up = form_on(client, "/accounts/signup/", **NEWCOMER)
    lost = Client(enforce_csrf_checks=True)
    lost.cookies.update({name: cookie.copy() for name, cookie in client.cookies.items()})
    sign_up(by=client if first_answer_arrives else lost)
    assert client.get(sign_up().url).context["user"] == User.objects.get()


def test_another_site_cannot_have_a_sign_up_repeated_in_someone_elses_browser(client):
    sign_up, other = form_on(client, "/accounts/signup/", **NEWCOMER), Client(True)
    sign_up()
    answer = sign_up(by=other, origin="http://elsewhere.test")
    assert (answer.status_code, list(answer.cookies)) == (403, [])


def test_a_form_acts_again_after_another_form_or_after_a_while(client):
    client.force_login(make.user())
    new_token = form_on(client, "/accounts/tokens/")
    new_token()
    form_on(client, "/accounts/tokens/", "/accounts/tokens/revoke/")()
    new_token()
    SentForm.objects.update(sent=F("sent") - timedelta(minutes=3))
    new_token()
    assert AuthToken.objects.count() == 2


def test_a_refused_form_can_be_sent_again(client):
    client.force_login(user := make.user())
    create = form_on(client, "/accounts/", "/tournaments/new/", **CUP)
    assert create().status_code == 403
    User.objects.filter(pk=user.pk).update(is_staff=True)
    assert create().status_code == 302


def test_a_file_that_was_edited_meanwhile_is_a_new_upload(client):
    client.force_login(make.user())
    upload = form_on(client, "/upload/", game="vanguard", name="mine")
    for source in (make.RANDOM, make.RANDOM, make.SLEEPS):
        upload(file=SimpleUploadedFile("bot.py", source.encode()))
    assert Version.objects.filter(bot__name="mine").count() == 2


@pytest.mark.parametrize("private", [False, True])
def test_code_pasted_after_the_session_ended_is_there_after_signing_in(client, settings, private):
    settings.PRIVATE = private
    client.force_login(user := make.user())
    upload = form_on(client, "/upload/", game="nine-nations", name="mine", code=CODE, standby="on")
    del client.cookies["sessionid"]
    page = sign_in(client, upload().url, user)
    form = page.context["form"]
    assert CODE in page.text
    assert [form[name].value() for name in ("game", "name", "standby")] == [
        *("nine-nations", "mine", True)
    ]
    assert "nothing was done" in page.text
    assert not Version.objects.exists()
    assert CODE not in client.get("/upload/").text


def test_code_survives_a_sign_in_in_another_tab(client):
    client.force_login(user := make.user())
    upload = form_on(client, "/upload/", game="vanguard", name="mine", code=CODE)
    del client.cookies["sessionid"]
    sign_in(client, "/accounts/login/", user)
    assert CODE in client.get(upload().url).text


@pytest.mark.parametrize("names_its_page", [True, False])
def test_a_button_pressed_after_the_session_ended_leads_back_to_its_page(names_its_page):
    client, bot = Client(), make.version().bot
    page = bot.get_absolute_url()
    headers = {"Referer": SITE + page} if names_its_page else {}
    answer = sign_in(client, client.post(f"{page}withdraw/", headers=headers).url, bot.owner)
    assert (answer.status_code, answer.request["PATH_INFO"]) == (200, page)
    assert bot.versions.active().exists()


def test_no_password_is_kept_and_nothing_from_another_site(settings):
    settings.PRIVATE = True
    Client().post("/upload/", {"code": CODE}, headers={"Origin": "http://elsewhere.test"})
    Client().post("/upload/", {"code": CODE}, headers={"Origin": "null"})
    Client().post("/accounts/email/", {"password": "secret"})
    Client().post("/accounts/delete/", {"password": "secret"})
    assert {kept.fields for kept in KeptForm.objects.all()} == {""}


def test_a_kept_form_is_forgotten_after_an_hour():
    for _ in range(2):
        KeptForm.objects.update(sent=F("sent") - timedelta(minutes=61))
        Client().post("/upload/", {"code": CODE})
    kept_forms.forget_old()
    assert KeptForm.objects.count() == 1


def test_kept_forms_take_bounded_room_and_say_what_was_left_out(monkeypatch):
    monkeypatch.setattr(kept_forms, "MOST_FORMS", 2)
    client = Client()
    for _ in range(4):
        answer = client.post("/upload/", {"code": "#" * kept_forms.MOST_CHARACTERS})
    assert [kept.fields for kept in KeptForm.objects.all()] == ["", ""]
    assert "has to be given again" in sign_in(client, answer.url, make.user()).text
