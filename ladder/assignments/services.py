"""What students and staff do with an assignment once it is set."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from engine.registry import offered_names
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.assignments import gradebook, handins, marking, results
from ladder.assignments.models import Assignment, Change, Result, Review
from ladder.assignments.terms import check_may_set, lock_for_change
from ladder.classes.models import Member
from ladder.core.errors import Refused
from ladder.core.times import check_not_too_far, in_words
from ladder.matches.models import OPEN
from ladder.roster.models import Version


def check_may_mark(user: may.Anyone) -> None:
    if not may.mark(user):
        raise Refused("This is for staff and teaching assistants.", code="forbidden")


def _check_not_their_own(user: User, assignment: Assignment, members: Sequence[Member]) -> None:
    """Neither today's team, nor the one whose work counts for them."""
    counted = handins.members_of(assignment)
    theirs = {user, user.team, handins.owner_for(assignment, user)} - {None}
    is_their_own = any(theirs & {each.user, each.owner, counted[each]} for each in members)
    if not may.mark_work(user, is_their_own=is_their_own):
        message = "You cannot mark or extend your own or your team's work. Ask staff."
        raise Refused(message, code="forbidden")


@transaction.atomic
def choose(*, user: User, assignment: Assignment, version: Version | None, at: datetime) -> None:
    """Hand in this version, whatever is uploaded later. None goes back to the latest."""
    lock_for_change(assignment)
    if (owner := handins.owner_for(assignment, user)) is None:
        raise Refused("You are not on the class list for this assignment.", code="forbidden")
    if not may.act_for(user, owner.pk):
        raise Refused(f"You are no longer in {owner.username}, so they choose.", code="forbidden")
    deadline = handins.work_of(assignment, owner).deadline
    if at > deadline or assignment.released:
        raise Refused(f"The deadline was {in_words(deadline)}.", code="conflict")
    if version and (version.bot.owner != owner or version.bot.game != assignment.game):
        message = f"Hand in a bot of {owner.username}'s for this assignment's game."
        raise Refused(message, code="forbidden")
    if version and not version.playable:
        raise Refused(version.why_unplayable(), code="conflict")
    assignment.choices.create(owner=owner, version=version, made=at)
    marking.reopen(assignment, owner)


@transaction.atomic
def extend(*, user: User, assignment: Assignment, member: Member, until: datetime | None) -> None:
    """For the member's whole team. A time that has passed lets in what they sent before it."""
    check_may_mark(user)
    lock_for_change(assignment)
    _check_not_their_own(user, assignment, [member])
    if assignment.released:
        message = "The marks and the hidden opponents are out. Override the mark instead."
        raise Refused(message, code="conflict", field="until")
    if until:
        check_not_too_far(until, field="until")
        if until <= assignment.deadline:
            message = f"Choose a time after the deadline, {in_words(assignment.deadline)}."
            raise Refused(message, field="until")
    if assignment.closed:
        _check_can_be_marked(assignment)
        marking.enrol(assignment, [member])
        marking.resume(assignment)
    if (owner := handins.members_of(assignment)[member]) is None:
        raise Refused(f"{member} is not taking this assignment.", code="conflict")
    given = assignment.extensions.filter(owner=owner)
    before = given.values_list("deadline", flat=True).first()
    if until:
        _give_extension(assignment, owner, member, until)
    else:
        given.delete()
    if until == before:
        return
    text = f"Gave an extension until {in_words(until)}." if until else "Took the extension away."
    Change.objects.create(assignment=assignment, by=user, owner=owner, text=text)
    marking.reopen(assignment, owner)


def carry_extension(assignment: Assignment, member: Member) -> None:
    """To the member's new owner, unless that has longer. The old one keeps what it was promised."""
    theirs = assignment.extensions.filter(members=member)
    last = theirs.order_by("deadline").last()
    if not (last and (owner := member.owner)):
        return
    if assignment.extensions.filter(owner=owner, deadline__gte=last.deadline).exists():
        return
    member.extensions.remove(*theirs)
    _give_extension(assignment, owner, member, last.deadline)
    text = f"{member} changed team, and brought an extension until {in_words(last.deadline)}."
    Change.objects.create(assignment=assignment, member=member, owner=owner, text=text)


def _give_extension(assignment: Assignment, owner: User, member: Member, until: datetime) -> None:
    extension, _ = assignment.extensions.update_or_create(owner=owner, defaults={"deadline": until})
    extension.members.add(member)


