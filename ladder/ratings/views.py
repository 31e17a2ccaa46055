"""A game's leaderboard, seasons and balance."""

from collections.abc import Iterable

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

CSV_COLUMNS = (
    *("rank", "owner", "name", "version_number"),
    *("elo", "elo_low", "elo_high", "matches", "provisional"),
)


def leaderboard(request: HttpRequest, game: str) -> HttpResponse:
    search = request.GET.get("q", "")
    table = _table(request, ratings.leaderboard(game, search))
    about = {"ladder": Ladder.objects.of(game), "pin": pinned_bot(game), "search": search}
    return _render(request, game, "leaderboard", **about, **table)


def leaderboard_csv(request: HttpRequest, game: str) -> HttpResponse:
    return _download(f"{game}-leaderboard.csv", ratings.leaderboard(game))


def seasons(request: HttpRequest, game: str) -> HttpResponse:
    return _render(
        request, game, "seasons", page=paginate(request, Season.objects.filter(game=game))
    )


def season(request: HttpRequest, game: str, pk: int) -> HttpResponse:
    found = get_object_or_404(Season, game=game, pk=pk)
    return _render(request, game, "season", season=found, **_table(request, found.standings.all()))


def season_csv(request: HttpRequest, game: str, pk: int) -> HttpResponse:
    found = get_object_or_404(Season, game=game, pk=pk)
    return _download(f"{game}-season-{pk}.csv", found.standings.all())


def balance(request: HttpRequest, game: str) -> HttpResponse:
    found = balance_of(load_game(game))
    return _render(request, game, "balance", balance=found, most_of_a_series=MOST_OF_A_SERIES)


@staff_only
def discounted(request: HttpRequest, game: str) -> HttpResponse:
    page = paginate(request, ratings.discounted(load_game(game)))
    return _render(request, game, "discounted", page=page)


def _table(request: HttpRequest, rows: Iterable[ratings.Row | Standing]) -> dict[str, object]:
    """A page of rows, on a scale that a newcomer's wide interval does not stretch."""
    page = paginate(request, rows)
    settled = [row for row in page if not row.provisional] or page
    bounds = [bound for row in settled for bound in (row.elo_low, row.elo_high)]
    scale = Scale.over([*bounds, *(row.elo for row in page)]) if page else None
    return {"page": page, "scale": scale}


def _download(filename: str, rows: Iterable[ratings.Row | Standing]) -> HttpResponse:
    cells = ({column: getattr(row, column) for column in CSV_COLUMNS} for row in rows)
    return spreadsheet.download(filename, CSV_COLUMNS, cells)


def _render(request: HttpRequest, game: str, tab: str, /, **context: object) -> HttpResponse:
    return render(request, f"ratings/{tab}.html", {"game": load_game(game), **context})
