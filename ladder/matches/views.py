from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django_htmx.http import HttpResponseClientRefresh

from ladder.core.errors import Refused
from ladder.matches.forms import MatchFilterForm
from ladder.matches.listing import MatchFilter
from ladder.matches.logs import log_of, outputs_for
from ladder.matches.models import OPEN, Match, Pair, Status, StoredLog, contest_model
from ladder.roster.models import Bot, Version
from ladder.viewer.data import replay_data

MATCHES_A_PAGE = 30
RUNNING_SHOWN = 8
SEATS = {None: None, "0": 0, "1": 1}


def matches(request: HttpRequest) -> HttpResponse:
    form = MatchFilterForm({"status": Status.FINISHED, **request.GET.dict()})
    if not form.is_valid():
        problems = (f"{name}: {errors[0]}" for name, errors in form.errors.items())
        raise Refused(f"A filter in the address is wrong. {' '.join(problems)}")
    filters, before = form.filters(), form.cleaned_data["before"]
    context = {
        "form": form,
        "subjects": _subjects(filters),
        "csv_query": urlencode({"format": "csv", **filters}),
        "before": before,
        "found": MatchFilter(**filters).page(size=MATCHES_A_PAGE, before=before),
        **_now(),
    }
    return render(request, "matches/list.html", context)


def now(request: HttpRequest) -> HttpResponse:
    return render(request, "matches/now.html", _now())


def match(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Match.objects.with_players().select_related("pair__series"), pk=pk)
    series = found.pair.series
    if "HX-Request" in request.headers and found.status not in OPEN:
        return HttpResponseClientRefresh()
    context = {
        "match": found,
        "open": found.status in OPEN,
        "has_log": StoredLog.objects.filter(pk=pk).exists(),
        "contest_link": series and contest_model(found.kind).link_to(series),
        "twin": found.pair.matches.exclude(pk=pk).first(),
    }
    return render(request, "matches/detail.html", context)


@cache_control(private=True, no_cache=True)
def replay(request: HttpRequest, pk: int) -> HttpResponse:
    if request.GET.get("seat") not in SEATS:
        raise Refused("The seat is 0 or 1.")
    found = get_object_or_404(Match.objects.with_players().select_related("stored_log"), pk=pk)
    if (log := log_of(found)) is None:
        raise Http404
    reports = outputs_for(found, request.user)
    return JsonResponse(replay_data(log, reports, seat=SEATS[request.GET.get("seat")]))


def _now() -> dict[str, object]:
    running = Pair.objects.running().select_related("first__bot", "second__bot").order_by("id")
    return {"running": running[:RUNNING_SHOWN], "queued": Pair.objects.queued().count()}


def _subjects(filters: dict[str, object]) -> list[str]:
    """The filters that came with a link, in words."""
    named = {"bot": Bot.objects.all(), "version": Version.objects.select_related("bot")}
    return [
        str(get_object_or_404(named[name], pk=value)) if name in named else f"{name} {value}"
        for name, value in filters.items()
        if isinstance(value, int)
    ]
