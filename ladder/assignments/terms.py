"""Setting an assignment, and changing what it asks."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from engine import Game, load_game
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.assignments import marking, opponents, results
from ladder.assignments.models import NAME_LENGTH, Assignment, Change, HandIn, Opponent, Result
from ladder.classes.models import Cohort, Member
from ladder.core.errors import Refused
from ladder.core.times import check_not_too_far, in_words
from ladder.core.validation import check_offered, clean_name

MOST_PAIRS = 2000
MOST_OPPONENTS = 50
LONGEST_TEXT = 20_000


def check_may_set(user: may.Anyone) -> None:
    if not may.set_assignments(user):
        raise Refused("Only staff can set, change or release an assignment.", code="forbidden")


def lock_for_change(assignment: Assignment) -> None:
    try:
        assignment.lock()
    except Assignment.DoesNotExist as error:
        raise Refused(f"“{assignment}” has been deleted.", code="not_found") from error
    if assignment.cohort.archived:
        raise Refused(f"“{assignment}” is archived, so it no longer changes.", code="conflict")


@transaction.atomic
def create(
    *,
    user: User,
    game: str,
    name: str,
    deadline: datetime,
    pairs: int,
    against: Sequence[Opponent],
    instructions: str = "",
) -> Assignment:
    """It opens at once. `against` has unsaved rows."""
    check_may_set(user)
    check_offered(game)
    cohort = Cohort.objects.select_for_update(no_key=True).get(pk=Cohort.objects.current().pk)
    assignment = Assignment(
        cohort=cohort, game=game, deadline=deadline, pairs=pairs, instructions=instructions
    )
    assignment.name = _free_name(assignment, name)
    _check_is_ahead(deadline)
    assignment.save()
    _set_opponents(assignment, against)
    text = f"Set it, due {in_words(deadline)}. {_in_words(assignment)}"
    Change.objects.create(assignment=assignment, by=user, text=text)
    return assignment


@transaction.atomic
def change(
    *,
    user: User,
    assignment: Assignment,
    name: str,
    deadline: datetime,
    pairs: int,
    against: Sequence[Opponent],
    instructions: str,
    seen: int | None = None,
) -> None:
    """Results that still apply are kept, and marks are worked out again.

    `seen` is the id of the `last_change` when the form was made, so that a stale one undoes none.
    """
    check_may_set(user)
    lock_for_change(assignment)
    before, said = _marking_terms(assignment), []
    if (name := _free_name(assignment, name)) != assignment.name:
        said.append(f"Renamed it from “{assignment.name}”.")
    if instructions != assignment.instructions:
        said.append("Changed the instructions.")
    if deadline != assignment.deadline:
        said.append(
            f"Moved the deadline from {in_words(assignment.deadline)} to {in_words(deadline)}."
        )
        _move_deadline(assignment, deadline)
    assignment.name, assignment.instructions, assignment.pairs = name, instructions, pairs
    assignment.save()
    _set_opponents(assignment, against)
    if _marking_terms(assignment) != before:
        said.append(f"Changed the marking. {_in_words(assignment)}")
        unwanted = Result.with_marking.filter(assignment=assignment, number__gte=pairs)
        results.drop(unwanted.filter(finished=None))
        marking.unsettle(assignment)
    if not said:
        return
    if seen and (last := last_change(assignment)) and last.pk != seen:
        message = f"{last.by} has changed this since you opened it: “{last}” Open it again."
        raise Refused(message, code="conflict")
    Change.objects.create(assignment=assignment, by=user, text=" ".join(said))


def last_change(assignment: Assignment) -> Change | None:
    """The last that a person made to the assignment as a whole."""
    changes = Change.objects.filter(assignment=assignment, member=None, owner=None)
    return changes.exclude(by=None).order_by("pk").last()


@transaction.atomic
def close_now(*, user: User, assignment: Assignment) -> None:
    """Extensions still hold."""
    check_may_set(user)
    lock_for_change(assignment)
    if assignment.status == Assignment.Status.OPEN:
        text = f"Closed it before its deadline of {in_words(assignment.deadline)}."
        Change.objects.create(assignment=assignment, by=user, text=text)
        assignment.deadline = timezone.now()
        assignment.save(update_fields=["deadline"])


@transaction.atomic
def delete(*, user: User, assignment: Assignment) -> None:
    check_may_set(user)
    lock_for_change(assignment)
    if assignment.released:
        raise Refused("Its marks have been released, so it stays.", code="conflict")
    results.drop(Result.with_marking.filter(assignment=assignment))
    assignment.delete()


def _free_name(assignment: Assignment, name: str) -> str:
    name = clean_name(name, of="new assignment", longest=NAME_LENGTH)
    if assignment.cohort.assignments.exclude(pk=assignment.pk).filter(name=name).exists():
        raise Refused(f"This term already has “{name}”.", code="conflict", field="name")
    return name


def _check_is_ahead(deadline: datetime) -> None:
    check_not_too_far(deadline, field="deadline")
    if deadline <= timezone.now():
        raise Refused(f"{in_words(deadline)} has passed. Choose a later time.", field="deadline")


def _move_deadline(assignment: Assignment, deadline: datetime) -> None:
    if assignment.released:
        message = "The marks have been released, so the deadline stays."
        raise Refused(message, code="conflict", field="deadline")
    _check_is_ahead(deadline)
    assignment.candidates.all().delete()
    HandIn.objects.filter(assignment=assignment).delete()
    results.Gauntlet.for_marks(assignment).drop_unwanted([])
    assignment.deadline, assignment.closed, assignment.marked = deadline, False, None


def _set_opponents(assignment: Assignment, against: Sequence[Opponent]) -> None:
    game = load_game(assignment.game)
    known = {each.version_id: each.pk for each in assignment.all_opponents()}
    against = against or ([Opponent()] if game.seats == 1 else [])
    _check_opponents(game, against)
    _check_scales(game, against)
    for opponent in against:
        version = opponent.version
        if version and version.pk not in known and not version.playable:
            raise Refused(version.why_unplayable(), field="opponents")
        opponent.pk, opponent.assignment = known.pop(opponent.version_id, None), assignment
        opponent.save()
    results.drop(Result.with_marking.filter(opponent__in=known.values()))
    Opponent.with_hidden.filter(pk__in=known.values()).delete()


def _check_opponents(game: Game, against: Sequence[Opponent]) -> None:
    versions = [each.version for each in against if each.version]
    if game.seats == 1 and versions:
        raise Refused(f"{game.title} has one seat, so it takes no opponents.", field="opponents")
    if not 1 <= len(against) <= MOST_OPPONENTS:
        raise Refused(f"Choose from 1 to {MOST_OPPONENTS} opponents.", field="opponents")
    classmates = {member.owner for member in Member.objects.current().listed()}
    for version in versions:
        if versions.count(version) > 1:
            raise Refused(f"{version} is there twice. Name it once.", field="opponents")
        if version.bot.game != game.name:
            raise Refused(f"{version} does not play {game.title}.", field="opponents")
        if version.bot.owner in classmates and not may.mark(version.bot.owner):
            message = f"{version} is a classmate's. Choose bots of the house or the staff."
            raise Refused(message, field="opponents")


def _check_scales(game: Game, against: Sequence[Opponent]) -> None:
    scales = opponents.scales(game.name, against)
    if not any(scale.points for scale in scales):
        raise Refused("Give some points for at least one opponent.", field="opponents")
    if len({scale.full_at is None for scale in scales}) > 1:
        message = "Give the score for full points against every opponent, or against none."
        raise Refused(message, field="opponents")
    for opponent, (_, zero_at, full_at) in zip(against, scales, strict=True):
        if full_at is not None and full_at < zero_at:
            message = f"{opponent}: the score for full points is below the score for none."
            raise Refused(message, field="opponents")
        if game.ranked_by == "place" and not 0 <= zero_at <= (full_at or 0) <= 1:
            message = f"{opponent}: a score is a share, from 0 to 1, such as 0.6."
            raise Refused(message, field="opponents")


def _marking_terms(assignment: Assignment) -> object:
    against = assignment.all_opponents()
    roles = [(each.version_id, each.hidden) for each in against]
    return assignment.pairs, roles, opponents.scales(assignment.game, against)


def _in_words(assignment: Assignment) -> str:
    against = assignment.all_opponents()
    each = (
        f"{opponent} ({'hidden' if opponent.hidden else 'open'}, {points:g} points"
        + (")" if full_at is None else f" from {zero_at:g} to {full_at:g})")
        for opponent, (points, zero_at, full_at) in zip(
            against, opponents.scales(assignment.game, against), strict=True
        )
    )
    return f"Seeds: {assignment.pairs}. Opponents: {', '.join(each)}."
