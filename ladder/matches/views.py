from urllib.parse import urlencode

from django.db.models import Count, OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django_htmx.http import HttpResponseClientRefresh

from engine import IllegalAction
from engine.game import Game
from engine.log import BadLog, game_of
from engine.registry import find_game, offered_names
from ladder.core.api.streaming import long_download
from ladder.core.errors import Refused
from ladder.core.queries import id_in, seat_in
from ladder.core.remembering import json_made_once
from ladder.core.spreadsheet import CSV, saved_as
from ladder.matches.endings import FORFEIT_WORDS
from ladder.matches.export import results_spreadsheet
from ladder.matches.forms import ANY, MatchFilterForm
from ladder.matches.listing import MatchFilter
from ladder.matches.logs import log_of, outputs_for
from ladder.matches.models import OPEN, Match, Pair, StoredLog, contest_model
from ladder.roster.models import Bot, Version
from ladder.viewer.data import is_long, replay_data

MATCHES_A_PAGE = 30
RUNNING_SHOWN = 8
RESULT_WORDS = {None: "Matches", "win": "Wins", "draw": "Draws", "loss": "Losses"}


def matches(request: HttpRequest) -> HttpResponse:
    form = MatchFilterForm(request.GET)
    filters, before = form.filters(), form.cleaned_data["before"]
    wanted = MatchFilter(**filters)
    context = {
        "form": form,
        "subject": _in_words(wanted),
        "csv_query": urlencode({"status": ANY, **filters}),
        "before": before,
        "found": wanted.page(size=MATCHES_A_PAGE, before=before),
        **_now(),
    }
    return render(request, "matches/list.html", context)


def spreadsheet(request: HttpRequest) -> StreamingHttpResponse:
    rows = results_spreadsheet(MatchFilter(**MatchFilterForm(request.GET).filters()))
    return long_download(request, rows, CSV, saved_as("matches.csv"))


def now(request: HttpRequest) -> HttpResponse:
    return render(request, "matches/now.html", _now())


def match(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Match.objects.select_related("pair__series"), pk=pk)
    series = found.pair.series
    if "HX-Request" in request.headers and found.status not in OPEN:
        return HttpResponseClientRefresh()
    context = {
        "match": found,
        "open": found.status in OPEN,
        "rules": find_game(found.game, found.pair.rules) or _game_in_log(found),
        "is_offered": found.game in offered_names(),
        "has_log": StoredLog.objects.filter(pk=pk).exists(),
        "is_long": is_long(found.steps),
        "contest_link": series and contest_model(found.kind).link_to(series),
        "spoiled": not all(finish.counts for finish in found.finishes),
        "legs": list(found.pair.matches.only("pair").order_by("leg")),
    }
    return render(request, "matches/detail.html", context)


@cache_control(private=True, no_cache=True)
def replay(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Match.objects.with_logs(), pk=pk)
    seat, glimpse = seat_in(request, len(found.sides)), id_in(request, "glimpse")
    if (log := log_of(found)) is None:
        raise Http404
    reports = outputs_for(found, request.user)
    try:
        return json_made_once(request, replay_data, log, reports, seat=seat, glimpse=glimpse)
    except (BadLog, IllegalAction) as error:
        message = f"This site no longer has the rules that this match was played under. {error}"
        raise Refused(message, code="conflict") from error


def _game_in_log(match: Match) -> Game | None:
    """A log of one of OpenSpiel's games may say enough to replay it, though it is not offered."""
    try:
        return game_of(log) if (log := log_of(match)) else None
    except BadLog:
        return None


def _now() -> dict[str, object]:
    first_leg = Match.objects.filter(pair=OuterRef("pk"), leg=0).values("pk")
    running = Pair.objects.running().annotate(match_id=Subquery(first_leg)).order_by("id")
    return {
        "running": running[:RUNNING_SHOWN].with_lineups(),
        "queued": Pair.objects.queued().aggregate(count=Count("matches"))["count"],
    }


def _in_words(wanted: MatchFilter) -> str:
    """The filters that came with a link, such as "Losses of ana/scout against house/greedy"."""
    contests = {name: getattr(wanted, name) for name in ("challenge", "tournament", "series")}
    parts = [
        *(f"of {name}" for name in _names(wanted.bot, wanted.version)),
        *([f"in place {wanted.place}"] if wanted.place else []),
        *([f"with its {FORFEIT_WORDS[wanted.forfeit]}"] if wanted.forfeit else []),
        *(f"against {name}" for name in _names(wanted.rival, wanted.rival_version)),
        *(f"in {name} {pk}" for name, pk in contests.items() if pk),
        *([f"that ended by “{wanted.reason}”"] if wanted.reason else []),
    ]
    return " ".join([RESULT_WORDS[wanted.result], *parts]) if parts else ""


def _names(bot: int | None, version: int | None) -> list[str]:
    bots = Bot.objects.select_related("owner")
    rows = ((bots, bot), (Version.objects.select_related("bot__owner"), version))
    return [str(get_object_or_404(found, pk=pk)) for found, pk in rows if pk]
