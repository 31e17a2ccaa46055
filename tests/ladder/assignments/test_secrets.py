"""Nothing of hidden opponents, seeds or marks reaches a student before the release.

The addresses come from the site's own list of routes, so a new page is tried without being named.
"""

import re
from itertools import product

import pytest
from django.core.cache import cache
from django.test import Client
from django.urls import URLResolver, get_resolver

from ladder.assignments import marking, services, terms
from ladder.assignments.models import Opponent, Recording, Result
from ladder.matches import leases
from ladder.matches.models import Counter, Match, Pair
from ladder.roster.house import house_version
from tests.ladder.api.calling import Caller
from tests.ladder.assignments.conftest import FIRST, LAST

NAME, PRINTED, FEEDBACK, REASON, MARK = "zzsphinx", "zzriddle", "zzwell", "zzbecause", 63.79
SPHINX = f"print('{PRINTED}')\n{LAST}"
PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
# The admin lets no student in. The others read none of the site's data, and are slow to make.
FIXED = ("admin/", "api/v1/schema", "api/v1/docs", "docs/")
IDS_IN_QUERIES = {
    "/matches/": "bot version",
    "/api/v1/matches/": "bot version",
    "/api/v1/logs/": "bot version",
    "/api/v1/challenges/": "bot",
    "/challenges/new/": "version opponent",
    "/assignments/new/": "like",
}
QUERIES = [
    *("/matches/?status=any", "/matches/?status=queued", "/matches/?status=running"),
    *("/matches/?kind=marking", "/api/v1/matches/?kind=marking", "/api/v1/matches/?format=csv"),
    *("/api/v1/bots/?owner=house", "/games/vanguard/?q=zz", "/admin/roster/version/"),
]
# Tokens and times, which differ from one request to the next.
PASSING = re.compile(r'csrf\w*"?[ :=]+(value=)?"\w+"|<time .*?</time>', re.IGNORECASE)


def routes(resolver=None, start=""):
    for each in (resolver or get_resolver()).url_patterns:
        route = start + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from routes(each, route)
        elif not route.startswith(FIXED) and "^" not in route:  # a table's id cannot be guessed
            yield route


def addresses(assignment, hidden, own):
    """Every route, with each id that could lead to a secret."""
    marked = Recording.objects.filter(result__practice=False).values_list("pk", flat=True)
    values = {
        "game": ["vanguard"],
        "username": ["house", "ada", "teacher"],
        "version_id": [own.pk, hidden.pk],
        "opponent": [each.pk for each in assignment.all_opponents()],
        "member_id": assignment.cohort.members.filter(username="ada").values_list("pk", flat=True),
        "match": [marked.first(), marked.last()],
    }
    ids = {hidden.pk, hidden.bot_id, own.pk, own.bot_id, marked.first()}
    for route in routes():
        anything = [assignment.pk] if "assignments/" in route else ids
        choices = [values.get(name, anything) for _, name in PARAMETER.findall(route)]
        for chosen in product(*choices):
            yield "/" + PARAMETER.sub("{}", route).format(*chosen)
    for path, names in IDS_IN_QUERIES.items():
        yield from (
            f"{path}?{name}={pk}" for name in names.split() for pk in (hidden.pk, hidden.bot_id)
        )
    yield from (*QUERIES, f"/api/v1/assignments/{assignment.pk}/marks/?format=csv")


def read(user, urls):
    cache.clear()
    client = Client()
    client.force_login(user)
    answers = {url: client.get(url) for url in urls}
    return {
        url: (each.status_code, PASSING.sub("", each.getvalue().decode(errors="replace")))
        for url, each in answers.items()
    }


@pytest.fixture
def hidden(course, settings):
    settings.API_REQUESTS_A_MINUTE = 0
    return course.unlisted(NAME, SPHINX)


def test_no_address_tells_a_student_anything_before_the_release(course, hidden):
    open_one = Opponent(version=house_version("vanguard", "random"))
    assignment = course.set(open_one, Opponent(version=hidden, hidden=True), pairs=1)
    own, student = course.upload("ada", FIRST), course.user("ada")
    course.run()
    course.mark()
    urls = sorted(set(addresses(assignment, hidden, own)))
    seeds = Result.with_marking.filter(practice=False).values_list("pair__seed", flat=True)
    secrets = [NAME, PRINTED, FEEDBACK, REASON, str(MARK), hidden.sha256, assignment.secret, *seeds]

    def found(answers):
        return {each for each in secrets for _, text in answers.values() if each in text}

    # All that a student can read is the same, whatever the secrets are and whatever is in play.
    course.do(services.mark_again)
    before = read(student, urls)
    review = {"override": MARK, "reason": REASON, "feedback": FEEDBACK}
    course.do(services.review, members=[course.member("ada")], **review)
    more = [Opponent(version=course.unlisted(f"{NAME}2", FIRST), hidden=True, points=3)]
    same = {"name": assignment.name, "instructions": "", "deadline": assignment.deadline}
    course.do(terms.change, pairs=1, against=[*assignment.all_opponents(), *more], **same)
    marking.advance_all()
    playing = leases.claim()
    assert playing
    during = read(student, urls)
    assert sum(status == 200 for status, _ in during.values()) > 60
    assert [url for url in urls if during[url] != before[url]] == []
    assert found(during) == set()

    leases.hand_back(playing)
    course.run()
    of_assignments = [url for url in urls if "assignments/" in url]
    assert assignment.status == "marked"
    assert found(read(student, of_assignments)) == set()
    assert not Match.objects.exists()
    assert not Counter.objects.exclude(value=0).exists()
    assert set(Pair.objects.values_list("checked", flat=True)) == {own.pk}

    # The same search finds them once they are out, for their owner alone.
    course.release()
    assert found(read(student, urls)) == set(secrets) - {PRINTED, REASON, assignment.secret}
    assert found(read(course.user("bo"), of_assignments)) == set()


def test_an_unlisted_bot_is_refused_just_as_one_that_does_not_exist(course, hidden):
    own = course.upload("ada", FIRST)
    course.work()
    assignment, student = course.set(), Caller(course.user("ada"))
    browser = Client()
    browser.force_login(student.user)

    def tries(pk):
        answers = [
            student.post("challenges/", {"version": own.pk, "opponent": pk, "pairs": 1}),
            student.post("tables/", {"game": "vanguard", "opponent": pk}),
            student.post("assignments/", {"opponents": [pk]}),
            student.post(f"versions/{pk}/publish/"),
            browser.post(
                "/challenges/new/", {"version": own.pk, "opponent": pk, "length": "fixed"}
            ),
            browser.post("/tables/new/", {"game": "vanguard", "opponent": pk}, follow=True),
            browser.post(f"/assignments/{assignment.pk}/choose/", {"version": pk}),
        ]
        assert not any(NAME in each.text or each.status_code in (201, 302) for each in answers)
        return [each.status_code for each in answers]

    assert tries(hidden.pk) == tries(10**6)


def test_staff_are_told_when_a_hidden_opponent_is_public_anyway(course, hidden, client):
    client.force_login(course.teacher)
    assignment = course.set(Opponent(version=hidden, hidden=True))
    table = f"/assignments/{assignment.pk}/class/"
    assert "no secret" not in client.get(table).text
    greedy = Opponent(version=house_version("vanguard", "greedy"), hidden=True)
    other = course.set(Opponent(version=hidden), greedy, name="Other")
    assert "Students have seen" in client.get(table).text
    assert "for anyone to see" in client.get(f"/assignments/{other.pk}/class/").text
