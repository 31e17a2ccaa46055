"""The scheduler's part: practice while an assignment is open, and marking once it has closed.

Each step goes by the rows alone, so it can be repeated, or cut short and begun again.
"""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engine.registry import offered_names
from ladder.accounts.models import User
from ladder.assignments import handins, opponents, results, scoring
from ladder.assignments.handins import Work
from ladder.assignments.models import Assignment, Candidate, Change, HandIn
from ladder.assignments.results import Gauntlet, Record
from ladder.classes.models import Member
from ladder.core.isolation import isolated
from ladder.matches.models import Pair, Status
from ladder.roster import versions
from ladder.roster.models import Version
from ladder.submissions import checks

MOST_LOST_CHECKS = 3
OUR_FAULT = "the site could not play some of its matches: mark again"


def practise_all() -> None:
    for assignment in Assignment.objects.unreleased().filter(game__in=offered_names()):
        with isolated(f"the practice of assignment {assignment.pk}"):
            _practise(assignment)


def advance_all() -> None:
    due = Assignment.objects.current().filter(marked=None, deadline__lt=timezone.now())
    for assignment in due.filter(game__in=offered_names()):
        with isolated(f"the marking of assignment {assignment.pk}"):
            _advance(assignment)


def enrol(assignment: Assignment, members: Iterable[Member]) -> None:
    """Note whose work counts for each, unless that has been noted already."""
    Candidate.objects.bulk_create(
        (
            Candidate(assignment=assignment, member=member, owner=member.owner)
            for member in members
            if member.owner
        ),
        ignore_conflicts=True,
    )


def unsettle(assignment: Assignment) -> None:
    """Have every mark worked out again."""
    _hand_ins(assignment).update(settled=False)
    resume(assignment)


def reopen(assignment: Assignment, owner: User) -> None:
    """Have this owner's hand-in found again."""
    _hand_ins(assignment).filter(owner=owner).delete()
    resume(assignment)


def resume(assignment: Assignment) -> None:
    assignment.marked = None
    assignment.save(update_fields=["marked"])


def _practise(assignment: Assignment) -> None:
    practice = Gauntlet.for_practice(assignment)
    if not practice.opponents or Gauntlet.for_marks(assignment).waiting():
        return
    handed_in = [each for each in handins.handed_in(assignment).values() if each.playable]
    bundles = {each.sha256 for each in handed_in}
    if not practice.waiting() and bundles <= practice.finished_bundles():
        return
    with transaction.atomic():
        assignment.lock()
        practice = Gauntlet.for_practice(assignment)
        practice.drop_outdated()
        practice.drop_unwanted(handed_in)
        practice.top_up(handed_in)


def _advance(assignment: Assignment) -> None:
    if Gauntlet.for_marks(assignment).waiting() > results.MOST_QUEUED // 2:
        return
    with transaction.atomic():
        assignment.lock()
        if assignment.status == Assignment.Status.OPEN:
            return
        if not assignment.closed:
            enrol(assignment, assignment.cohort.members.listed())
            assignment.closed = True
            assignment.save(update_fields=["closed"])
        awaited = _freeze_hand_ins(assignment)
        _play_and_settle(assignment)
        if not awaited and not _hand_ins(assignment).filter(settled=False).exists():
            assignment.marked = timezone.now()
            assignment.save(update_fields=["marked"])
    for work in awaited:
        for version in work.undecided:
            _check_again_if_lost(version)


def _freeze_hand_ins(assignment: Assignment) -> list[Work]:
    """Store each owner's hand-in. Returns the work that must wait, for an extension or a check."""
    unfixed = assignment.candidates.exclude(owner__in=_hand_ins(assignment).values("owner"))
    owners = {each.owner for each in unfixed.select_related("owner")}
    awaited, fixed = [], []
    for work in handins.work_by(assignment, owners).values():
        # Code that we could never check is marked, or fails to be, and so comes before staff.
        hopeless = [each for each in work.undecided if _lost_checks(each) >= MOST_LOST_CHECKS]
        if work.is_open or hopeless != work.undecided:
            awaited.append(work)
        else:
            version = hopeless[0] if hopeless else work.version
            fixed.append(HandIn(assignment=assignment, owner=work.owner, version=version))
    HandIn.objects.bulk_create(fixed)
    return awaited


def _lost_checks(version: Version) -> int:
    if version.status == Version.Status.CHECKING:
        return 0
    return Pair.objects.filter(checked=version, status=Status.FAILED).count()


@transaction.atomic
def _check_again_if_lost(version: Version) -> None:
    if version.message in checks.OUR_FAULTS and _lost_checks(version) < MOST_LOST_CHECKS:
        versions.lock_owner(version.bot.owner)
        if Version.objects.filter(pk=version.pk, message__in=checks.OUR_FAULTS).exists():
            checks.begin(version, activate_on_pass=False)


def _play_and_settle(assignment: Assignment) -> None:
    unsettled = _hand_ins(assignment).filter(settled=False).select_related("version__bot")
    if not unsettled.exists():
        return
    gauntlet = Gauntlet.for_marks(assignment)
    if gauntlet.drop_outdated():
        text = "The site no longer has the rules that marking began with, so all play again."
        Change.objects.create(assignment=assignment, text=text)
        unsettle(assignment)
    playing: list[Version] = []
    seeds_to_come = 0
    for hand_in in unsettled.order_by("pk"):
        if (version := hand_in.version) is None:
            _settle(hand_in)
            continue
        records = gauntlet.records(version.sha256)
        left = sum(gauntlet.seeds - each.played - each.lost for each in records)
        if not left:
            _judge(hand_in, assignment, records)
        elif version.bot.disabled:
            _settle(hand_in, problem="staff have disabled its bot")
        elif version.sha256 not in {each.sha256 for each in playing}:
            playing.append(version)
            seeds_to_come += left
        if seeds_to_come >= results.MOST_QUEUED:  # so a round costs the same in any size of class
            break
    gauntlet.drop_unwanted(each.version for each in unsettled.all() if each.version)
    gauntlet.top_up(playing)


def _judge(hand_in: HandIn, assignment: Assignment, records: list[Record]) -> None:
    if any(record.lost for record in records):
        _settle(hand_in, problem=OUR_FAULT)
    elif broken := [record.opponent for record in records if not record.scores]:
        _settle(hand_in, problem=f"the opponent {broken[0]} forfeited every match")
    else:
        scales = opponents.scales(assignment.game, [record.opponent for record in records])
        scores = [scoring.score_of(each.scores, by_score=assignment.by_score) for each in records]
        _settle(hand_in, scoring.overall(scores, scales), scoring.mark_of(scores, scales))


def _settle(
    hand_in: HandIn,
    score: scoring.Score | None = None,
    mark: float | None = None,
    problem: str = "",
) -> None:
    if hand_in.mark not in (None, mark):
        now = "none" if mark is None else f"{mark:g}"
        text = f"Marking again changed the mark from {hand_in.mark:g} to {now}."
        Change.objects.create(
            assignment_id=hand_in.assignment_id, owner_id=hand_in.owner_id, text=text
        )
    hand_in.score, hand_in.margin = score or (None, None)
    hand_in.mark, hand_in.problem, hand_in.settled = mark, problem, True
    hand_in.save()


def _hand_ins(assignment: Assignment) -> QuerySet[HandIn]:
    return HandIn.objects.filter(assignment=assignment)
