"""The pages: choosing opponents, a table and its replay, and what a table's script calls."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from engine import apart
from engine.faults import GameFault
from engine.registry import load_game
from engine.state import MOST_SEATS
from ladder.accounts import may
from ladder.analysis.views import analysis_answer
from ladder.core.errors import Refused
from ladder.core.queries import paginate, seat_in
from ladder.core.remembering import json_made_once
from ladder.roster.models import Version
from ladder.tables import admission, playing, services, sight
from ladder.tables.admission import about_to_sit, guest_of, visitor_of
from ladder.tables.models import OPEN, Status, Table, Visitor
from ladder.viewer.data import replay_data

TABLES_A_PAGE = 20
MOST_ACTIONS = 50


class KnownForm(forms.Form):
    """What a page has already: a revision of the table, and the frames before number `start`."""

    revision = forms.IntegerField(required=False)
    start = forms.IntegerField(min_value=0)


class MoveForm(forms.Form):
    step = forms.IntegerField(min_value=0)


@never_cache
def index(request: HttpRequest) -> HttpResponse:
    visitor, guest = visitor_of(request), guest_of(request)
    tables = Table.objects.with_seats().defer("record").order_by("-changed")
    page = paginate(request, tables.of(visitor).exclude(status__in=OPEN), TABLES_A_PAGE)
    to_keep = tables.of(guest).without(visitor) if visitor.user else tables.none()
    context = {
        "offers": [sight.summary(each, visitor) for each in sight.offers(visitor)],
        "open": [sight.summary(each, visitor) for each in tables.of(visitor).open()],
        "of_guest": [sight.summary(each, guest) for each in to_keep],
        "finished": [sight.summary(each, visitor) for each in page],
        "page": page,
    }
    return render(request, "tables/index.html", context)


def choose(request: HttpRequest, game: str) -> HttpResponse:
    offered = load_game(game)
    versions = admission.opponents(visitor_of(request), game).order_by(
        "bot__owner__username", "bot__name", "-number"
    )
    context = {
        "game": offered,
        "seats": range(1, offered.seats),
        "usual": admission.usual_opponent(game),
        "own": [each for each in versions if may.act_for(request.user, each.bot.owner_id)],
        "others": [each for each in versions if not may.act_for(request.user, each.bot.owner_id)],
    }
    return render(request, "tables/choose.html", context)


@require_POST
def new(request: HttpRequest) -> HttpResponse:
    field = forms.ModelChoiceField(Version.objects.all(), required=False)
    try:
        game = forms.CharField(max_length=40).clean(request.POST.get("game"))
        opponents = [field.clean(pk) for pk in request.POST.getlist("opponent", [""])[:MOST_SEATS]]
        visitor = about_to_sit(request)
        return redirect(services.find_or_open_table(visitor, game=game, opponents=opponents))
    except forms.ValidationError:
        return _turn_away(request, "Choose a game and an opponent from this page.")
    except Refused as refusal:
        return _turn_away(request, refusal.message)


@never_cache
def table(request: HttpRequest, pk: str) -> HttpResponse:
    found, visitor = _table(pk), visitor_of(request)
    seat = found.seat_of(visitor)
    if seat is None and found.status == Status.FINISHED:
        return redirect("tables:replay", pk)
    context = {"table": found, "game": found.referee().game, "open": found.status in OPEN}
    if seat is None:
        return render(
            request, "tables/door.html", context | {"guest": found.seat_of(guest_of(request))}
        )
    if found.status not in OPEN and apart.runs_apart(found.load_game()):
        sight.page_state(found, seat, start=0)  # if the game fails at that, this page says so
    played = Table.objects.of(visitor).filter(game=found.game, status=Status.FINISHED)
    context |= {
        "is_host": seat == found.people[0],
        "is_new": not played.exclude(pk=pk).exists(),
        "has_prints": any(map(seat.owns, found.bots.values())),
    }
    return render(request, "tables/table.html", context)


@require_POST
def join(request: HttpRequest, pk: str) -> HttpResponse:
    found = _table(pk)
    try:
        if not found.seat_of(guest_of(request)):  # or one browser would have two seats
            services.join(found, about_to_sit(request))
    except Refused as refusal:
        return _turn_away(request, refusal.message)
    return redirect(found)


@require_POST
def fill(request: HttpRequest, pk: str) -> HttpResponse:
    found = _table(pk)
    services.fill(found, visitor_of(request))
    return redirect(found)


@require_POST
def keep(request: HttpRequest, pk: str) -> HttpResponse:
    found = _table(pk)
    if user := visitor_of(request).user:
        services.keep_table(found, guest_of(request), user)
    return redirect(found if found.status in OPEN else "tables:index")


@require_POST
def rematch(request: HttpRequest, pk: str) -> HttpResponse:
    try:
        return redirect(services.rematch(_table(pk), about_to_sit(request)))
    except Refused as refusal:
        return _turn_away(request, refusal.message)


@never_cache
def replay(request: HttpRequest, pk: str) -> HttpResponse:
    found = _finished(pk)
    seat = found.seat_of(visitor_of(request))
    context = {
        "table": found,
        "game": found.load_game(),
        "outcomes": [(each, sight.verdict_on(found, each).badge) for each in found.seats.all()],
        "seated": seat is not None,
        "rematch_from": seat and sight.rematch_from(found, seat),
    }
    return render(request, "tables/replay.html", context)


@never_cache
def frames(request: HttpRequest, pk: str) -> HttpResponse:
    found = _finished(pk)
    reports, seat = sight.reports(found, visitor_of(request)), seat_in(request, len(found.places))
    return json_made_once(request, replay_data, found.log(), reports, seat=seat)


@never_cache
def analysis(request: HttpRequest, pk: str) -> HttpResponse:
    return analysis_answer(request, f"table {pk}", _finished(pk).log(), seat_in(request))


@require_GET
@never_cache
def state(request: HttpRequest, pk: str) -> HttpResponse:
    """Answers at once, and cheaply while nothing has changed: no request waits in a thread."""
    known = _cleaned(KnownForm(request.GET))
    if Table.objects.filter(pk=pk, revision=known["revision"]).exists():
        return HttpResponse(status=204)
    return JsonResponse(_state(request, pk, known["start"]))


@require_POST
def act(request: HttpRequest, pk: str) -> HttpResponse:
    step = _cleaned(MoveForm(request.POST))["step"]
    actions = request.POST.getlist("action", [""])[:MOST_ACTIONS]
    return _state_after(partial(playing.act, step=step, actions=actions), request, pk)


@require_POST
def hold(request: HttpRequest, pk: str) -> HttpResponse:
    return _state_after(playing.hold_back, request, pk)


@require_POST
def resign(request: HttpRequest, pk: str) -> HttpResponse:
    return _state_after(services.resign, request, pk)


def _state_after(
    service: Callable[[Table, Visitor], None], request: HttpRequest, pk: str
) -> HttpResponse:
    start, refusal = _cleaned(KnownForm(request.GET))["start"], ""
    try:
        service(_table(pk), visitor_of(request))
    except Refused as refused:
        # A conflict means that the page was behind, and the answer itself mends that.
        refusal = "" if refused.code == "conflict" else refused.message
    return JsonResponse(_state(request, pk, start) | {"refusal": refusal})


def _state(request: HttpRequest, pk: str, start: int) -> sight.Json:
    found = _table(pk)
    if not (seat := found.seat_of(visitor_of(request))):
        raise Http404
    try:
        return sight.page_state(found, seat, start=start)
    except GameFault:
        playing.close(Table.objects.filter(pk=pk), because=playing.GAME_FAILED)
        raise


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refused(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


def _table(pk: str) -> Table:
    return get_object_or_404(Table.objects.with_seats(), pk=pk)


def _finished(pk: str) -> Table:
    """Refuses one that the site's rules can no longer replay."""
    found = get_object_or_404(Table.objects.with_seats(), pk=pk, status=Status.FINISHED)
    found.referee()
    return found


def _turn_away(request: HttpRequest, message: str) -> HttpResponse:
    """To the page that lists the visitor's open tables, since leaving one is often the cure."""
    messages.error(request, message)
    return redirect("tables:index")
