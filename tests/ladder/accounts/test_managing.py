"""Tokens, leaving, and what staff can do to an account."""

from html.parser import HTMLParser

import pytest
from django.contrib.auth.models import Permission
from django.test import Client
from knox.models import AuthToken

from ladder.accounts import services, tokens
from ladder.accounts.models import Invitation, User
from ladder.matches.models import Match
from ladder.ratings.leaderboard import leaderboard
from tests.support import make

pytestmark = pytest.mark.django_db

USERS = "/admin/accounts/user/"


def works(token):
    return (
        Client().get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"}).status_code == 200
    )


def act(client, action, user):
    return client.post(USERS, {"action": action, "_selected_action": user.pk, "confirmed": 1})


def opened(client, page):
    """The fields that a browser would send back from an admin page."""
    fields = {}

    class Inputs(HTMLParser):
        def handle_starttag(self, tag, attributes):
            has = dict(attributes)
            unticked = has.get("type") == "checkbox" and "checked" not in has
            if tag == "input" and has.get("type") != "submit" and "name" in has and not unticked:
                fields[has["name"]] = has.get("value", "on" if "checked" in has else "")

    Inputs().feed(client.get(page).text)
    return fields


@pytest.fixture
def staff():
    client = Client()
    client.force_login(make.user("teacher", is_staff=True))
    return client


def test_a_token_is_shown_once_and_works_until_it_is_revoked(client):
    client.force_login(make.user())
    made, second = (client.post("/accounts/tokens/", follow=True) for _ in range(2))
    secret, other = made.context["secret"], second.context["secret"]
    assert secret in made.text
    assert "no-store" in made["Cache-Control"]
    assert secret not in client.get("/accounts/tokens/").text
    assert works(secret)
    key = next(token.token_key for token in AuthToken.objects.all() if token.token_key in secret)
    client.post("/accounts/tokens/revoke/", {"key": key})
    assert (works(secret), works(other)) == (False, True)
    client.post("/accounts/tokens/revoke/")
    assert not works(other)


def test_nobody_can_revoke_the_token_of_another(client):
    secret = tokens.issue(user=make.user())
    client.force_login(make.user())
    client.post("/accounts/tokens/revoke/", {"key": AuthToken.objects.get().token_key})
    client.post("/accounts/tokens/revoke/")
    assert works(secret)


def test_deleting_an_account_erases_the_person_and_keeps_the_rivals_matches(client, work):
    leaver = make.user("leaver", email="leaver@example.org")
    own, rival = make.version(leaver), make.version()
    make.pairs(own, rival)
    work()
    secret = tokens.issue(user=leaver)
    client.force_login(leaver)
    assert "not your password" in client.post("/accounts/delete/", {"password": "guess"}).text

    client.post("/accounts/delete/", {"password": make.PASSWORD})

    leaver.refresh_from_db()
    assert (leaver.username, leaver.email) == (f"deleted-{leaver.pk}", "")
    assert not leaver.has_usable_password()
    assert not works(secret)
    assert own.code() is None
    assert [row.version_id for row in leaderboard("vanguard")] == [rival.pk]
    assert client.get("/accounts/").status_code == 302
    match = Match.objects.first().get_absolute_url()
    bot = own.bot.get_absolute_url()
    for url in (match, f"{match}replay/", f"/api/v1{match}log/", bot, leaver.get_absolute_url()):
        page = client.get(url)
        assert page.status_code == 200
        assert "leaver" not in page.text


def test_disabling_a_user_stops_their_sessions_tokens_and_bots(client, staff):
    user = make.user()
    version, secret = make.version(user), tokens.issue(user=user)
    client.force_login(user)
    act(staff, "disable", user)
    assert client.get("/accounts/").status_code == 302
    assert not works(secret)
    assert leaderboard("vanguard") == []

    act(staff, "enable", user)
    client.force_login(user)
    client.post(f"/versions/{version.pk}/activate/")
    assert len(leaderboard("vanguard")) == 1


