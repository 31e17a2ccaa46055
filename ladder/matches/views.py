from urllib.parse import urlencode

from django.db.models import Case, Count, OuterRef, Q, Subquery, When
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django_htmx.http import HttpResponseClientRefresh

from engine.game import Game
from engine.log import BadLog, game_of
from engine.registry import find_game, load_game, offered_names
from ladder.accounts import may
from ladder.accounts.models import HOUSE
from ladder.core import times
from ladder.core.api.streaming import long_download
from ladder.core.queries import id_in, seat_in
from ladder.core.remembering import json_made_once
from ladder.core.spreadsheet import CSV, saved_as
from ladder.matches.endings import FORFEIT_WORDS
from ladder.matches.export import results_spreadsheet
from ladder.matches.forms import ANY, MatchFilterForm
from ladder.matches.listing import MatchFilter
from ladder.matches.logs import log_of, log_or_404, lost_rules_explained, outputs_for, own_seats
from ladder.matches.models import OPEN, Match, Pair, StoredLog, contest_model
from ladder.matches.turns import turn_answer
from ladder.roster.models import Bot, Version
from ladder.viewer.data import is_long, replay_data

MATCHES_A_PAGE = 30
RUNNING_SHOWN = 8
BOTS_SUGGESTED = 300
RESULT_WORDS = {None: "Matches", "win": "Wins", "draw": "Draws", "loss": "Losses"}


def matches(request: HttpRequest) -> HttpResponse:
    form = MatchFilterForm(request.GET)
    beside = {"form": form, "suggested": _suggested(request), **_now()}
    if form.has_only_wrong_names():
        return render(request, "matches/list.html", beside, status=400)
    filters, before = form.filters(), form.cleaned_data["before"]
    wanted = MatchFilter(**filters)
    player, rival = _player(wanted.bot, wanted.version), _player(wanted.rival, wanted.rival_version)
    form.show(player=player, against=rival)
    context = {
        "subject": _in_words(wanted, player, rival),
        "csv_query": urlencode({"status": ANY, **filters}),
        "before": before,
        "newer": before and wanted.newer_page(size=MATCHES_A_PAGE, before=before),
        "found": wanted.page(size=MATCHES_A_PAGE, before=before),
        **beside,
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
    entries = [found.players[seat].entry for seat in own_seats(found, request.user)]
    is_offered = found.game in offered_names()
    is_current = is_offered and load_game(found.game).rules == found.pair.rules
    context = {
        "match": found,
        "open": found.status in OPEN,
        "rules": find_game(found.game, found.pair.rules) or _game_in_log(found),
        "is_offered": is_offered,
        "has_log": StoredLog.objects.filter(pk=pk).exists(),
        "is_long": is_long(found.steps),
        "contest_link": series and contest_model(found.kind).link_to(series),
        "spoiled": not all(finish.counts for finish in found.finishes),
        "legs": list(found.pair.matches.only("pair").order_by("leg")),
        "is_own": bool(entries),
        "can_edit": is_current and any(not entry.lower().endswith(".wasm") for entry in entries),
    }
    return render(request, "matches/detail.html", context)


@cache_control(private=True, no_cache=True)
def replay(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Match.objects.with_logs(), pk=pk)
    seat, glimpse = seat_in(request, len(found.sides)), id_in(request, "glimpse")
    log, reports = log_or_404(found), outputs_for(found, request.user)
    with lost_rules_explained():
        return json_made_once(request, replay_data, log, reports, seat=seat, glimpse=glimpse)


@cache_control(private=True, no_cache=True)
def turn(request: HttpRequest, pk: int) -> HttpResponse:
    """Of the reader's own bots. Where there are several, `of` may choose a seat."""
    found, chosen = get_object_or_404(Match.objects.with_logs(), pk=pk), id_in(request, "of")
    seats = [seat for seat in own_seats(found, request.user) if chosen in (None, seat)]
    if not seats:
        raise Http404
    with lost_rules_explained():
        return turn_answer(request, log_or_404(found), seats)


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


def _suggested(request: HttpRequest) -> list[str]:
    """The names of the bots on the ladders: the reader's own, the house's, then the newest."""
    first = Q(bot__owner__in=may.owners_for(request.user)) | Q(bot__owner__username=HOUSE)
    active = Version.objects.active().order_by(Case(When(first, then=0), default=1), "-id")
    names = active.values_list("bot__owner__username", "bot__name")[:BOTS_SUGGESTED]
    return sorted({f"{owner}/{name}" for owner, name in names})


def _in_words(wanted: MatchFilter, player: object, rival: object) -> str:
    """The filters that came with a link, such as "Losses of ana/scout against house/greedy"."""
    contests = {name: getattr(wanted, name) for name in ("challenge", "tournament", "series")}
    phrases = [
        player and f"of {player}",
        wanted.place and f"in place {wanted.place}",
        wanted.forfeit and f"with its {FORFEIT_WORDS[wanted.forfeit]}",
        rival and f"against {rival}",
        *(pk and f"in {name} {pk}" for name, pk in contests.items()),
        wanted.reason and f"that ended by “{wanted.reason}”",
        wanted.rules and f"under version {wanted.rules} of the rules",
        wanted.until and f"until {times.in_words(wanted.until)}",
    ]
    given = " ".join(str(phrase) for phrase in phrases if phrase)
    return given and f"{RESULT_WORDS[wanted.result]} {given}"


def _player(bot: int | None, version: int | None) -> Bot | Version | None:
    if version:
        return get_object_or_404(Version.objects.select_related("bot__owner"), pk=version)
    return get_object_or_404(Bot.objects.select_related("owner"), pk=bot) if bot else None
