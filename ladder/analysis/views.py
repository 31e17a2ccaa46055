from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from engine.log import Log
from ladder.analysis import services
from ladder.core.errors import Refused
from ladder.matches.logs import log_of
from ladder.matches.models import Match
from ladder.matches.views import SEATS


@never_cache
def of_match(request: HttpRequest, pk: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.with_players().select_related("stored_log"), pk=pk)
    if (log := log_of(match)) is None:
        raise Http404
    return for_replay(request, str(match), log)


def for_replay(request: HttpRequest, subject: str, log: Log) -> HttpResponse:
    """What a replay fetches from its `analysis_url`. `subject` names the finished log for good."""
    if request.GET.get("seat") not in SEATS:
        raise Refused("The seat is 0 or 1.")
    return answer(subject, log, SEATS[request.GET.get("seat")])


def answer(subject: str, log: Log, seat: int | None) -> HttpResponse:
    if analysis := services.analysis_of(subject, log, seat=seat):
        return JsonResponse(analysis)
    return JsonResponse({"status": "waiting"}, status=202, headers={"Retry-After": "1"})
