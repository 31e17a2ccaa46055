"""A game's leaderboard, seasons and balance."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from bots.house import pinned_bot
from engine import load_game
from ladder.accounts.staff_views import staff_only
from ladder.core import spreadsheet
from ladder.core.queries import paginate
from ladder.ratings import leaderboard as ratings
from ladder.ratings.balance import MOST_OF_A_SERIES
from ladder.ratings.balance import balance as balance_of
from ladder.ratings.charts import Scale
from ladder.ratings.models import Ladder, Season, Standing
from ladder.roster.models import ConnectedBot

Rows = Sequence[ratings.Row | ratings.ConnectedRow | Standing]


def leaderboard(request: HttpRequest, game: str) -> HttpResponse:
    search, connected = request.GET.get("q", ""), request.GET.get("connected") == "true"
    rows: Rows = ratings.with_connected(load_game(game)) if connected else ratings.leaderboard(game)
    # Not in SQL: rows keep their ranks, and the databases disagree on letter case outside ASCII.
    if wanted := search.strip().casefold():
        rows = [row for row in rows if wanted in f"{row.owner}/{row.name}".casefold()]
    return _render(
        request,
        game,
        "ratings/leaderboard.html",
        ladder=Ladder.objects.of(game),
        pin=pinned_bot(game),
        search=search,
        connected=connected,
        has_connected=ConnectedBot.objects.enabled().filter(game=game).exists(),
        **_table(request, rows, ratings.is_by_score(game)),
    )


def leaderboard_csv(request: HttpRequest, game: str) -> HttpResponse:
    rows = ratings.leaderboard(game)
    return _download(f"{game}-leaderboard.csv", rows, ratings.is_by_score(game))


def seasons(request: HttpRequest, game: str) -> HttpResponse:
    page = paginate(request, Season.objects.filter(game=game))
    return _render(request, game, "ratings/seasons.html", page=page)


def season(request: HttpRequest, game: str, pk: int) -> HttpResponse:
    found = get_object_or_404(Season, game=game, pk=pk)
    table = _table(request, *_standings(found))
    return _render(request, game, "ratings/season.html", season=found, **table)


def season_csv(request: HttpRequest, game: str, pk: int) -> HttpResponse:
    found = get_object_or_404(Season, game=game, pk=pk)
    return _download(f"{game}-season-{pk}.csv", *_standings(found))


def balance(request: HttpRequest, game: str) -> HttpResponse:
    about = {"balance": balance_of(load_game(game)), "most_of_a_series": MOST_OF_A_SERIES}
    return _render(request, game, "ratings/balance.html", **about)


@staff_only
def discounted(request: HttpRequest, game: str) -> HttpResponse:
    page = paginate(request, ratings.discounted(load_game(game)))
    return _render(request, game, "ratings/discounted.html", page=page)


def _standings(season: Season) -> tuple[list[Standing], bool]:
    """Its rows, and whether they are by score, which the game may no longer be."""
    rows = list(season.standings.all())
    return rows, any(row.elo is None for row in rows)


def _table(request: HttpRequest, rows: Rows, by_score: bool) -> dict[str, object]:
    """A page of rows, on a scale that a newcomer's wide interval does not stretch."""
    page = paginate(request, rows)
    known = [row for row in page if row.figure is not None]
    settled = [row for row in known if not row.provisional] or known
    values = [bound for row in settled for bound in (row.low, row.high)]
    values += [row.figure for row in known]
    scale = Scale.over(values, by_score=by_score) if known else None
    return {"page": page, "scale": scale, "by_score": by_score}


def _download(filename: str, rows: Rows, by_score: bool) -> HttpResponse:
    columns = ("rank", "owner", "name", "version_number", *ratings.figure_names(by_score=by_score))
    cells = ({column: getattr(row, column) for column in columns} for row in rows)
    return spreadsheet.download(filename, columns, cells)


def _render(request: HttpRequest, game: str, template: str, /, **context: object) -> HttpResponse:
    return render(request, template, {"game": load_game(game), **context})
