from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from ladder.accounts.models import User
from ladder.assignments import marking, services, terms, uploads
from ladder.assignments.models import Opponent
from ladder.classes import services as classes
from ladder.core.errors import Refused
from ladder.matches import queue
from ladder.matches.models import GAME_FAILED, Pair, Status
from ladder.roster.house import house_version
from ladder.submissions import checks
from tests.ladder.assignments.conftest import FIRST, HOUR, LAST
from tests.support import make


def test_the_hand_in_is_the_latest_arrival_that_passes_unless_another_is_chosen(course, client):
    old = course.upload("ada", LAST)
    assignment = course.set(pairs=1)
    course.work()
    client.force_login(course.teacher)
    code = f"/assignments/{assignment.pk}/versions/{old.pk}/code/"
    assert (course.rows["ada"].state, client.get(code).status_code) == ("not started", 404)

    first, second = course.upload("ada", FIRST), course.upload("ada")
    course.upload("ada", make.FORFEITS)
    course.upload("bo", make.FORFEITS)
    assert course.rows["bo"].state == "being checked"
    course.work()
    assert (course.rows["ada"].version, course.rows["bo"].state) == (second, "stuck on an error")
    course.upload("ada", FIRST)
    assert course.rows["ada"].version == first

    old.refresh_from_db()
    choice = {"assignment": assignment, "version": old, "at": timezone.now()}
    services.choose(user=course.user("ada"), **choice)
    course.upload("ada")
    assert (course.rows["ada"].version, client.get(code).status_code) == (old, 200)
    with pytest.raises(Refused, match="a bot of bo's"):
        services.choose(user=course.user("bo"), **choice)
    with pytest.raises(Refused, match="The deadline was"):
        services.choose(user=course.user("ada"), **choice | {"at": timezone.now() + 2 * HOUR})


def test_time_counts_from_the_arrival_however_late_it_is_stored_or_checked(course):
    assignment = course.set(pairs=1)
    unchecked, lost = course.upload("ada", FIRST), course.upload("cy", FIRST)
    queue.move(Pair.objects.filter(checked=lost), Status.FAILED)
    checks.give_up_on_lost_checks()
    course.do(terms.close_now)
    course.upload("ada", LAST)
    course.run()
    assert course.marks["bo"] == "nothing handed in"
    held_up = course.upload("bo", FIRST, arrived=assignment.deadline)
    course.run()
    assert [row.version for row in course.rows.values()] == [unchecked, held_up, lost, lost]
    assert assignment.status == "marked"


def test_a_check_in_which_the_game_failed_costs_nobody_their_hand_in(course):
    course.set(pairs=1)
    course.upload("ada", LAST)
    course.work()
    spoiled = [course.upload(name, FIRST) for name in ("ada", "bo")]
    queue.move(Pair.objects.queued(), Status.FAILED, last_fault=GAME_FAILED)
    checks.give_up_on_lost_checks()
    course.mark()
    assert [course.rows[name].version for name in ("ada", "bo")] == spoiled
    assert course.rows["bo"].mark is not None


def test_whoever_has_left_a_team_cannot_choose_its_hand_in(course, client):
    assignment = course.set(pairs=1)
    old, latest = course.upload("cy", LAST), course.upload("cy", FIRST)
    course.do(services.extend, member=course.member("cy"), until=timezone.now() + 2 * HOUR)
    course.mark()
    classes.change(course.member("di"), {"team": "Blue"})
    client.force_login(course.user("di"))
    refusal = client.post(f"/assignments/{assignment.pk}/choose/", {"version": old.pk})
    assert (refusal.status_code, course.rows["cy"].version) == (403, latest)


def test_an_extension_is_the_whole_teams_and_holds_up_the_release(course):
    assignment = course.set(pairs=1)
    course.upload("ada", FIRST)
    course.mark()
    course.upload("bo", FIRST)
    course.upload("cy", FIRST)
    assert course.marks["bo"] == "uploaded only after the deadline"

    course.do(services.extend, member=course.member("di"), until=timezone.now() + HOUR)
    course.run()
    assert course.marks["cy"].startswith("has until")
    with pytest.raises(Refused, match="waits for the last extension"):
        course.release()
    assert uploads.hands_in_to(course.user("cy"), "vanguard", course.user("cy").team) == [
        assignment
    ]
    assert uploads.hands_in_to(course.user("cy"), "vanguard", course.user("cy")) == []
    assert uploads.hands_in_to(course.user("bo"), "vanguard", course.user("bo")) == []

    just_now = timezone.now() - timedelta(microseconds=1)
    course.do(services.extend, member=course.member("cy"), until=just_now)
    course.run()
    course.release()
    assert course.marks["cy"] == course.marks["di"] == course.rows["ada"].hand_in.mark


