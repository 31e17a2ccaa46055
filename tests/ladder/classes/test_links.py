import pytest
from django.urls import reverse

from ladder.accounts import access
from ladder.accounts.models import User
from ladder.classes import services
from ladder.classes.models import Member
from tests.ladder.classes.lists import load, member
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db

PASSWORDS = {"password1": PASSWORD, "password2": PASSWORD}


def test_a_link_opens_its_account_once_on_a_closed_private_site(client):
    access.remember(private=True, signup="closed")
    load()
    link = member("ada").link
    assert client.get(link).status_code == 200
    assert "too short" in client.post(link, {"password1": "x", "password2": "x"}).text
    assert client.post(link, PASSWORDS | {"username": "other"}).status_code == 302
    assert "Adá Lovelace" in client.get(reverse("account")).text
    assert client.post(link, PASSWORDS).status_code == 410
    load()
    assert (member("ada").status, member("ada").link) == ("joined", "")
    assert client.login(username="ada", password=PASSWORD)


def test_a_member_whom_the_list_gave_no_username_chooses_one(client):
    load()
    load("student_id\n5\n")
    link = Member.objects.get(student_id="5").link
    for taken in ("ADA", "red"):
        assert "is taken" in client.post(link, PASSWORDS | {"username": taken}).text
    client.post(link, PASSWORDS | {"username": "di"})
    assert member("di").user.username == "di"


@pytest.mark.parametrize("change", [{"is_staff": True}, {"is_active": False}, {"password": "set"}])
def test_a_link_dies_when_its_account_is_dealt_with_in_another_way(client, change):
    load()
    link = member("ada").link
    User.objects.filter(username="ada").update(**change)
    assert client.post(link, PASSWORDS).status_code == 410


def test_each_link_is_mailed_once_and_a_mended_address_gets_a_new_one(
    teacher, settings, mailoutbox
):
    load()
    assert teacher.post(reverse("classes:mail")).status_code == 409
    settings.MAIL_URL, settings.SITE_URL = "smtp://localhost", "https://ladder.example"
    for _ in range(2):
        teacher.post(reverse("classes:mail"))
    old = member("ada").link
    assert [f"https://ladder.example{old}" in each.body for each in mailoutbox] == [1, 0, 0]

    services.change(member("ada"), {"email": "right@school.example"})
    teacher.post(reverse("classes:mail"))
    assert [each.to for each in mailoutbox[3:]] == [["right@school.example"]]
    assert teacher.get(old).status_code == 410
