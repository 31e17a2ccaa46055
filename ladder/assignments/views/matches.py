"""A hand-in's matches, and who may watch which."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from bots.places import in_own_name
from engine import IllegalAction
from engine.log import BadLog, Log
from engine.outcome import seating
from engine.registry import find_game
from ladder.accounts import may
from ladder.accounts.may import Anyone
from ladder.assignments import gradebook, handins
from ladder.assignments.models import Assignment, Recording, Result
from ladder.core.errors import Refused
from ladder.core.queries import id_in, paginate, seat_in
from ladder.core.remembering import json_made_once
from ladder.core.spreadsheet import saved_as
from ladder.matches.packing import unpack, unpack_log
from ladder.roster.models import Version
from ladder.roster.players import Player
from ladder.viewer.data import is_long, replay_data


@login_required
@require_safe
def seeds(
    request: HttpRequest, pk: int, version_id: int, opponent: int, practice: bool
) -> HttpResponse:
    assignment, version, visible = _visible(request, pk, version_id)
    results = visible.filter(opponent=opponent, practice=practice, number__lt=assignment.pairs)
    legs = Prefetch("recordings", Recording.objects.only("result").order_by("leg"))
    if not (page := paginate(request, results.order_by("number").prefetch_related(legs))):
        raise Http404
    context = {"assignment": assignment, "version": version, "page": page, "first": page[0]}
    return render(request, "assignments/seeds.html", context)


@login_required
@require_safe
def match(request: HttpRequest, pk: int, version_id: int, match: int) -> HttpResponse:
    recording, version = _recording(request, pk, version_id, match)
    result = recording.result
    context = {
        "assignment": result.assignment,
        "version": version,
        "recording": recording,
        "result": result,
        "rules": find_game(result.pair.game, result.pair.rules),
        "is_long": is_long(len(log_of(recording, version)["steps"])),
    }
    return render(request, "assignments/match.html", context)


@login_required
@require_safe
def replay(request: HttpRequest, pk: int, version_id: int, match: int) -> HttpResponse:
    recording, version = _recording(request, pk, version_id, match)
    log = log_of(recording, version)
    reports = _reports_for(recording, version, request.user)
    seat, glimpse = seat_in(request, len(log["players"])), id_in(request, "glimpse")
    try:
        return json_made_once(request, replay_data, log, reports, seat=seat, glimpse=glimpse)
    except (BadLog, IllegalAction) as error:
        message = f"This site no longer has the rules that this match was played under. {error}"
        raise Refused(message, code="conflict") from error


@login_required
@require_safe
def log(request: HttpRequest, pk: int, version_id: int, match: int) -> HttpResponse:
    found = log_of(*_recording(request, pk, version_id, match))
    return JsonResponse(found, headers=saved_as(f"assignment-{pk}-match-{match}.json"))


def _visible(
    request: HttpRequest, pk: int, version_id: int
) -> tuple[Assignment, Version, QuerySet[Result]]:
    """Its owner sees a hand-in's practice, and its marking once released. Markers see both."""
    assignment, reader = get_object_or_404(Assignment, pk=pk), request.user
    version = get_object_or_404(Version.objects.select_related("bot__owner"), pk=version_id)
    owner = version.bot.owner
    if may.mark(reader):
        is_theirs = bool(handins.members_for(assignment, owner))
    else:
        is_theirs = owner == handins.owner_for(assignment, reader)
    if not is_theirs or handins.work_of(assignment, owner).version != version:
        raise Http404
    results = Result.with_marking if gradebook.may_see_marks(assignment, reader) else Result.objects
    played = results.filter(assignment=assignment, sha256=version.sha256, finished__isnull=False)
    return assignment, version, played


def _recording(
    request: HttpRequest, pk: int, version_id: int, match: int
) -> tuple[Recording, Version]:
    _, version, visible = _visible(request, pk, version_id)
    return get_object_or_404(Recording, pk=match, result__in=visible), version


def log_of(recording: Recording, version: Version) -> Log:
    """Under this version's name, though it may have been played for another with the same code."""
    log, opponent = unpack_log(recording.log), recording.result.opponent.version
    lineup = [version, *[opponent or version] * (len(recording.result.pair.version_ids) - 1)]
    return log | {"players": [Player.of(each).in_log() for each in seating(lineup, recording.leg)]}


def _reports_for(recording: Recording, version: Version, reader: Anyone) -> dict[int, Any]:
    """What the hand-in printed. Those who mark also get what a bot of the house did."""
    reports = dict(enumerate(unpack(recording.reports)))
    own = -recording.leg % len(reports)
    reports[own]["error"] = in_own_name(reports[own]["error"], version.entry)
    opponent = recording.result.opponent.version
    is_ours = opponent is not None and opponent.bot.owner.is_house
    return reports if is_ours and may.mark(reader) else {own: reports[own]}
