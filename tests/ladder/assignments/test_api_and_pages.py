import csv
import io
import re
import zipfile
from html import unescape
from urllib.parse import urljoin

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from ladder.assignments import services, terms
from ladder.assignments.models import Assignment, Opponent
from ladder.core.errors import Refused
from ladder.roster.house import house_version
from tests.ladder.api.calling import Caller, error, message
from tests.ladder.api.test_schema import validate
from tests.ladder.assignments.conftest import FIRST, HOUR
from tests.ladder.pages.conftest import MARKUP
from tests.ladder.pages.test_every_page import INLINE, queries
from tests.support import make


@pytest.fixture
def body(db):
    random, greedy = (house_version("vanguard", name).pk for name in ("random", "greedy"))
    named = {"name": "One", "game": "vanguard", "deadline": (timezone.now() + HOUR).isoformat()}
    return named | {"pairs": 1, "opponents": [random], "hidden_opponents": [greedy]}


def test_the_api_takes_an_assignment_from_its_terms_to_released_marks(course, body):
    staff, ada = Caller(course.teacher), Caller(course.user("ada"))
    assistant = Caller(make.user(is_assistant=True))
    assert [each.post("assignments/", body).status_code for each in (ada, assistant)] == [403, 403]
    made = staff.post("assignments/", body).json()
    assert (made["status"], made["hidden_opponents"]) == ("open", body["hidden_opponents"])
    course.assignment, url = Assignment.objects.get(), f"assignments/{made['id']}/"
    version = ada.upload(FIRST).json()["id"]
    course.work()
    assert ada.read(url)["your_version"] == version
    assert "hidden_opponents" not in ada.read(url)
    assert error(staff.post(f"{url}release/"))[:2] == (409, "conflict")

    course.mark()
    assert ada.read(url)["status"] == "marked"
    for path in ("marks/", "code/"):
        statuses = [each.get(url + path).status_code for each in (Caller(), ada, assistant, staff)]
        assert statuses == [401, 403, 200, 200]
    assert [each.post(f"{url}release/").status_code for each in (ada, assistant)] == [403, 403]
    assert staff.post(f"{url}release/").json()["status"] == "released"

    rows = staff.all(f"{url}marks/")
    assert [row["version"] for row in rows] == [version, None, None, None]
    assert ada.all(f"{url}marks/") == rows[:1]
    assert [row["username"] for row in Caller(course.user("cy")).all(f"{url}marks/")] == ["cy"]
    own, other, *_ = csv.DictReader(staff.get(f"{url}marks/?format=csv").text.splitlines())
    assert (own["student_id"], own["name"], float(own["mark"])) == ("007", "'=Ada", rows[0]["mark"])
    assert (other["mark"], other["reason"]) == ("", "nothing handed in")
    code = zipfile.ZipFile(io.BytesIO(staff.get(f"{url}code/").getvalue()))
    assert {name: code.read(name) for name in code.namelist()} == {"ada/bot.py": FIRST.encode()}

    schema = staff.read("schema/")
    for name, answer in (("Assignment", made), ("Assignment", ada.read(url)), ("Mark", rows[0])):
        validate(answer, schema["components"]["schemas"][name], schema)


def test_bad_terms_are_refused_with_their_cause(course, body):
    staff, classmate = Caller(course.teacher), make.version(course.user("ada"))
    for slip, words in [
        ({"deadline": "2001-01-01T00:00:00Z"}, "has passed"),
        ({"deadline": "2091-01-01T00:00:00"}, "Give its zone"),
        ({"deadline": "9999-12-31T23:00:00Z"}, "too far"),
        ({"hidden_opponents": body["opponents"]}, "twice"),
        ({"opponents": [], "hidden_opponents": []}, "Choose from 1"),
        ({"opponents": [classmate.pk]}, "classmate"),
        ({"opponents": [make.version(status="rejected").pk]}, "rejected"),
        ({"game": "nine-nations"}, "does not play"),
    ]:
        assert words in message(staff.post("assignments/", body | slip))
    assert [staff.post("assignments/", body).status_code for _ in range(2)] == [201, 409]


def test_the_deadline_is_in_the_teachers_zone_and_saving_again_changes_nothing(course, client):
    client.force_login(course.teacher)
    client.cookies["zone"] = "America/New_York"
    form = {"name": "One", "pairs": 5, f"v{house_version('vanguard', 'random').pk}-role": "open"}
    skipped = client.post(
        "/assignments/new/?game=vanguard", form | {"deadline": "2036-03-09T02:30"}
    )
    assert "The clocks change" in skipped.text
    client.post("/assignments/new/?game=vanguard", form | {"deadline": "2036-03-09T12:00"})
    course.assignment = assignment = Assignment.objects.get()
    assert assignment.deadline.isoformat() == "2036-03-09T16:00:00+00:00"

    course.mark()
    edit = f"/assignments/{assignment.pk}/edit/"
    shown = re.search(r'name="deadline" value="(.*?)"', client.get(edit).text)[1]
    assert client.post(edit, form | {"deadline": shown}).status_code == 302
    assert Assignment.objects.get().status == "marked"
    client.post(edit, form | {"deadline": "2036-03-09T12:00"})
    assert (Assignment.objects.get().status, assignment.candidates.count()) == ("open", 0)
    client.post(f"/assignments/{assignment.pk}/delete/")
    assert not Assignment.objects.exists()


