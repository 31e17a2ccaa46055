"""Marks, scores and feedback. Every page and route gets them here, by saying who is reading."""

from dataclasses import dataclass
from typing import NamedTuple

from ladder.accounts import may
from ladder.accounts.may import Anyone
from ladder.assignments import handins, opponents, scoring
from ladder.assignments.handins import Work
from ladder.assignments.models import Assignment, HandIn, Review
from ladder.assignments.results import Gauntlet, Record
from ladder.assignments.scoring import Scale, Score
from ladder.classes.models import Member
from ladder.core.times import in_words
from ladder.roster.models import Version

HANDED_IN, CHECKING, STUCK = "handed in", "being checked", "stuck on an error"
NOT_STARTED, LATE, ABSENT = "not started", "late", "not taking it"
STATES = (HANDED_IN, CHECKING, STUCK, LATE, NOT_STARTED, ABSENT)


@dataclass
class Row:
    member: Member
    work: Work | None
    hand_in: HandIn
    """A blank one until it has been marked."""
    review: Review
    out_of: float | None

    @property
    def version(self) -> Version | None:
        return self.work.version if self.work else None

    @property
    def mark(self) -> float | None:
        return self.hand_in.mark if self.review.override is None else self.review.override

    @property
    def state(self) -> str:
        if self.work is None:
            return ABSENT
        if self.work.version:
            return HANDED_IN
        if self.work.undecided:
            return CHECKING
        if self.work.arrivals:
            return STUCK
        return LATE if self.work.late else NOT_STARTED

    @property
    def why_blank(self) -> str:
        """Empty if there is a mark."""
        if self.mark is not None:
            return ""
        if self.work is None:
            return self._why_absent()
        if self.work.is_open:
            return f"has until {in_words(self.work.deadline)}"
        if not self.hand_in.settled:
            return "being marked"
        if self.state == STUCK:
            return "no upload passed its check"
        if self.state == LATE:
            return "uploaded only after the deadline"
        return self.hand_in.problem or "nothing handed in"

    def _why_absent(self) -> str:
        if self.member.left:
            return "left the course"
        if self.member.user is None:
            return "staff have not confirmed their account"
        return "joined the class after the deadline: mark again"


class Line(NamedTuple):
    """How a version does against one opponent."""

    record: Record
    seeds: int
    score: Score | None
    scale: Scale | None = None

    @property
    def earned(self) -> float | None:
        is_whole = self.record.played == self.seeds
        return (
            self.scale.earned(self.score.mean) if self.scale and self.score and is_whole else None
        )


def may_see_marks(assignment: Assignment, reader: Anyone) -> bool:
    return may.mark(reader) or assignment.released is not None


def rows(assignment: Assignment, reader: Anyone, *, only: Member | None = None) -> list[Row]:
    """Everyone's for those who mark, and a member's own once the marks are released."""
    if not may_see_marks(assignment, reader):
        return []
    members = {
        member: owner
        for member, owner in handins.members_of(assignment).items()
        if may.read_member(reader, member.user_id) and only in (None, member)
    }
    work = handins.work_by(assignment, {owner for owner in members.values() if owner})
    settled = HandIn.objects.filter(assignment=assignment, settled=True, owner__in=work)
    hand_ins = {each.owner_id: each for each in settled}
    reviews = {each.member_id: each for each in Review.objects.filter(assignment=assignment)}
    out_of = scoring.out_of(opponents.scales(assignment.game, assignment.all_opponents()))
    return [
        Row(
            member,
            work[owner.pk] if owner else None,
            (hand_ins.get(owner.pk) if owner else None) or HandIn(),
            reviews.get(member.pk) or Review(),
            out_of,
        )
        for member, owner in members.items()
    ]


def practice(assignment: Assignment, version: Version) -> list[Line]:
    """Against the open opponents. It has no scale, since their shares would tell of the others."""
    return _lines(Gauntlet.for_practice(assignment), version)


def marking(row: Row, assignment: Assignment) -> list[Line]:
    """Against every opponent, for whoever was given that row."""
    if not (row.work and row.work.is_fixed and row.version):
        return []
    gauntlet = Gauntlet.for_marks(assignment)
    scales = opponents.scales(assignment.game, gauntlet.opponents)
    lines = _lines(gauntlet, row.version)
    return [line._replace(scale=scale) for line, scale in zip(lines, scales, strict=True)]


def _lines(gauntlet: Gauntlet, version: Version) -> list[Line]:
    by_score = gauntlet.assignment.by_score
    return [
        Line(
            each,
            gauntlet.seeds,
            scoring.score_of(each.scores, by_score=by_score) if each.scores else None,
        )
        for each in gauntlet.records(version.sha256)
    ]
