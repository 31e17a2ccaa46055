"""The pages that show tournaments."""

from typing import Any

from django.db.models import Case, Count, Prefetch, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from ladder.accounts import may
from ladder.core import spreadsheet
from ladder.core.queries import paginate
from ladder.matches.models import Match, Pair, Side
from ladder.tournaments import diagrams, formats
from ladder.tournaments.entries import candidates, has_room
from ladder.tournaments.models import Entry, Tournament
from ladder.tournaments.overview import Overview
from ladder.tournaments.rules.series import EXTRA_PAIRS

# A large page costs more to draw, so each this many entries and series delay its refresh a second.
ROWS_A_SECOND = 60

CSV_COLUMNS = (
    *("rank", "owner", "name", "version_number", "seed", "points", "won", "drawn", "lost", "byes"),
    *("buchholz", "sonneborn_berger", "match_score", "out_in_round", "disqualified", "score"),
)


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    champions = Entry.objects.filter(champion=True).with_bots()
    tournaments = (
        Tournament.objects.annotate(players=Count("entries"))
        .prefetch_related(Prefetch("entries", champions, to_attr="champions"))
        .order_by(Case(When(ended=None, then=0), default=1), "-id")
    )
    context = {"page": paginate(request, tournaments), "may_organise": may.organise(request.user)}
    return render(request, "tournaments/index.html", context)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament.objects.select_related("organiser"), pk=pk)
    if request.headers.get("Shown-Status", tournament.status) != tournament.status:
        # The buttons and forms round the part that refreshes itself are out of date too.
        return HttpResponseClientRefresh()
    overview = Overview(tournament)
    context = {
        "tournament": tournament,
        "overview": overview,
        "organises": tournament.is_run_by(request.user),
        "extra_matches": EXTRA_PAIRS * tournament.seats,
        "refresh_seconds": 2 + (len(overview.entries) + len(overview.lines)) // ROWS_A_SECOND,
    }
    if tournament.started:
        return render(request, "tournaments/played.html", context | _play(request, overview))
    return render(request, "tournaments/open.html", context | _entering(request, overview))


@require_safe
def series(request: HttpRequest, pk: int, fixture: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=pk)
    lines = Overview(tournament).lines
    line = next((line for line in lines if line.fixture.pk == fixture), None)
    if line is None or line.fixture.series_id is None:
        raise Http404
    page = paginate(request, Pair.objects.filter(series=line.fixture.series_id).order_by("id"))
    matches = Match.objects.filter(pair__in=list(page)).order_by("pair", "leg").with_players()
    entered = {entry.version_id: entry.player for entry in line.entries}
    for match in matches:
        match.sides = [Side(entered.get(each.version_id, each), end) for each, end in match.sides]
    context = {"tournament": tournament, "line": line, "page": page, "matches": matches}
    return render(request, "tournaments/series.html", context)


@require_safe
def standings_csv(request: HttpRequest, pk: int) -> HttpResponse:
    rows = [row.cells() for row in Overview(get_object_or_404(Tournament, pk=pk)).standings]
    return spreadsheet.download(f"tournament-{pk}-standings.csv", CSV_COLUMNS, rows)


def _entering(request: HttpRequest, overview: Overview) -> dict[str, Any]:
    tournament, owners = overview.tournament, may.owners_for(request.user)
    own = [entry for entry in overview.entries if entry.player.owner_id in owners]
    return {
        "page": paginate(request, overview.entries),
        "own_entries": own,
        "own_versions": candidates(tournament).filter(bot__owner__in=owners),
        "may_add": request.user.is_authenticated and has_room(request.user, tournament),
    }


def _play(request: HttpRequest, overview: Overview) -> dict[str, Any]:
    tournament = overview.tournament
    rounds = sorted({line.fixture.round for line in overview.lines})
    shown = next((n for n in rounds if str(n) == request.GET.get("round")), tournament.round)
    shown_lines = [line for line in overview.lines if line.fixture.round == shown]
    current = [
        line
        for line in overview.lines
        if line.fixture.round == tournament.round and line.fixture.series_id
    ]
    return {
        "page": paginate(request, overview.standings),
        "bracket": diagrams.bracket_of(overview),
        "cross_table": diagrams.cross_table(overview),
        "rounds": rounds,
        "last_round": formats.last_round(tournament, len(overview.entries)),
        "shown_round": shown,
        "shown_lines": shown_lines,
        "has_rematch": any(line.rematch for line in shown_lines),
        "current": current,
        "decided": sum(line.status == "finished" for line in current),
        "held": [line for line in current if line.status == "held"],
    }
