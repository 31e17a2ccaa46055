import pytest
from django.urls import reverse

from ladder.accounts.models import User
from ladder.classes import services
from ladder.classes.models import Cohort, Member
from ladder.core.errors import Refused
from tests.ladder.classes.lists import CLASS, as_file, client_of, listed, load, member
from tests.support import make

pytestmark = pytest.mark.django_db


def test_the_api_imports_at_once_and_answers_as_the_list():
    staff = client_of(make.user(is_staff=True))
    answer = staff.post("/api/v1/members/import/", {"file": as_file(CLASS)}).json()
    assert answer == staff.get("/api/v1/members/").json()
    assert answer["results"][2] == {
        "username": "cy",
        "student_id": "00419",
        "name": "Cy O’Neil",
        "email": "oneil@school.example",
        "section": "B",
        "team": "",
        "status": "invited",
        "link": f"http://testserver{member('cy').link}",
    }


def test_a_large_list_is_imported_in_batches(django_assert_max_num_queries):
    staff = client_of(make.user(is_staff=True))
    text = "username,name\n" + "".join(f"user-{n},{'N' * 80} {n}\n" for n in range(1000))
    with django_assert_max_num_queries(60):
        answer = staff.post("/api/v1/members/import/", {"file": as_file(text)})
    assert len(answer.json()["results"]) == 1000


def test_importing_again_updates_and_never_doubles_or_erases():
    load()
    before, link = listed(), member("ada").link
    plan = load("email,sid,name,section,team\nLOVELACE@school.example,417,,C,\n,418,,,RED\n")
    assert listed() == [before[0].replace(",A,", ",C,"), *before[1:]]
    assert (plan.new, plan.absent, member("ada").link) == ([], [member("cy")], link)


def test_ids_that_differ_in_their_zeros_alone_are_two_members():
    load("student_id\n007\n")
    load("student_id\n7\n007\n")
    assert sorted(Member.objects.values_list("student_id", flat=True)) == ["007", "7"]


def test_two_exports_that_share_only_names_give_one_list():
    load("name,email\nAda Lovelace,lovelace@school.example\n")
    load("name,sid\nAda Lovelace,00417\n")
    load("name,sid\nAda Lovelace,00999\n")
    found = Member.objects.order_by("pk").values_list("student_id", "email")
    assert list(found) == [("00417", "lovelace@school.example"), ("00999", "")]
    assert not User.objects.filter(username__iregex="ada|love|417").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("username,name\ndi,Di\nDI,Other\n", "Line 3: Line 2 has the username DI too"),
        ("username,sid\ndi,1\nada,00418\n", "Line 3: It fits more than one member: ada and bo"),
        ("username,sid\nada,\n,00417\n", "Line 3: It and line 2 are both ada"),
        ("username,sid,email\ndi,00417,di@school.example\n", "Line 2: It is partly ada"),
        ("username\ndi\nred\n", "Line 3: Red is the name of a team"),
    ],
)
def test_a_contradiction_changes_nothing(text, message):
    load()
    before = listed()
    with pytest.raises(Refused, match=message):
        load(text)
    assert listed() == before


def preview(teacher, text):
    page = teacher.post(reverse("classes:import"), {"file": as_file(text)})
    return page, {"seen": page.context["form"].initial["seen"]}


def test_the_page_changes_nothing_until_its_preview_is_accepted(teacher):
    page, form = preview(teacher, CLASS)
    assert "3 new, 0 updated" in page.text
    assert (listed(), User.objects.count()) == ([], 1)
    for _ in range(2):
        assert teacher.post(reverse("classes:apply"), form).status_code == 302
    assert len(listed()) == 3


def test_a_stale_preview_is_shown_afresh(teacher):
    _, form = preview(teacher, CLASS)
    load("username,section\nada,Z\n")
    assert "2 new, 1 updated" in teacher.post(reverse("classes:apply"), form).text
    assert listed() == ["ada,,,,Z,"]


def test_an_account_that_exists_gets_nothing_until_staff_confirm_it(teacher):
    account = make.user("ADA")
    load()
    ada = member("ada")
    account.refresh_from_db()
    assert (ada.status, ada.link, ada.owner, account.team) == ("unconfirmed", "", None, None)
    assert "Lovelace" not in client_of(account).get(reverse("account")).text

    assert "It is theirs" in teacher.get(ada.get_absolute_url()).text
    act = reverse("classes:act", args=[ada.pk], query={"account": account.pk})
    teacher.post(act, {"action": "confirm"})
    account.refresh_from_db()
    assert (member("ada").link, account.team.username) == ("", "Red")


def test_staff_confirm_the_accounts_that_they_tick(teacher):
    ada, _, _ = map(make.user, ("ada", "bo", "cy"))
    load()
    assert "Bo Núñez" in teacher.get(reverse("classes:confirm")).text
    teacher.post(reverse("classes:confirm"), {member("ada").pk: ada.pk, member("bo").pk: ada.pk})
    assert [member(name).user for name in ("ada", "bo", "cy")] == [ada, None, None]


def test_a_member_whose_name_was_taken_gets_another_account():
    squatter = make.user("ada")
    load()
    services.make_account(member("ada"))
    assert load().new == []
    assert member("ada").user != squatter
    assert member("ada").link


def test_staff_add_edit_and_remove_one_member(teacher):
    teacher.post(reverse("classes:add"), {"username": "di", "email": "di@school.example"})
    again = teacher.post(reverse("classes:add"), {"email": "DI@school.example", "name": "Eve"})
    assert "on the list already, as di" in again.text

    load("username,section\ndi,B\n")
    stale = {"section": "", "initial-section": "", "name": "Di", "initial-name": ""}
    stale |= dict.fromkeys(["email", "initial-email"], "di@school.example")
    teacher.post(member("di").get_absolute_url(), stale)
    assert listed() == ["di,,Di,di@school.example,B,"]

    teacher.post(reverse("classes:act", args=[member("di").pk]), {"action": "remove"})
    assert listed() == []
    assert not User.objects.filter(username="di").exists()


def test_an_archived_term_stays_as_it_was_and_the_next_starts_afresh(teacher):
    load()
    term, ada, link = Cohort.objects.current(), member("ada"), member("bo").link
    form = {"cohort": term.pk, "name": "Autumn"}
    assert teacher.post(reverse("classes:archive"), form).status_code == 302
    assert teacher.post(reverse("classes:archive"), form).status_code == 409
    assert (listed(), teacher.get(link).status_code) == ([], 410)
    with pytest.raises(Refused, match="not on this term's list"):
        services.change(ada, {"team": "Blue"})

    load("student_id,team\n00417,Red\n")
    services.confirm(member("ada"), account_id=ada.user_id)
    assert (member("ada").user.team.username, ada.owner.username) == ("Red-2", "Red")
    assert "Núñez" in teacher.get(reverse("classes:list"), {"term": term.pk}).text