def test_a_cookie_from_before_a_user_was_disabled_stays_dead(client, staff):
    client.force_login(user := make.user())
    act(staff, "disable", user)
    act(staff, "enable", user)
    assert client.get("/accounts/").status_code == 302
    assert staff.get("/accounts/").status_code == 200


def test_saving_an_invitations_note_does_not_give_its_places_back(staff):
    invitation = Invitation.objects.create(places=10)
    page = f"/admin/accounts/invitation/{invitation.pk}/change/"
    fields = opened(staff, page)
    services.join(User(username="pupil"), invitation=invitation.key)
    staff.post(page, fields | {"note": "Class"})
    assert Invitation.objects.values_list("note", "places").get() == ("Class", 9)
    staff.post(page, fields | {"places": 20})
    assert Invitation.objects.get().places == 20


def test_saving_a_page_that_lay_open_does_not_enable_a_user(staff):
    user = make.user()
    fields = opened(staff, f"{USERS}{user.pk}/change/")
    services.disable(user)
    staff.post(f"{USERS}{user.pk}/change/", fields | {"email": "new@example.org"})
    user.refresh_from_db()
    assert (user.email, user.is_active) == ("new@example.org", False)


@pytest.mark.parametrize("power", ["is_active", "is_staff", "is_superuser"])
def test_the_only_superuser_cannot_lock_themselves_out(client, power):
    client.force_login(root := make.user(is_staff=True, is_superuser=True))
    page = f"{USERS}{root.pk}/change/"
    fields = opened(client, page)
    del fields[power]
    assert "the only superuser" in client.post(page, fields).text
    assert (
        "the only superuser" in client.post("/accounts/delete/", {"password": make.PASSWORD}).text
    )
    make.user(is_staff=True, is_superuser=True)
    client.post(page, fields)
    assert not getattr(User.objects.get(pk=root.pk), power)


def test_unticking_active_is_the_same_as_disabling(staff):
    user = make.version().bot.owner
    staff.post(f"{USERS}{user.pk}/change/", {"username": user.username})
    assert user.bots.get().disabled


def test_staff_delete_only_users_who_are_already_disabled(staff):
    user = make.user()
    act(staff, "erase", user)
    assert not User.objects.get(pk=user.pk).deleted
    act(staff, "disable", user)
    act(staff, "erase", user)
    assert User.objects.get(pk=user.pk).deleted


def test_staff_can_make_an_account_and_an_organiser_but_no_more_staff(staff):
    twice = {"password1": make.PASSWORD, "password2": make.PASSWORD}
    staff.post(f"{USERS}add/", {"username": "pupil", **twice})
    pupil = User.objects.get(username="pupil")
    assert pupil.check_password(make.PASSWORD)
    assert not pupil.has_perm("tournaments.add_tournament")
    powers = {"is_active": "on", "is_staff": "on", "is_superuser": "on"}
    powers["user_permissions"] = Permission.objects.get(codename="add_tournament").pk
    staff.post(f"{USERS}{pupil.pk}/change/", {"username": "pupil", **powers})
    pupil = User.objects.get(username="pupil")
    assert pupil.has_perm("tournaments.add_tournament")
    assert (pupil.is_staff, pupil.is_superuser) == (False, False)


def test_staff_cannot_take_over_a_superuser_or_the_house(staff):
    for user in (make.user(is_staff=True, is_superuser=True), make.user("house")):
        twice = {"password1": "taken over at last", "password2": "taken over at last"}
        assert staff.post(f"{USERS}{user.pk}/password/", twice).status_code == 404


def test_staff_make_an_invitation_and_see_its_whole_link(staff):
    terms = {"note": "Class", "places": 5, "expires_0": "2999-01-01", "expires_1": "00:00"}
    listed = staff.post("/admin/accounts/invitation/add/", terms, follow=True)
    assert f">http://testserver{Invitation.objects.get().get_absolute_url()}<" in listed.text


def test_an_ordinary_user_is_kept_out_of_the_admin(client):
    client.force_login(make.user())
    assert client.get(USERS, follow=True).status_code == 403
