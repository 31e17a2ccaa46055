import random
from statistics import fmean

import pytest

from bots.limits import Clock, Limits
from engine import load_game
from engine.log import verify
from engine.outcome import finishes
from ladder.accounts import services as accounts
from ladder.assignments import marking, results, scoring, services, terms
from ladder.assignments.models import Change, Opponent, Recording, Result
from ladder.assignments.scoring import Scale, Score
from ladder.assignments.views.matches import log_of
from ladder.classes import services as classes
from ladder.core.errors import Refused
from ladder.matches import queue
from ladder.matches.models import Pair, Status
from ladder.roster.house import house_version
from tests.ladder.assignments.conftest import BY_THE_SEED, FIRST, LAST
from tests.support import make

BY_THE_CLOCK = """
import time
def act(turn):
    return turn.actions[time.time_ns() // 1000 % len(turn.actions)]
"""


def seeds(**which):
    return list(Result.with_marking.filter(**which).order_by("number").values_list("pair__seed"))


def test_the_same_code_gets_the_same_mark_and_everyone_the_same_seeds(course):
    course.set(pairs=3)
    twin, other = course.upload("ada", BY_THE_CLOCK), course.upload("cy", FIRST)
    course.upload("bo", BY_THE_CLOCK)
    course.mark()
    marks = course.marks
    assert marks["ada"] == marks["bo"] == round(100 * course.rows["ada"].hand_in.score, 2)
    marked_on = seeds(sha256=twin.sha256, practice=False)
    assert marked_on == seeds(sha256=other.sha256, practice=False)
    assert len({*marked_on, *seeds(sha256=twin.sha256, practice=True)}) == 6

    played = Pair.with_secret.count()
    course.do(services.mark_again)
    course.run()
    assert (course.marks, Pair.with_secret.count()) == (marks, played)


@pytest.mark.parametrize("game", ["tron", "dilemma", "liars-dice", "twenty48"])
def test_a_game_of_any_shape_is_marked_by_its_logs(example_games, course, client, game):
    rules = load_game(game)
    opponent = house_version(game, "random") if rules.seats > 1 else None
    assignment = course.set(Opponent(version=opponent), game=game, pairs=1)
    version = course.upload("ada", BY_THE_SEED, game=game)
    course.mark()
    course.release()
    scores = []
    for recording in Recording.objects.filter(result__practice=False):
        log = log_of(recording, version)
        verify(log)
        seats = finishes(rules, log["result"])
        own = seats.pop([each["owner"] for each in log["players"]].index("ada"))
        beaten = [(own.place < each.place) + (own.place == each.place) / 2 for each in seats]
        scores.append(own.score if rules.ranked_by == "score" else 100 * fmean(beaten))
    assert len(scores) == rules.seats
    assert course.marks["ada"] == pytest.approx(fmean(scores), abs=0.01)

    client.force_login(course.user("ada"))
    assert "Your mark" in client.get(assignment.get_absolute_url()).text
    match = f"/assignments/{assignment.pk}/versions/{version.pk}/matches/{recording.pk}/"
    assert client.get(f"{match}replay/?seat={rules.seats - 1}").json()["frames"]
    client.force_login(course.teacher)
    assert "How many seeds?" in client.get(f"/assignments/new/?like={assignment.pk}").text


def test_more_than_the_queue_takes_at_once_is_marked_in_turns(course, monkeypatch):
    monkeypatch.setattr(results, "MOST_QUEUED", 2)
    course.set(Opponent(version=house_version("vanguard", "random"), hidden=True), pairs=3)
    for name, source in (("ada", FIRST), ("bo", FIRST), ("cy", LAST)):
        course.upload(name, source)
    course.work()
    course.do(terms.close_now)
    marking.advance_all()
    assert Pair.with_secret.open().count() == 2
    course.run()
    assert all(row.mark is not None for row in course.rows.values())
    assert Pair.with_secret.filter(kind="marking").count() == 6


def test_a_fault_of_ours_leaves_a_blank_that_holds_up_the_release_and_never_a_lower_mark(course):
    course.set()
    course.upload("ada", FIRST)
    course.work()
    course.do(terms.close_now)
    marking.advance_all()
    queue.move(Pair.with_secret.filter(pk=Pair.with_secret.queued()[0].pk), Status.FAILED)
    course.run()
    assert course.marks["ada"] == marking.OUR_FAULT
    with pytest.raises(Refused, match="ada has no mark"):
        course.release()
    course.do(services.mark_again)
    course.run()
    course.release()
    assert Result.with_marking.filter(practice=False, score__isnull=False).count() == 2


def test_overrides_outlast_new_terms_and_all_is_recorded(course):
    assignment = course.set(pairs=1)
    course.upload("ada", FIRST)
    course.upload("bo", LAST)
    course.mark()
    review = {"members": [course.member("ada")], "override": 0, "feedback": "Tidy."}
    with pytest.raises(Refused, match="Say why"):
        course.do(services.review, reason="", **review)
    course.do(services.review, reason="Copied", **review)

    sure = Opponent(version=house_version("vanguard", "random"), points=7, zero_at=0, full_at=0)
    same = {"name": "Homework", "instructions": "", "deadline": assignment.deadline}
    course.do(terms.change, pairs=2, against=[sure], **same)
    course.run()
    assert (course.marks["ada"], course.marks["bo"]) == (0, 7)
    assert Result.with_marking.filter(practice=False).count() == 4
    record = " ".join(map(str, Change.objects.all()))
    for words in ("to 0: Copied", "feedback: Tidy.", "7 points", "to 7."):
        assert words in record


