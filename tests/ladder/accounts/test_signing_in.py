import re
from dataclasses import replace
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.db.models import F
from django.test import Client

from ladder.accounts import attempts, tokens
from ladder.accounts.models import Attempt, User
from tests.support import make

pytestmark = pytest.mark.django_db

NEW = "another long password"
NEW_TWICE = {"password1": NEW, "password2": NEW}


def sign_in(client, username, password=make.PASSWORD, url="/accounts/login/", **headers):
    return client.post(url, {"login": username, "password": password}, **headers)


@pytest.fixture
def mail(settings, mailoutbox):
    settings.MAIL_URL, settings.SITE_URL = "smtp://localhost", "http://ladder.example.org"
    return mailoutbox


def test_signing_in_ignores_case_and_returns_to_the_page_asked_for(client):
    make.user("Author")
    assert sign_in(client, "author", url="/accounts/login/?next=/matches/").url == "/matches/"


def test_signing_in_never_leads_to_another_site(client):
    make.user("author")
    assert sign_in(client, "author", url="/accounts/login/?next=//example.org/").url == "/"


def test_ten_wrong_passwords_pause_an_account_on_the_page_and_in_the_api(client):
    make.user("author")
    make.user("classmate")
    for port in range(10):
        assert "is wrong" in sign_in(client, "author", "guess", HTTP_HOST=f"localhost:{port}").text
    paused = sign_in(client, "AUTHOR")
    assert (paused.status_code, paused["Retry-After"]) == (429, "300")
    credentials = {"username": "author", "password": make.PASSWORD}
    assert client.post("/api/v1/tokens/", credentials, "application/json").status_code == 429
    assert sign_in(client, "classmate").status_code == 302


@pytest.mark.parametrize(("proxies", "status_of_another_client"), [(0, 429), (1, 200)])
def test_only_a_trusted_proxy_can_name_the_client(
    client, settings, monkeypatch, proxies, status_of_another_client
):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    monkeypatch.setattr(attempts, "PASSWORDS", replace(attempts.PASSWORDS, for_an_address=1))

    def guess(forwarded):
        return sign_in(client, "nobody", HTTP_X_FORWARDED_FOR=forwarded).status_code

    assert guess("192.0.2.1") == 200
    assert guess("192.0.2.99, 192.0.2.1") == 429
    assert guess("192.0.2.2") == guess("2001:db8::1") == status_of_another_client
    assert guess("2001:db8::2") == 429


def test_right_passwords_are_not_counted_and_wrong_ones_are_forgotten(client):
    make.user("author")
    assert sign_in(Client(), "author").status_code == 302
    assert not Attempt.objects.exists()
    for shift in (timedelta(minutes=-11), timedelta(hours=1)):
        sign_in(client, "author", "guess")
        attempts.forget_old()
        assert Attempt.objects.update(made=F("made") + shift) == 2
        attempts.forget_old()
        assert not Attempt.objects.exists()


def test_guesses_at_the_present_password_count_with_those_at_signing_in(client):
    client.force_login(make.user("author"))
    for _ in range(10):
        answer = client.post("/accounts/password/change/", {"oldpassword": "guess", **NEW_TWICE})
        assert "not your password" in answer.text
    assert sign_in(Client(), "author").status_code == 429


def test_an_address_gets_three_links_in_ten_minutes(client, mail):
    make.user(email="a@example.org")
    addresses = ["a@example.org", "A@example.org"] * 2
    answers = [client.post("/accounts/password/reset/", {"email": each}) for each in addresses]
    assert ([each.status_code for each in answers], len(mail)) == ([302, 302, 302, 429], 3)


def test_a_session_ends_with_the_browser_unless_its_user_asks_to_stay(client):
    def lasts(answer):
        return bool(answer.cookies["sessionid"]["max-age"])

    assert not lasts(client.post("/accounts/signup/", {"username": "author", **NEW_TWICE}))
    assert not lasts(sign_in(Client(), "author", NEW))
    staying = {"login": "author", "password": NEW, "remember": "on"}
    assert lasts(Client().post("/accounts/login/", staying))


def test_the_admin_has_no_sign_in_of_its_own(client):
    make.user("boss", is_staff=True)
    answer = client.post("/admin/login/", {"username": "boss", "password": make.PASSWORD})
    assert answer.url.startswith("/accounts/login/")
    assert "_auth_user_id" not in client.session


