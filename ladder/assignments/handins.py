"""Whose work counts for whom, and which upload is each owner's hand-in."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone

from ladder.accounts.may import Anyone
from ladder.accounts.models import User
from ladder.assignments.models import Arrival, Assignment, HandIn
from ladder.classes.models import Member
from ladder.roster.models import Version
from ladder.submissions.checks import OUR_FAULTS


@dataclass
class Work:
    """One owner's work on an assignment. It holds no marks."""

    owner: User
    deadline: datetime
    extension: datetime | None = None
    """The `deadline` again, if it is later than the assignment's."""
    arrivals: list[Arrival] = field(default_factory=list)
    """Those in time, the latest first."""
    late: int = 0
    chosen: Version | None = None
    is_fixed: bool = False
    version: Version | None = None
    """What will be marked, as things stand."""

    @property
    def is_open(self) -> bool:
        return timezone.now() <= self.deadline

    @property
    def readable(self) -> list[Version]:
        """All that staff may read: what arrived in time, and what its owner chose to hand in."""
        versions = [self.version, *(each.version for each in self.arrivals)]
        return list(dict.fromkeys(each for each in versions if each))

    @property
    def arrived(self) -> datetime | None:
        times = (each.arrived for each in self.arrivals if each.version == self.version)
        return next(times, None)

    @property
    def newer(self) -> list[Version]:
        """Uploads that came after the hand-in, and would replace it if they passed their check."""
        versions = [] if self.chosen else [each.version for each in self.arrivals]
        return versions[: versions.index(self.version)] if self.version in versions else versions

    @property
    def undecided(self) -> list[Version]:
        """Those of `newer` whose check has not ended, or was spoiled on our side."""
        return [
            each
            for each in ([] if self.is_fixed else self.newer)
            if each.status == Version.Status.CHECKING or each.message in OUR_FAULTS
        ]

    @property
    def rejected(self) -> Version | None:
        """Their last upload, if it failed its check."""
        last = self.arrivals[0].version if self.arrivals else None
        return last if last and last.status == Version.Status.REJECTED else None


def members_of(assignment: Assignment) -> dict[Member, User | None]:
    """Everyone on the list, with the owner whose work counts for them."""
    members = assignment.cohort.members.listed()
    if not assignment.closed:
        return {member: member.owner for member in members}
    owners = {each.member_id: each.owner for each in assignment.candidates.select_related("owner")}
    return {member: owners.get(member.pk) for member in members}


def members_for(assignment: Assignment, owner: User) -> list[Member]:
    """Those for whom this owner's work counts."""
    return [member for member, theirs in members_of(assignment).items() if theirs == owner]


def owner_for(assignment: Assignment, user: Anyone) -> User | None:
    """Whose work counts for this user. None if they are not taking the assignment."""
    if not user.is_authenticated:
        return None
    if assignment.closed:
        candidate = assignment.candidates.filter(member__user=user).select_related("owner").first()
        return candidate.owner if candidate else None
    member = assignment.cohort.members.listed().filter(user=user).first()
    return member.owner if member else None


def work_of(assignment: Assignment, owner: User) -> Work:
    return work_by(assignment, [owner])[owner.pk]


def handed_in(assignment: Assignment) -> dict[User, Version]:
    """Each owner's hand-in, if they have one. Each version is loaded with its bot and owner."""
    all_work = work_by(assignment, {owner for owner in members_of(assignment).values() if owner})
    return {work.owner: work.version for work in all_work.values() if work.version}


def work_by(assignment: Assignment, owners: Collection[User]) -> dict[int, Work]:
    """By the owner's id, in the order of their names."""
    by_name = sorted(owners, key=lambda owner: owner.username)
    found = {owner.pk: Work(owner, assignment.deadline) for owner in by_name}
    for given in assignment.extensions.filter(owner__in=found, deadline__gt=assignment.deadline):
        found[given.owner_id].deadline = found[given.owner_id].extension = given.deadline
    arrivals = Arrival.objects.filter(
        arrived__gte=assignment.opened,
        version__bot__game=assignment.game,
        version__bot__owner__in=found,
    )
    if assignment.released:
        arrivals = arrivals.filter(arrived__lte=assignment.released)
    for each in arrivals.select_related("version__bot").order_by("-arrived", "-pk"):
        work = found[each.version.bot.owner_id]
        each.version.bot.owner = work.owner
        if each.arrived <= work.deadline:
            work.arrivals.append(each)
        else:
            work.late += 1
    choices = assignment.choices.filter(owner__in=found).select_related("version__bot__owner")
    for choice in choices.order_by("made", "pk"):
        if choice.made <= found[choice.owner_id].deadline:
            found[choice.owner_id].chosen = choice.version
    for work in found.values():
        passed = (each.version for each in work.arrivals if each.version.status in Version.PASSED)
        work.version = work.chosen or next(passed, None)
    fixed = HandIn.objects.filter(assignment=assignment, owner__in=found)
    for hand_in in fixed.select_related("version__bot__owner"):
        found[hand_in.owner_id].version, found[hand_in.owner_id].is_fixed = hand_in.version, True
    return found
