import pytest
from django.urls import reverse

from tests.ladder.classes.lists import CLASS, as_file, client_of, listed, load, member
from tests.support import make

pytestmark = pytest.mark.django_db

READING = ["/class/list/", "/class/list/members.csv", "/api/v1/members/"]


def changes():
    ada = member("ada").pk
    yield from (
        reverse(f"classes:{name}")
        for name in ("import", "apply", "add", "confirm", "mail", "archive")
    )
    yield from (reverse(f"classes:{name}", args=[ada]) for name in ("member", "act"))
    yield "/api/v1/members/import/"


def test_a_teammate_and_a_visitor_see_nothing_of_a_members_line(client):
    load()
    ada = member("ada")
    bots = [make.version(owner).bot for owner in (ada.user, ada.owner)]
    pages = [*READING, ada.get_absolute_url(), "/", "/class/", "/users/ada/", "/users/Red/"]
    pages += ["/accounts/", "/api/v1/bots/", "/api/v1/me/", "/admin/accounts/user/"]
    for reader in (client, client_of(member("bo").user)):
        for address in [*pages, *(bot.get_absolute_url() for bot in bots)]:
            text = reader.get(address).text.lower()
            assert [each for each in ("lovelace", "00417", ada.key) if each in text] == []


def test_an_assistant_reads_the_list_without_its_links_and_runs_nothing(teacher):
    load()
    assistant, key = client_of(make.user(is_assistant=True)), member("ada").key
    for address in READING:
        assert "Lovelace" in assistant.get(address).text
        assert key not in assistant.get(address).text
    assert key in teacher.get(READING[1]).text
    assert assistant.get("/class/").status_code == 200
    for address in (member("ada").get_absolute_url(), "/accounts/access/", "/admin/"):
        assert assistant.get(address).status_code in (302, 403)


def test_only_staff_change_the_list():
    load()
    before = listed()
    for user in (member("bo").user, make.user(is_assistant=True)):
        for address in changes():
            form = {"file": as_file(CLASS.replace("Red", "Blue")), "team": "Blue"}
            assert client_of(user).post(address, form).status_code == 403
    assert listed() == before


def test_a_name_stays_text_in_the_page_and_the_download(teacher):
    load("username,name\nada,=1+1<b>\n")
    assert "=1+1&lt;b&gt;" in teacher.get(READING[0]).text
    saved = teacher.get(READING[1]).text
    assert "ada,,'=1+1<b>," in saved
    assert load(saved).changed == []