def test_a_student_is_told_before_uploading_and_offered_only_open_opponents(course, client):
    random, greedy = (house_version("vanguard", name) for name in ("random", "greedy"))
    course.set(Opponent(version=random), Opponent(version=greedy, hidden=True))
    client.force_login(course.user("ada"))
    assert "staff can read it" in client.get("/upload/").text
    assert uploads.open_opponents(course.user("ada"), "vanguard") == [random]
    assert uploads.open_opponents(make.user(), "vanguard") == []


def test_practice_follows_the_hand_in(course):
    course.set()
    for source in (FIRST, LAST):
        latest = course.upload("ada", source)
        course.work()
        marking.practise_all()
        if source == FIRST:  # a check comes first in the queue, but `work` would play these too
            waiting = list(Pair.with_secret.queued().values_list("pk", flat=True))
            Pair.with_secret.filter(pk__in=waiting).update(status=Status.RUNNING)
    assert {pair.status for pair in Pair.with_secret.filter(pk__in=waiting)} == {"cancelled"}
    assert [each.sha256 for each in course.assignment.results.all()] == [latest.sha256] * 2


def test_an_assistant_on_the_list_marks_others_but_not_themselves_or_their_team(course):
    assignment = course.set(pairs=1)
    User.objects.filter(username="cy").update(is_assistant=True)

    def attempts(name):
        who, member = {"user": course.user("cy"), "assignment": assignment}, course.member(name)
        yield partial(services.extend, **who, member=member, until=timezone.now() + 2 * HOUR)
        yield partial(
            services.review, **who, members=[member], override=100, reason="Fine", feedback=""
        )

    def refused(*names):
        for attempt in (each for name in names for each in attempts(name)):
            with pytest.raises(Refused, match="your own or your team's"):
                attempt()

    refused("cy", "di")
    course.mark()
    classes.change(course.member("cy"), {"team": "Blue"})
    classes.change(course.member("bo"), {"team": "Blue"})
    refused("cy", "di", "bo")
    for attempt in attempts("ada"):
        attempt()
    assert course.marks["ada"] == 100


def test_an_extension_follows_its_student_to_a_new_team_until_the_deadline(course):
    assignment = course.set(pairs=1)
    until = assignment.deadline + HOUR

    def extended():
        return {name for name, row in course.rows.items() if row.work.deadline == until}

    course.do(services.extend, member=course.member("cy"), until=until)
    classes.change(course.member("di"), {"team": "Blue"})
    assert extended() == {"cy"}
    seen = timezone.now()
    course.import_list("username,team\nada,Green\ncy,Green\ndi,Red\n")
    review = {"override": None, "reason": "", "feedback": "The move undid nobody's review."}
    course.do(services.review, members=[course.member("cy")], seen=seen, **review)
    assert extended() == {"ada", "cy", "di"}
    classes.change(course.member("bo"), {"team": "Blue"})
    course.mark()
    classes.change(course.member("cy"), {"team": "Blue"})
    course.do(services.count_todays_owner, member=course.member("cy"))
    assert extended() == {"ada", "di"}


@pytest.mark.parametrize("later", [HOUR, 2 * HOUR])
@pytest.mark.parametrize("mover", ["cy", "di"])
def test_each_teammate_who_was_given_an_extension_takes_it_along(course, mover, later):
    deadline = course.set(pairs=1).deadline
    course.do(services.extend, member=course.member("cy"), until=deadline + HOUR)
    course.do(services.extend, member=course.member("di"), until=deadline + later)
    classes.change(course.member(mover), {"team": "Blue"})
    assert course.rows["cy"].work.deadline == course.rows["di"].work.deadline == deadline + later


def test_a_teachers_other_tab_undoes_no_override_and_a_second_click_is_no_error(course):
    course.set(pairs=1)
    team, seen = [course.member("cy"), course.member("di")], timezone.now()
    for _ in range(2):
        course.do(services.review, members=team, seen=seen, override=80, reason="Ill", feedback="")
    with pytest.raises(Refused, match="Set the mark to 80"):
        course.do(
            services.review, members=team[1:], seen=seen, override=None, reason="", feedback="Good"
        )
    assert course.marks["di"] == 80


def test_marks_stay_while_their_game_is_not_offered(course, monkeypatch):
    course.set(pairs=1)
    course.upload("ada", FIRST)
    course.mark()
    marks = course.marks
    classes.change(course.member("ada"), {"team": "Blue"})
    monkeypatch.setenv("ESCALERA_GAMES", "nine-nations")
    for service, options in [
        (services.mark_again, {"afresh": True}),
        (services.count_todays_owner, {"member": course.member("ada")}),
        (services.extend, {"member": course.member("ada"), "until": None}),
    ]:
        with pytest.raises(Refused, match="no longer offers"):
            course.do(service, **options)
    assert course.marks == marks


def test_an_empty_extension_leaves_no_late_joiner_waiting_for_ever(course):
    course.set(pairs=1)
    course.mark()
    course.import_list("username\ngil\n")
    course.do(services.extend, member=course.member("gil"), until=None)
    course.run()
    assert course.marks["gil"] == course.marks["bo"]
