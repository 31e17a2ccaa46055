from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from ladder.accounts import attempts, services
from ladder.accounts.models import Invitation, User
from ladder.core.errors import Refused
from tests.support import make

pytestmark = pytest.mark.django_db


def sign_up(client, username, url="/accounts/signup/", password=make.PASSWORD):
    return client.post(url, {"username": username, "password1": password, "password2": password})


def test_signing_up_signs_in_and_leads_to_the_upload_page(client):
    assert sign_up(client, "Newcomer").url == "/write/"
    assert client.get("/upload/").context["user"] == User.objects.get(username="Newcomer")


@pytest.mark.parametrize(
    ("username", "cause"),
    [
        ("House", "reserved"),
        ("Deleted-7", "reserved"),
        ("TAKEN", "taken"),
        ("h\N{CYRILLIC SMALL LETTER O}use", "only a to z"),
        ("<b>", "only a to z"),
        ("..", "a letter or a digit"),
        ("a" * 31, "at most 30"),
        ("a\0b", "Null"),
    ],
)
def test_an_unusable_name_is_refused_with_the_cause(client, username, cause):
    make.user("taken")
    assert cause in sign_up(client, username).context["form"].errors["username"][0]
    assert User.objects.count() == 1


def test_a_common_password_is_refused(client):
    assert "too common" in sign_up(client, "someone", password="password1").text


@pytest.mark.django_db(transaction=True)
def test_a_class_behind_one_address_can_sign_up_at_once():
    def join(n):
        with closing(connection):
            return sign_up(Client(), f"student{n}").status_code

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(join, range(32))) == {302}


def test_a_flood_of_sign_ups_is_told_to_wait(client, monkeypatch):
    monkeypatch.setattr(attempts, "SIGN_UPS", replace(attempts.SIGN_UPS, for_an_address=1))
    sign_up(client, "house")
    answer = sign_up(client, "second")
    assert (answer.status_code, answer["Retry-After"]) == (429, "600")
    assert "Not so fast" in answer.text


@pytest.mark.parametrize(("mode", "cause"), [("closed", "closed"), ("invite", "by invitation")])
def test_sign_up_can_be_shut(client, settings, mode, cause):
    settings.SIGNUP = mode
    answer = sign_up(client, "stranger")
    assert answer.status_code == 403
    assert cause in answer.text
    assert "/accounts/signup/" not in client.get("/").text
    assert not User.objects.exists()


def test_an_invitation_admits_as_many_as_it_has_places(client, settings):
    settings.SIGNUP = "invite"
    link = Invitation.objects.create(places=2).get_absolute_url()
    assert sign_up(client, "house", link).status_code == 200  # a slip takes no place
    for username in ("one", "two"):
        assert sign_up(client, username, link).status_code == 302
        client.logout()
    assert "no places left" in sign_up(client, "three", link).text
    assert User.objects.count() == 2


def test_the_last_place_cannot_be_taken_twice():
    key = Invitation.objects.create(places=1).key
    services.join(User(username="one"), invitation=key)
    with pytest.raises(Refused, match="no places left"):
        services.join(User(username="two"), invitation=key)
    assert User.objects.count() == 1


def test_an_expired_or_made_up_invitation_admits_nobody(client, settings):
    settings.SIGNUP = "invite"
    expired = Invitation.objects.create(expires=timezone.now() - timedelta(minutes=1))
    for link in (expired.get_absolute_url(), "/accounts/join/guess/"):
        assert sign_up(client, "stranger", link).status_code == 403


def test_closing_sign_up_stops_invitations_too(client, settings):
    settings.SIGNUP = "closed"
    link = Invitation.objects.create().get_absolute_url()
    assert sign_up(client, "invited", link).status_code == 403
