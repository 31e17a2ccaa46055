"""A hand-in's matches. All are found through `replays.results_for`."""

from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from engine import IllegalAction
from engine.log import BadLog
from engine.registry import find_game
from ladder.assignments import replays
from ladder.assignments.models import Assignment, Recording
from ladder.core.errors import Refused
from ladder.core.queries import id_in, paginate, seat_in
from ladder.core.remembering import json_made_once
from ladder.core.spreadsheet import saved_as
from ladder.roster.models import Version
from ladder.viewer.data import is_long, replay_data


@login_required
@require_safe
@never_cache
def seeds(
    request: HttpRequest, pk: int, version_id: int, opponent: int, practice: bool
) -> HttpResponse:
    assignment, version = _subject(pk, version_id)
    results = replays.results_for(assignment, request.user, version).filter(
        opponent=opponent, practice=practice, number__lt=assignment.pairs
    )
    legs = Prefetch("recordings", Recording.objects.only("result").order_by("leg"))
    if not (page := paginate(request, results.order_by("number").prefetch_related(legs))):
        raise Http404
    context = {"assignment": assignment, "version": version, "page": page, "first": page[0]}
    return render(request, "assignments/seeds.html", context)


@login_required
@require_safe
@never_cache
def match(request: HttpRequest, pk: int, version_id: int, match: int) -> HttpResponse:
    recording, version = _recording(request, pk, version_id, match)
    result = recording.result
    context = {
        "assignment": result.assignment,
        "version": version,
        "recording": recording,
        "result": result,
        "rules": find_game(result.pair.game, result.pair.rules),
        "is_long": is_long(len(replays.log_of(recording, version)["steps"])),
    }
    return render(request, "assignments/match.html", context)


@login_required
@require_safe
@never_cache
def replay(request: HttpRequest, pk: int, version_id: int, match: int) -> HttpResponse:
    recording, version = _recording(request, pk, version_id, match)
    log = replays.log_of(recording, version)
    reports = replays.reports_for(recording, version, request.user)
    seat, glimpse = seat_in(request, len(log["players"])), id_in(request, "glimpse")
    try:
        return json_made_once(request, replay_data, log, reports, seat=seat, glimpse=glimpse)
    except (BadLog, IllegalAction) as error:
        message = f"This site no longer has the rules that this match was played under. {error}"
        raise Refused(message, code="conflict") from error


@login_required
@require_safe
@never_cache
def log(request: HttpRequest, pk: int, version_id: int, match: int) -> HttpResponse:
    found = replays.log_of(*_recording(request, pk, version_id, match))
    return JsonResponse(found, headers=saved_as(f"assignment-{pk}-match-{match}.json"))


def _subject(pk: int, version_id: int) -> tuple[Assignment, Version]:
    version = get_object_or_404(Version.objects.select_related("bot__owner"), pk=version_id)
    return get_object_or_404(Assignment, pk=pk), version


def _recording(
    request: HttpRequest, pk: int, version_id: int, match: int
) -> tuple[Recording, Version]:
    assignment, version = _subject(pk, version_id)
    visible = replays.results_for(assignment, request.user, version)
    return get_object_or_404(Recording, pk=match, result__in=visible), version
