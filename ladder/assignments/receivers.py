"""What follows for assignments when code arrives, a team changes, or an account or term ends."""

from datetime import datetime

from django.dispatch import receiver
from django.utils import timezone

from ladder.accounts.models import User
from ladder.accounts.signals import user_deleted
from ladder.assignments import handins, marking, results, services
from ladder.assignments.models import (
    Arrival,
    Assignment,
    Candidate,
    Change,
    Choice,
    Extension,
    HandIn,
    Opponent,
    Result,
)
from ladder.classes.models import Cohort, Member
from ladder.classes.signals import archiving, changed_team
from ladder.core.errors import Refused
from ladder.roster.models import Version
from ladder.submissions.signals import uploaded


@receiver(uploaded)
def note_arrival(version: Version, arrived: datetime, **_: object) -> None:
    """An upload that came in time may be stored only after its assignment has closed."""
    Arrival.objects.create(version=version, arrived=arrived)
    owner = version.bot.owner
    assignments = Assignment.objects.unreleased().filter(game=version.bot.game).order_by("pk")
    for assignment in assignments.select_for_update(of=["self"], no_key=True):
        if assignment.closed and arrived <= handins.work_of(assignment, owner).deadline:
            marking.reopen(assignment, owner)


@receiver(changed_team)
def carry_extensions(member: Member, **_: object) -> None:
    """Not after the deadline, when it would let in the new team's late uploads."""
    still_open = Assignment.objects.filter(deadline__gt=timezone.now(), extensions__members=member)
    for assignment in still_open.distinct().order_by("pk"):
        assignment.lock()
        services.carry_extension(assignment, member)


@receiver(user_deleted)
def erase_work(user: User, **_: object) -> None:
    """A team's work stays, and so do the results of code that somebody else has too."""
    needed = Opponent.with_hidden.filter(
        version__bot__owner=user, assignment__in=Assignment.objects.unreleased()
    )
    if opponent := needed.first():
        raise Refused(
            f"A bot of this account is an opponent in “{opponent.assignment}”."
            " Replace it there, or release those marks, first.",
            code="conflict",
        )
    for model in (Candidate, Change, Choice, Extension, HandIn):
        model.objects.filter(owner=user).delete()
    own = Version.objects.filter(bot__owner=user)
    others = Version.objects.exclude(bot__owner=user).filter(bot__owner__deleted=False)
    Arrival.objects.filter(version__in=own).delete()
    its_results = Result.with_marking.filter(sha256__in=own.values("sha256"))
    results.drop(its_results.exclude(sha256__in=others.values("sha256")))


@receiver(archiving)
def finish_first(cohort: Cohort, **_: object) -> None:
    for assignment in cohort.assignments.select_for_update(no_key=True).order_by("pk"):
        if not (assignment.released and assignment.marked):
            message = f"“{assignment}” is not finished. Release its marks, or delete it, first."
            raise Refused(message, code="conflict")
