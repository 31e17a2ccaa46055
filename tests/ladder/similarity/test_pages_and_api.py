import pytest
from django.db.models import F

from bots.house import house_bundle, starter_source
from ladder.accounts import services as accounts
from ladder.assignments.models import Assignment
from ladder.classes import services as classes
from ladder.roster.house import house_version
from ladder.roster.models import Version
from ladder.similarity import services
from ladder.similarity.models import Comparison
from ladder.similarity.tasks import compare_hand_ins
from ladder.submissions.services import upload
from tests.ladder.assignments.conftest import LIST, Course
from tests.support import make
from tests.support.programs import disguised, program


@pytest.fixture
def course(work, client):
    course = Course(work)
    course.set(pairs=1)
    client.force_login(course.teacher)
    return course


def passed(version, **fields):
    Version.objects.filter(pk=version.pk).update(status="standby", **fields)
    return version


def hand_in(course, **sources):
    return [passed(course.upload(name, source)) for name, source in sources.items()]


def ask(course, client):
    return client.get(f"/api/v1/assignments/{course.assignment.pk}/similar/")


def listed(course, client):
    rows = ask(course, client).json()["results"]
    return [(row["first"], row["second"], row["origin"]) for row in rows]


def page(course, *versions):
    ids = "".join(f"{each.pk}/" for each in versions)
    return f"/assignments/{course.assignment.pk}/similar/{ids}"


def test_a_copy_is_listed_and_shown_as_text_to_those_who_mark_alone(course, client):
    original = program(1).replace("):\n", "):  # <script>\n", 1)
    ada, bo, team = hand_in(course, ada=original, bo=disguised(original), cy=program(2))
    [row] = ask(course, client).json()["results"]
    assert (row["first"], row["second"], row["share"]) == ("ada", "bo", 1)
    assert page(course, ada, bo) in client.get(page(course)).text
    shown = client.get(page(course, ada, bo)).text
    assert "# &lt;script&gt;" in shown
    assert "def my_step_0" in shown
    assert client.get(page(course, ada, team)).status_code == 404

    client.force_login(course.user("ada"))
    answers = ask(course, client), client.get(page(course)), client.get(page(course, ada, bo))
    assert [each.status_code for each in answers] == [403] * 3
    client.logout()
    assert ask(course, client).status_code == 401


def test_house_bots_and_published_code_are_compared_but_no_private_code(course, client):
    house_version("vanguard", "expert")
    expert = house_bundle("vanguard", "expert").files["bot.py"].decode()
    for owner, seed, published in (
        (make.user("open"), 1, True),
        (make.user("shy"), 2, False),
        (course.user("cy"), 2, True),  # a member of the team that hands it in
    ):
        data = program(seed).encode()
        version, *_ = upload(owner=owner, game="vanguard", name="b", filename="bot.py", data=data)
        passed(version, published=published)
    hand_in(course, ada=disguised(expert), bo=program(1), cy=program(2))
    assert sorted(listed(course, client)) == [
        ("ada", "house", "house"),
        ("bo", "open", "published"),
    ]
    Version.objects.filter(bot__owner__username="open").update(published=False)
    assert listed(course, client) == [("ada", "house", "house")]


def test_past_hand_ins_are_compared_until_their_author_is_erased(course, client):
    [old] = hand_in(course, ada=program(1))
    author = course.user("ada")
    course.mark()
    course.release()
    classes.archive(cohort_id=course.assignment.cohort_id, name="Autumn")
    course.import_list(LIST.replace("ada,007", "eve,011").split("bo,")[0])
    course.set(pairs=1)
    [new] = hand_in(course, eve=disguised(program(1)))
    assert listed(course, client) == [("eve", "ada", "past")]
    assert "Autumn" in client.get(page(course, new, old)).text
    accounts.delete(author)
    assert listed(course, client) == []


def test_the_starter_and_code_in_the_instructions_are_left_out(course, client):
    given = starter_source("vanguard") + program(0)
    hand_in(course, ada=given + program(1, 1), bo=given + program(2, 1))
    assert listed(course, client) == [("ada", "bo", "class")]
    Assignment.objects.update(instructions=f"Start from this:\n\n```python\n{program(0)}```\n")
    assert listed(course, client) == []


def test_a_slow_comparison_goes_on_in_the_background(course, client, monkeypatch):
    monkeypatch.setattr(services, "PATIENCE_SECONDS", -1)
    hand_in(course, ada=program(1), bo=program(1))
    answer = ask(course, client)
    assert (answer.status_code, answer["Retry-After"]) == (503, "5")
    assert "Comparing 2 hand-ins" in client.get(page(course)).text
    assert compare_hand_ins.is_due()
    compare_hand_ins()
    assert not compare_hand_ins.is_due()
    assert listed(course, client) == [("ada", "bo", "class")]


def test_the_task_takes_over_a_comparison_whose_process_died(course, client):
    hand_in(course, ada=program(1), bo=program(1))
    Comparison.objects.create(assignment=course.assignment)
    Comparison.objects.take(due=True)
    assert ask(course, client).status_code == 503
    assert not compare_hand_ins.is_due()
    Comparison.objects.update(lease_expires=F("lease_expires") - Comparison.LEASE)
    compare_hand_ins()
    assert listed(course, client) == [("ada", "bo", "class")]