def test_a_disabled_user_is_told_so(client):
    make.user("author", is_active=False)
    assert "Staff have disabled" in sign_in(client, "author").text


def test_changing_the_password_signs_out_other_browsers(client):
    user, elsewhere = make.user("author"), Client()
    client.force_login(user)
    elsewhere.force_login(user)
    client.post("/accounts/password/change/", {"oldpassword": make.PASSWORD, **NEW_TWICE})
    assert client.get("/accounts/").status_code == 200
    assert elsewhere.get("/accounts/").status_code == 302
    assert sign_in(elsewhere, "author", NEW).status_code == 302


def test_without_mail_there_is_no_reset_and_no_email_field(client):
    assert "ask staff" in client.get("/accounts/password/reset/").text
    assert "password/reset" not in client.get("/accounts/login/").text
    assert "email" not in client.get("/accounts/signup/").context["form"].fields


def test_a_mailed_link_resets_the_password_once(client, mail):
    twice = {"password1": make.PASSWORD, "password2": make.PASSWORD}
    Client().post("/accounts/signup/", {"username": "author", "email": "A@example.org", **twice})
    tokens.issue(user=User.objects.get())
    client.post("/accounts/password/reset/", {"email": "a@example.org"}, follow=True)
    link = re.search(r"http://ladder\.example\.org(\S+)", mail[0].body)[1]
    assert "is changed" in client.post(client.get(link).url, NEW_TWICE, follow=True).text
    assert sign_in(Client(), "author", NEW).status_code == 302
    assert not tokens.of(User.objects.get())
    assert "no longer works" in Client().get(link).text


def test_a_reset_goes_only_to_the_present_address(client, mail):
    client.force_login(make.user(email="old@example.org"))
    wrong = client.post("/accounts/email/", {"email": "new@example.org", "password": "guess"})
    assert "not your password" in wrong.text
    client.post("/accounts/email/", {"email": "new@example.org", "password": make.PASSWORD})
    for address in ("old@example.org", "new@example.org"):
        assert Client().post("/accounts/password/reset/", {"email": address}).status_code == 302
    assert [message.to for message in mail] == [["new@example.org"]]


def test_an_old_address_that_once_asked_for_a_reset_gets_no_more(client, mail):
    client.force_login(make.user(email="old@example.org"))
    Client().post("/accounts/password/reset/", {"email": "old@example.org"})
    client.post("/accounts/email/", {"email": "new@example.org", "password": make.PASSWORD})
    Client().post("/accounts/password/reset/", {"email": "old@example.org"})
    [earlier] = mail
    link = re.search(r"http://ladder\.example\.org(\S+)", earlier.body)[1]
    assert "no longer works" in Client().get(link).text


def test_deleting_an_account_erases_the_address_that_a_reset_copied(client, mail):
    client.force_login(make.user(email="a@example.org"))
    Client().post("/accounts/password/reset/", {"email": "a@example.org"})
    assert EmailAddress.objects.exists()
    client.post("/accounts/delete/", {"password": make.PASSWORD})
    assert not EmailAddress.objects.exists()


@pytest.mark.parametrize(("box", "left"), [({"revoke": "on"}, 0), ({}, 1)])
def test_a_new_password_revokes_the_tokens_unless_the_box_is_unticked(client, box, left):
    client.force_login(user := make.user())
    tokens.issue(user=user)
    assert client.get("/accounts/password/change/").context["form"]["revoke"].value()
    client.post("/accounts/password/change/", {"oldpassword": make.PASSWORD, **NEW_TWICE, **box})
    assert tokens.of(user).count() == left


def test_a_password_that_staff_set_revokes_the_tokens(admin_client):
    tokens.issue(user=(user := make.user()))
    admin_client.post(f"/admin/accounts/user/{user.pk}/password/", NEW_TWICE)
    assert not tokens.of(user)


def test_typing_anothers_address_neither_takes_nor_blocks_their_reset(client, mail):
    make.user("author", email="a@example.org")
    client.force_login(make.user("rival"))
    client.post("/accounts/email/", {"email": "a@example.org", "password": make.PASSWORD})
    Client().post("/accounts/password/reset/", {"email": "a@example.org"})
    assert {(re.search(r'"(\w+)"', each.body)[1], *each.to) for each in mail} == {
        ("author", "a@example.org"),
        ("rival", "a@example.org"),
    }