def test_an_opponent_replaced_by_its_unlisted_namesake_has_everyone_marked_again(course):
    assignment = course.set(pairs=1)
    course.upload("ada", FIRST)
    course.mark()
    namesake = Opponent(version=course.unlisted("random", LAST))
    same = {"name": "Homework", "instructions": "", "deadline": assignment.deadline, "pairs": 1}
    course.do(terms.change, against=[namesake], **same)
    assert course.marks["ada"] == "being marked"
    assert "Changed the marking" in terms.last_change(assignment).text


def test_nobodys_mark_changes_when_another_moves_leaves_or_deletes_their_account(course):
    course.set(pairs=1)
    for name, source in (("ada", FIRST), ("bo", FIRST), ("cy", LAST)):
        course.upload(name, source)
    course.import_list("username,team\ned,Red\n")
    course.mark()
    before = course.marks
    assert before["ed"] == before["cy"] == course.rows["cy"].hand_in.mark

    classes.change(course.member("di"), {"team": "Blue"})
    classes.set_left(course.member("ed"), True)
    for name in ("ada", "cy"):
        accounts.delete(course.user(name))
        del before[name]
    course.import_list("username,team\nflo,Red\n")
    assert course.marks == before | {"flo": "joined the class after the deadline: mark again"}
    course.do(services.mark_again, afresh=True)
    course.run()
    assert course.marks == before | {"flo": before["di"]}

    course.do(services.count_todays_owner, member=course.member("di"))
    course.run()
    assert course.marks["di"] == "nothing handed in"


def test_a_new_clock_has_nobody_play_again_when_another_joins_late(course, settings):
    course.set(pairs=1)
    course.upload("ada", FIRST)
    course.import_list("username\ned\n")
    course.upload("ed", LAST)
    classes.set_left(course.member("ed"), True)
    course.mark()
    course.release()
    marked = Result.with_marking.filter(practice=False)
    adas = marked.get()

    settings.MATCH_LIMITS = Limits(clock=Clock(bank=7))
    classes.set_left(course.member("ed"), False)
    course.do(services.count_todays_owner, member=course.member("ed"))
    course.run()
    assert adas in marked
    assert [each.pair.limits for each in marked.all()] == [adas.pair.limits] * 2
    course.do(services.mark_again, afresh=True)
    course.run()
    assert list(marked.values_list("pair__bank", flat=True)) == [7] * 2


def test_a_term_is_archived_once_released_and_the_next_gets_other_seeds(course, client):
    first = course.set(pairs=1)
    course.upload("ada", FIRST)
    course.mark()
    with pytest.raises(Refused, match="not finished"):
        classes.archive(cohort_id=first.cohort_id, name="Autumn")
    course.release()
    marks = course.marks
    classes.archive(cohort_id=first.cohort_id, name="Autumn")
    assert course.marks == marks
    with pytest.raises(Refused, match="archived"):
        course.do(services.mark_again)

    course.import_list("username\ngil\n")
    second = course.set(pairs=1)
    course.upload("gil", FIRST)
    course.mark()
    assert list(course.marks) == ["gil"]
    assert len({*seeds(assignment=first), *seeds(assignment=second)}) == 4


def test_points_rise_evenly_or_come_all_at_once():
    scales = [Scale(40, 0.2, 0.6), Scale(10, 0.55, 0.55), Scale(50, 0.55, 0.55)]
    scores = [Score(0.5, 0.1), Score(0.55, 0.1), Score(0.54, 0.1)]
    assert (scoring.mark_of(scores, scales), scoring.out_of(scales)) == (40, 100)
    assert [scales[0].earned(score) for score in (0.1, 0.9)] == [0, 40]
    just_enough = scoring.score_of([beaten / 24 for beaten in (13, 1, 2, 13, 19)], by_score=False)
    assert Scale(10, 0.4, 0.4).earned(just_enough.mean) == 10


@pytest.mark.parametrize(("chance", "count"), [(0.5, 100), (0.9, 20), (0.97, 10)])
def test_a_margin_holds_the_true_score_as_often_as_it_says(chance, count):
    dice, held = random.Random(1), 0
    for _ in range(400):
        samples = ([float(dice.random() < chance) for _ in range(count)] for _ in range(2))
        scores = [scoring.score_of(each, by_score=False) for each in samples]
        mean, margin = scoring.overall(scores, [Scale(1, 0, 1), Scale(3, 0, 1)])
        held += abs(mean - chance) <= margin
        assert scores[0].margin < 1.2 * scoring.margin_with(count, scoring.WIDEST_SPREAD)
    assert held >= 372


def test_an_account_whose_bot_is_still_an_opponent_cannot_take_it_away(course):
    course.set(Opponent(version=make.version(course.teacher)))
    with pytest.raises(Refused, match="is an opponent in"):
        accounts.delete(course.teacher)
