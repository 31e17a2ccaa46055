from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from engine.log import Log
from ladder.analysis import services
from ladder.core.api.throttling import caller_of
from ladder.core.queries import seat_in
from ladder.matches.logs import log_of
from ladder.matches.models import Match


@never_cache
def of_match(request: HttpRequest, pk: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.with_logs(), pk=pk)
    if (log := log_of(match)) is None:
        raise Http404
    return analysis_answer(request, str(match), log, seat_in(request))


def analysis_answer(request: HttpRequest, subject: str, log: Log, seat: int | None) -> HttpResponse:
    """The analysis, or 202 until a worker has made it. `subject` names the log for good."""
    if analysis := services.analysis_of(subject, log, asker=caller_of(request), seat=seat):
        return JsonResponse(analysis)
    return JsonResponse({"status": "waiting"}, status=202, headers={"Retry-After": "1"})
