"""What an assignment means to someone who is about to upload, or to try out, a bot."""

from datetime import datetime
from typing import NamedTuple

from ladder.accounts.may import Anyone
from ladder.accounts.models import User
from ladder.assignments import handins
from ladder.assignments.handins import Work
from ladder.assignments.models import Assignment
from ladder.core.times import in_words
from ladder.roster.models import Version


class Taken(NamedTuple):
    """An unreleased assignment that a user is taking, with their owner's work on it."""

    assignment: Assignment
    work: Work

    def what_comes_of(self, version: Version, arrived: datetime) -> str:
        """A sentence that tells whoever sent this version whether it will be marked."""
        assignment, work = self
        if arrived > work.deadline:
            return f"It is too late for {assignment}, which was due {in_words(work.deadline)}."
        if version.bot.owner != work.owner:
            return f"It is not a hand-in for {assignment}, which takes the bots of {work.owner}."
        if work.chosen and work.chosen != version:
            return f"For {assignment}, {work.chosen} will be marked, until you choose another."
        return f"It is also a hand-in for {assignment}."


def taken_by(user: Anyone, game: str | None = None) -> list[Taken]:
    """The earliest deadline first."""
    assignments = Assignment.objects.unreleased().select_related("cohort").order_by("deadline")
    return [
        Taken(assignment, handins.work_of(assignment, owner))
        for assignment in (assignments.filter(game=game) if game else assignments)
        if (owner := handins.owner_for(assignment, user))
    ]


def hands_in_to(user: Anyone, game: str, owner: User) -> list[Assignment]:
    """Those for which an upload by that owner would now be a hand-in, which staff can read."""
    return [each for each, work in taken_by(user, game) if work.is_open and work.owner == owner]


def open_opponents(user: Anyone, game: str) -> list[Version]:
    """Those of the user's assignments. One may be unlisted: play it, but never show its code."""
    found = (
        opponent.version
        for assignment, _ in taken_by(user, game)
        for opponent in assignment.opponents.select_related("version__bot__owner").order_by("pk")
    )
    return list(dict.fromkeys(version for version in found if version))