def test_a_time_that_some_zone_cannot_show_is_refused(course, client):
    assignment = course.set()
    client.force_login(course.teacher)
    client.cookies["zone"] = "America/New_York"
    member = f"/assignments/{assignment.pk}/members/{course.member('ada').pk}/"
    assert "too far" in client.post(member, {"until": "9999-12-31T12:00"}).text
    assert client.post(member, {"feedback": "!", "seen": "9999-12-31T23:00"}).status_code == 200
    form = {"name": "Two", "pairs": 1, "deadline": "0001-01-01T00:00Z"}
    assert "too far" in client.post("/assignments/new/", form).text


def test_a_stale_form_reopens_nothing_and_a_second_click_is_no_error(course, client):
    assignment = course.set(pairs=1)
    client.force_login(course.teacher)
    edit = f"/assignments/{assignment.pk}/edit/"

    def as_shown():
        form = client.get(edit).context["form"]
        shown = {each.html_name: each.value() or "" for part in (form, *form.rows) for each in part}
        return shown | {"deadline": f"{shown['deadline']:%Y-%m-%dT%H:%M}"}

    stale = as_shown()
    course.mark()
    answer = client.post(edit, stale | {"instructions": "Mended."})
    assert Assignment.objects.get().status == "marked"
    assert "Closed it before its deadline" in answer.text
    fresh = as_shown() | {"instructions": "Mended."}
    assert [client.post(edit, fresh).status_code for _ in range(2)] == [302, 302]
    assert Assignment.objects.get().instructions == "Mended."

    course.assignment = Assignment.objects.get()
    terms.delete(user=course.teacher, assignment=assignment)
    with pytest.raises(Refused, match="has been deleted"):
        terms.delete(user=course.teacher, assignment=course.assignment)


def test_an_opponent_stays_chosen_when_a_newer_version_came_meanwhile(course, client):
    chosen, _ = (course.unlisted("sphinx", f"# {number}\n{FIRST}") for number in range(2))
    client.force_login(course.teacher)
    form = {"name": "One", "pairs": 5, "deadline": "2036-03-09T12:00"}
    form |= {f"v{house_version('vanguard', 'random').pk}-role": "open"}
    client.post("/assignments/new/?game=vanguard", form | {f"v{chosen.pk}-role": "hidden"})
    assert Assignment.objects.get().all_opponents()[-1].version == chosen


def test_every_page_of_the_staff_opens_and_shows_text_as_text(course, client):
    course.import_list(f"username,name\nada,{MARKUP}\n")
    assignment = course.set(Opponent(version=course.unlisted(MARKUP, FIRST)), name=MARKUP, pairs=1)
    Assignment.objects.update(instructions=MARKUP)
    course.upload("ada", f"# {MARKUP}\n{FIRST}")
    course.upload("bo", make.FORFEITS)
    course.mark()
    said = {"override": 1, "reason": MARKUP, "feedback": MARKUP}
    course.do(services.review, members=[course.member("ada")], **said)
    client.force_login(course.teacher)
    seen, waiting = set(), {"/assignments/"}
    while waiting:
        seen.add(url := waiting.pop())
        page = client.get(url)
        assert page.status_code == 200, url
        assert "no-store" in page["Cache-Control"], url
        if page["Content-Type"].startswith("text/html"):
            assert MARKUP not in page.text, url
            assert not INLINE.search(page.text), url
            links = (urljoin(url, unescape(each)) for each in re.findall('href="(.*?)"', page.text))
            waiting |= {each for each in links if each.startswith("/assignments/")} - seen
    assert len(seen) > 25

    table = f"/assignments/{assignment.pk}/class/"
    before = len(queries(client, table))
    course.import_list("username\ned\nflo\n")
    course.upload("cy", FIRST, arrived=assignment.deadline)
    course.run()
    assert len(queries(client, table)) == before


def test_an_unlisted_opponent_may_be_as_large_as_any_bot(course, client, settings):
    client.force_login(course.teacher)
    file = SimpleUploadedFile("bot.py", (FIRST + "#\n" * settings.LARGEST_BODY).encode())
    form = {"name": "large", "game": "vanguard", "file": file}
    assert client.post("/assignments/opponents/", form).status_code == 302


def test_an_assistant_marks_a_team_but_undoes_nobodys_work_unawares(course, client):
    assignment = course.set()
    client.force_login(make.user(is_assistant=True))
    page = f"/assignments/{assignment.pk}/members/{course.member('cy').pk}/"
    form = {"override": 5, "reason": "Oral", "whole_team": "on", "seen": timezone.now().isoformat()}
    course.do(
        services.review, members=[course.member("di")], override=None, reason="", feedback="!"
    )
    assert "teacher has just changed this" in client.post(page, form).text
    client.post(page, form | {"seen": timezone.now().isoformat()})
    assert [row.mark for row in course.rows.values()] == [None, None, 5, 5]
    for action in ("close", "delete", "edit", "release"):
        assert client.post(f"/assignments/{assignment.pk}/{action}/").status_code == 403
