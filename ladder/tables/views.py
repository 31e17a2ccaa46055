"""The pages: choosing an opponent, a table, and its replay."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from engine.registry import load_game
from ladder.analysis.views import analysis_answer
from ladder.core.errors import Refused
from ladder.core.queries import paginate, seat_in
from ladder.tables import opponents, services, sight
from ladder.tables.forms import NewTableForm
from ladder.tables.models import OPEN, Status, Table
from ladder.tables.visitors import about_to_sit, visitor_of
from ladder.viewer.data import replay_data

TABLES_A_PAGE = 20


@never_cache
def index(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    own = Table.objects.of(visitor).with_seats().defer("record").order_by("-changed")
    page = paginate(request, own.filter(status=Status.FINISHED), TABLES_A_PAGE)
    context = {
        "open": [sight.summary(each, visitor) for each in own.open()],
        "finished": [sight.summary(each, visitor) for each in page],
        "page": page,
    }
    return render(request, "tables/index.html", context)


def choose(request: HttpRequest, game: str) -> HttpResponse:
    versions = opponents.open_to(visitor_of(request), game).order_by(
        "bot__owner__username", "bot__name", "-number"
    )
    context = {
        "game": load_game(game),
        "own": [each for each in versions if each.bot.owner_id == request.user.pk],
        "others": [each for each in versions if each.bot.owner_id != request.user.pk],
    }
    return render(request, "tables/choose.html", context)


@require_POST
def new(request: HttpRequest) -> HttpResponse:
    form, visitor = NewTableForm(request.POST), about_to_sit(request)
    try:
        if not form.is_valid():
            raise Refused("Choose a game and an opponent from this page.")
        return redirect(services.find_or_open_table(visitor, **form.cleaned_data))
    except Refused as refusal:
        return _turn_away(request, refusal)


@never_cache
def table(request: HttpRequest, pk: str) -> HttpResponse:
    found = get_object_or_404(Table.objects.with_seats(), pk=pk)
    seat = found.seat_of(visitor_of(request))
    if seat is None and found.status == Status.FINISHED:
        return redirect("tables:replay", pk)
    context = {
        "table": found,
        "game": found.referee().game,
        "open": found.status in OPEN,
        "has_prints": seat and any(seat.owns(other) for other in found.seats.all()),
    }
    return render(request, "tables/table.html" if seat else "tables/door.html", context)


@require_POST
def join(request: HttpRequest, pk: str) -> HttpResponse:
    found = get_object_or_404(Table, pk=pk)
    try:
        services.join(found, about_to_sit(request))
    except Refused as refusal:
        return _turn_away(request, refusal)
    return redirect(found)


@require_POST
def rematch(request: HttpRequest, pk: str) -> HttpResponse:
    found = get_object_or_404(Table.objects.with_seats(), pk=pk)
    try:
        return redirect(services.rematch(found, about_to_sit(request)))
    except Refused as refusal:
        return _turn_away(request, refusal)


def replay(request: HttpRequest, pk: str) -> HttpResponse:
    found = _finished(pk)
    seated = found.seat_of(visitor_of(request)) is not None
    context = {"table": found, "game": load_game(found.game, found.rules), "seated": seated}
    return render(request, "tables/replay.html", context)


@never_cache
def frames(request: HttpRequest, pk: str) -> HttpResponse:
    found = _finished(pk)
    reports = sight.reports(found, visitor_of(request))
    return JsonResponse(replay_data(found.log(), reports, seat=seat_in(request)))


@never_cache
def analysis(request: HttpRequest, pk: str) -> HttpResponse:
    return analysis_answer(f"table {pk}", _finished(pk).log(), seat_in(request))


def _finished(pk: str) -> Table:
    """Refuses one that the site's rules can no longer replay."""
    found = get_object_or_404(Table.objects.with_seats(), pk=pk, status=Status.FINISHED)
    found.referee()
    return found


def _turn_away(request: HttpRequest, refusal: Refused) -> HttpResponse:
    """To the page that lists the visitor's open tables, since leaving one is often the cure."""
    messages.error(request, refusal.message)
    return redirect("tables:index")
