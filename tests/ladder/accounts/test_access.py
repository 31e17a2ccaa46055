"""The site remembers who may join and read, and only its operator can set it up."""

import re

import pytest
from django.test import Client

from ladder.accounts import access, setup
from ladder.accounts.models import Invitation, User
from tests.support import make

pytestmark = pytest.mark.django_db

TEACHER = {"username": "teacher", "password1": make.PASSWORD, "password2": make.PASSWORD}
FOR_A_CLASS = {"private": "True", "signup": "invite", "places": 40}


def what_a_visitor_gets():
    return [Client().get(url).status_code for url in ("/", "/api/v1/bots/", "/accounts/signup/")]


def setup_link():
    return re.search(r"http://site(\S+)", setup.start_up("http://site/")[1])[1]


def test_what_the_variables_said_holds_after_they_are_gone(settings):
    make.user(is_superuser=True)
    assert setup.start_up("") == ["The site is public, and sign-up is open."]
    settings.PRIVATE, settings.SIGNUP = True, "invite"
    assert "(set by ESCALERA_PRIVATE and ESCALERA_SIGNUP)" in setup.start_up("")[0]
    settings.PRIVATE = settings.SIGNUP = None
    assert setup.start_up("") == ["The site is private, and sign-up is by invitation."]
    assert what_a_visitor_gets() == [302, 401, 403]


def test_staff_change_it_in_the_browser_except_where_a_variable_is_set(client, settings):
    client.force_login(make.user(is_staff=True))
    client.post("/accounts/access/", {"private": "True", "signup": "closed"})
    assert what_a_visitor_gets() == [302, 401, 403]
    settings.PRIVATE = False
    page = client.post("/accounts/access/", {"private": "True", "signup": "open"}, follow=True).text
    assert "The site is public, and sign-up is open" in page
    assert "ESCALERA_PRIVATE decides this" in page
    assert what_a_visitor_gets() == [200, 200, 200]


def test_the_staffs_pages_are_for_staff(client):
    invitation = f"/accounts/invitations/{Invitation.objects.create().pk}/"
    pages = ["/accounts/access/", invitation, "/class/", "/class/vanguard.csv"]
    assert {client.get(page).status_code for page in pages} == {302}
    client.force_login(make.user())
    assert {client.get(page).status_code for page in pages} == {403}
    assert client.post("/accounts/access/", FOR_A_CLASS).status_code == 403
    assert client.post("/accounts/invitations/").status_code == 403


def test_one_page_makes_the_first_account_the_privacy_and_an_invitation(client):
    link = setup_link()
    page = client.post(link, TEACHER | FOR_A_CLASS, follow=True)
    invitation, teacher = Invitation.objects.get(), User.objects.get()
    assert (page.context["user"], teacher.is_staff, teacher.is_superuser) == (teacher, True, True)
    assert invitation.get_absolute_url() in page.text
    assert invitation.places == 40
    assert what_a_visitor_gets() == [302, 401, 403]

    assert len(setup.start_up("")) == 1
    again = Client().post(link, TEACHER | FOR_A_CLASS | {"username": "pupil"})
    assert (again.status_code, User.objects.count()) == (403, 1)


def test_nobody_can_set_the_site_up_without_its_link(client, settings):
    of_another_site = setup_link()
    settings.SECRET_KEY = "this site's own key"
    for link in (of_another_site, "/accounts/setup/guess/"):
        assert client.post(link, TEACHER | FOR_A_CLASS).status_code == 403
    assert (User.objects.count(), access.current().private) == (0, False)


def test_a_link_that_the_class_cannot_reach_comes_with_a_warning(client, settings):
    client.force_login(make.user(is_staff=True))
    page = client.post("/accounts/invitations/").url
    settings.ALLOWED_HOSTS = ["localhost", "ladder.test"]
    assert "works only on this computer" in client.get(page, headers={"Host": "localhost"}).text
    assert "works only" not in client.get(page, headers={"Host": "ladder.test"}).text


def test_on_a_network_a_new_site_takes_no_sign_up_until_it_is_set_up(client, settings):
    settings.ON_A_NETWORK = True
    refused = Client().post("/accounts/signup/", TEACHER | {"username": "stranger"})
    assert (refused.status_code, User.objects.count()) == (403, 0)
    assert "not set up yet" in refused.text
    client.post(setup_link(), TEACHER | {"private": "False", "signup": "open", "places": 1})
    assert what_a_visitor_gets() == [200, 200, 200]


def test_the_set_up_page_shows_the_accounts_that_exist_and_can_disable_them(client):
    assert "exist already" not in client.get(setup_link()).text
    stranger, _ = make.user("stranger"), make.user("pupil")
    page = client.get(setup_link()).text
    assert all(words in page for words in ("exist already", "stranger", "pupil"))
    client.post(setup_link(), TEACHER | FOR_A_CLASS | {"unwanted": [stranger.pk]})
    assert list(User.objects.filter(is_active=False)) == [stranger]


def test_staff_cannot_choose_private_with_open_sign_up(client, settings):
    leaky = {"private": "True", "signup": "open", "places": 1}
    assert "is not private if" in client.post(setup_link(), TEACHER | leaky).text
    client.force_login(make.user(is_staff=True))
    assert "is not private if" in client.post("/accounts/access/", leaky).text
    settings.SIGNUP = "open"
    assert "is not private if" in client.post("/accounts/access/", leaky).text
    assert not access.current().private


def test_a_private_site_has_open_sign_up_only_if_its_operator_says_so(settings):
    access.remember(private=True, signup="open")  # as earlier releases could store it
    assert what_a_visitor_gets() == [302, 401, 403]
    settings.SIGNUP = "open"
    assert what_a_visitor_gets() == [302, 401, 200]
    assert "anyone may make one" in setup.start_up("")[0]