def _check_can_be_marked(assignment: Assignment) -> None:
    if assignment.game not in offered_names():
        message = f"The site no longer offers {assignment.game}, so nothing can be marked again."
        raise Refused(message, code="conflict")


@transaction.atomic
def count_todays_owner(*, user: User, assignment: Assignment, member: Member) -> None:
    """For a member who was in the wrong team at the deadline."""
    check_may_set(user)
    lock_for_change(assignment)
    _check_can_be_marked(assignment)
    if (
        member.owner
        and assignment.closed
        and handins.members_of(assignment)[member] != member.owner
    ):
        assignment.candidates.filter(member=member).delete()
        marking.enrol(assignment, [member])
        text = f"Counted the work of {member.owner.username} as theirs."
        Change.objects.create(assignment=assignment, by=user, member=member, text=text)
        marking.resume(assignment)


@transaction.atomic
def review(
    *,
    user: User,
    assignment: Assignment,
    members: Sequence[Member],
    override: float | None,
    reason: str,
    feedback: str,
    seen: datetime | None = None,
) -> None:
    """`seen` is when the reviewer's page was made, so that they undo nobody's work unawares."""
    check_may_mark(user)
    lock_for_change(assignment)
    _check_not_their_own(user, assignment, members)
    reason = "" if override is None else reason
    stored = Review.objects.filter(assignment=assignment, member__in=members)
    replaced = stored.exclude(override=override, reason=reason, feedback=feedback).values("member")
    by_people = Change.objects.filter(assignment=assignment, member__in=replaced, by__isnull=False)
    if seen and (other := by_people.filter(made__gt=seen).last()):
        message = f"{other.by} has just changed this: “{other}” Save again to replace it."
        raise Refused(message, code="conflict")
    if override is not None and not reason:
        raise Refused("Say why you override the mark.", field="reason")
    for member in members:
        review, _ = Review.objects.get_or_create(assignment=assignment, member=member)
        said = []
        if (override, reason) != (review.override, review.reason):
            gone = override is None
            said += ["Removed the override." if gone else f"Set the mark to {override:g}: {reason}"]
        if feedback != review.feedback:
            said += [f"Wrote feedback: {feedback}" if feedback else "Removed the feedback."]
        review.override, review.reason, review.feedback = override, reason, feedback
        review.save()
        for text in said:
            Change.objects.create(assignment=assignment, by=user, member=member, text=text)


@transaction.atomic
def mark_again(*, user: User, assignment: Assignment, afresh: bool = False) -> None:
    """Play what the site failed to, or else everything, and take in members who joined late."""
    check_may_mark(user)
    lock_for_change(assignment)
    _check_can_be_marked(assignment)
    if assignment.status == Assignment.Status.OPEN:
        raise Refused("It is still open. Marking starts at the deadline.", code="conflict")
    for opponent in assignment.all_opponents():
        if afresh and opponent.version and not opponent.version.playable:
            raise Refused(opponent.version.why_unplayable(), code="conflict")
    kept = Result.with_marking.filter(assignment=assignment)
    results.drop(kept.filter(finished=None).exclude(pair__status__in=OPEN))
    if afresh:
        results.drop(kept.filter(practice=False))
    marking.enrol(assignment, assignment.cohort.members.listed())
    marking.unsettle(assignment)
    text = "Had every match played again." if afresh else "Marked again."
    Change.objects.create(assignment=assignment, by=user, text=text)


@transaction.atomic
def release(*, user: User, assignment: Assignment) -> None:
    check_may_set(user)
    lock_for_change(assignment)
    if assignment.released:
        return
    if obstacle := why_not_release(assignment, gradebook.rows(assignment, user)):
        raise Refused(obstacle, code="conflict")
    assignment.released = timezone.now()
    assignment.save(update_fields=["released"])
    results.Gauntlet.for_practice(assignment).drop_unwanted([])
    Change.objects.create(assignment=assignment, by=user, text="Released the marks.")


def why_not_release(assignment: Assignment, rows: Sequence[gradebook.Row]) -> str:
    if assignment.status == Assignment.Status.OPEN:
        return f"It is open until {in_words(assignment.deadline)}."
    if ends := [row.work.deadline for row in rows if row.work and row.work.is_open]:
        return f"The release waits for the last extension, until {in_words(max(ends))}."
    if not assignment.marked:
        return "Marking has not finished."
    for row in rows:
        if row.hand_in.problem and row.mark is None:
            return f"{row.member} has no mark, as {row.hand_in.problem}. Or override it."
    return ""
