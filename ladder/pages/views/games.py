"""A game's leaderboard, seasons, rules and balance."""

from collections.abc import Iterable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from engine import load_game
from ladder.pages import manual, summaries
from ladder.pages.charts import Scale
from ladder.pages.queries import page_of
from ladder.ratings import leaderboard as ratings
from ladder.ratings.models import Ladder, Season, Standing


def leaderboard(request: HttpRequest, game: str) -> HttpResponse:
    search = request.GET.get("q", "")
    table = _table(request, ratings.leaderboard(game, search))
    return _render(
        request, game, "leaderboard", ladder=Ladder.objects.of(game), search=search, **table
    )


def seasons(request: HttpRequest, game: str) -> HttpResponse:
    return _render(
        request, game, "seasons", page=page_of(request, Season.objects.filter(game=game))
    )


def season(request: HttpRequest, game: str, pk: int) -> HttpResponse:
    found = get_object_or_404(Season, game=game, pk=pk)
    return _render(request, game, "season", season=found, **_table(request, found.standings.all()))


def rules(request: HttpRequest, game: str) -> HttpResponse:
    if game not in manual.pages():
        raise Http404
    return _render(request, game, "rules", document=manual.pages()[game])


def balance(request: HttpRequest, game: str) -> HttpResponse:
    return _render(request, game, "balance", balance=summaries.balance(game))


def _table(request: HttpRequest, rows: Iterable[ratings.Row | Standing]) -> dict[str, object]:
    """A page of rows, on a scale that a newcomer's wide interval does not stretch."""
    page = page_of(request, rows)
    settled = [row for row in page if not row.provisional] or page
    bounds = [bound for row in settled for bound in (row.elo_low, row.elo_high)]
    scale = Scale.over([*bounds, *(row.elo for row in page)]) if page else None
    return {"page": page, "scale": scale}


def _render(request: HttpRequest, game: str, tab: str, /, **context: object) -> HttpResponse:
    return render(request, f"pages/game/{tab}.html", {"game": load_game(game), **context})
