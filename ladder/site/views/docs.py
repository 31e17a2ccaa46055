import shlex
from io import BytesIO
from pprint import pformat
from typing import NamedTuple

from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control

from engine import Game, apart, load_game
from engine.games import BUILT_IN_NAMES
from engine.referee import Referee
from engine.registry import find_game, offered_games
from ladder.core import game_files
from ladder.core.queries import id_in
from ladder.site import manual

GROUPS = {
    "Start here": (
        "editor",
        "bots",
        "tables",
        "class",
        "course",
        "adding-a-game",
        "operating",
        "learning",
        "api",
    ),
    "For authors": (
        *("bot-reference", "webassembly", "cli", "analysis"),
        *("engine", "house-bots", "connected", "logs"),
    ),
    "Competing": ("ratings", "tournaments", "accounts"),
    "For hosts": ("game-reference", "changing-a-game", "openspiel", "settings", "sandbox"),
}
LAST_GROUP = "About Escalera"


class Link(NamedTuple):
    name: str
    title: str
    url: str


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "site/manual/index.html", {"groups": _groups()})


def page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in manual.titles():
        raise Http404
    context = {"groups": _groups(), "document": manual.page(name)}
    return render(request, "site/manual/page.html", context)


def rules(request: HttpRequest, game: str) -> HttpResponse:
    shown = load_game(game)
    context = {"game": shown, "document": manual.rules_of(shown)}
    if how := game_files.how_to_get(shown):
        context |= {
            "how_to_get": how,
            "argument": shlex.quote(how.argument),
            "earlier": game_files.earlier_rules(shown),
            "example": _first_decision(shown),
        }
    return render(request, "site/rules.html", context)


def game_file(request: HttpRequest, game: str) -> FileResponse:
    asked = find_game(game, id_in(request, "rules"))
    if not (asked and (how := game_files.how_to_get(asked)) and how.download):
        raise Http404
    try:
        content = game_files.content(asked)
    except OSError:
        raise Http404 from None  # it was moved after the site started
    return FileResponse(BytesIO(content), as_attachment=True, filename=how.download)


@cache_control(max_age=3600)
# Our own SVG files carry their styles inside.
@csp_update({"style-src": [UNSAFE_INLINE]})  # type: ignore[arg-type]
def picture(request: HttpRequest, name: str) -> FileResponse:
    if (file := manual.pictures().get(name)) is None:
        raise Http404
    return FileResponse(file.open("rb"))


def _groups() -> list[tuple[str, list[Link]]]:
    """The manual's pages under their headings. Of the games, only those that this site offers."""
    left = {
        name: Link(name, title, reverse("manual-page", args=[name]))
        for name, title in manual.titles().items()
    }
    games = [
        left[game.name]
        if game.name in BUILT_IN_NAMES
        else Link("", game.title, reverse("rules", args=[game.name]))
        for game in offered_games()
    ]
    for name in BUILT_IN_NAMES:
        del left[name]
    first, *others = (
        (label, [left.pop(name) for name in names if name in left])
        for label, names in GROUPS.items()
    )
    groups = [first, ("The games", games), *others, (LAST_GROUP, [*left.values()])]
    return [group for group in groups if group[1]]


def _first_decision(game: Game) -> str:
    referee = Referee.resume(apart.guarded(game), "example")
    actions = referee.actions()
    shown = repr(actions) if len(actions) <= 12 else f"{actions[:12]!r}"[:-1] + ", …]"
    view = pformat(referee.view(referee.actor or 0), compact=True, sort_dicts=False)
    return f"{shown}\n\n{view}"
