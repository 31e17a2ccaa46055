"""Who may watch which of a hand-in's matches."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404

from bots.places import in_own_name
from engine.log import Log
from engine.outcome import seating
from ladder.accounts import may
from ladder.accounts.may import Anyone
from ladder.assignments import gradebook, handins
from ladder.assignments.models import Assignment, Recording, Result
from ladder.matches.packing import unpack, unpack_log
from ladder.roster.models import Version
from ladder.roster.players import Player


def results_for(assignment: Assignment, reader: Anyone, version: Version) -> QuerySet[Result]:
    """Practice for its owner, and marking too once released. Those who mark see both."""
    owner = version.bot.owner
    if may.mark(reader):
        is_theirs = owner in handins.members_of(assignment).values()
    else:
        is_theirs = owner == handins.owner_for(assignment, reader)
    if not is_theirs or handins.work_of(assignment, owner).version != version:
        raise Http404
    results = Result.with_marking if gradebook.may_see_marks(assignment, reader) else Result.objects
    return results.filter(assignment=assignment, sha256=version.sha256, finished__isnull=False)


def log_of(recording: Recording, version: Version) -> Log:
    """Under this version's name, though it may have been played for another with the same code."""
    log, opponent = unpack_log(recording.log), recording.result.opponent.version
    lineup = [version, *[opponent or version] * (len(recording.result.pair.version_ids) - 1)]
    return log | {"players": [Player.of(each).in_log() for each in seating(lineup, recording.leg)]}


def reports_for(recording: Recording, version: Version, reader: Anyone) -> dict[int, Any]:
    """What the hand-in printed. Those who mark also get what a bot of the house did."""
    reports = dict(enumerate(unpack(recording.reports)))
    own = -recording.leg % len(reports)
    reports[own]["error"] = in_own_name(reports[own]["error"], version.entry)
    opponent = recording.result.opponent.version
    is_ours = opponent is not None and opponent.bot.owner.is_house
    return reports if is_ours and may.mark(reader) else {own: reports[own]}
