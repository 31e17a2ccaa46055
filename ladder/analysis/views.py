from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from engine import CHANCE
from engine.log import Log
from ladder.analysis import services
from ladder.analysis.habits import position_before
from ladder.core.api.throttling import caller_of
from ladder.core.queries import seat_in
from ladder.core.remembering import json_made_once
from ladder.matches.logs import log_or_404
from ladder.matches.models import Match


@never_cache
def of_match(request: HttpRequest, pk: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.with_logs(), pk=pk)
    return analysis_answer(request, str(match), log_or_404(match), seat_in(request))


def position(request: HttpRequest, pk: int, step: int) -> HttpResponse:
    """For position.js: the board before a decision."""
    log = log_or_404(get_object_or_404(Match.objects.with_logs(), pk=pk))
    if not services.can_analyse(log["game"], log["rules"]):
        raise Http404
    if not 1 <= step <= len(log["steps"]) or log["steps"][step - 1]["actor"] == CHANCE:
        raise Http404
    return json_made_once(request, position_before, log, step)


def analysis_answer(request: HttpRequest, subject: str, log: Log, seat: int | None) -> HttpResponse:
    """The analysis, or 202 until a worker has made it. `subject` names the log for good."""
    if analysis := services.analysis_of(subject, log, asker=caller_of(request), seat=seat):
        return JsonResponse(analysis)
    return JsonResponse({"status": "waiting"}, status=202, headers={"Retry-After": "1"})
