from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from engine import GAMES, load_game
from ladder.site import manual

GROUPS = {
    "For authors": ("bots", "cli", "engine", "house-bots"),
    "The games": GAMES,
    "Competing": ("ratings", "tournaments", "accounts"),
    "Data": ("api", "logs"),
}
LAST_GROUP = "Running and changing Escalera"


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "site/manual/index.html", {"groups": _groups()})


def page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in manual.pages():
        raise Http404
    context = {"groups": _groups(), "document": manual.pages()[name]}
    return render(request, "site/manual/page.html", context)


def rules(request: HttpRequest, game: str) -> HttpResponse:
    if game not in manual.pages():
        raise Http404
    context = {"game": load_game(game), "document": manual.pages()[game]}
    return render(request, "site/rules.html", context)


@cache_control(max_age=3600)
# Our own SVG files carry their styles inside.
@csp_update({"style-src": [UNSAFE_INLINE]})  # type: ignore[arg-type]
def picture(request: HttpRequest, name: str) -> FileResponse:
    if (file := manual.pictures().get(name)) is None:
        raise Http404
    return FileResponse(file.open("rb"))


def _groups() -> list[tuple[str, list[manual.Page]]]:
    left = dict(manual.pages())
    groups = [
        (label, [left.pop(name) for name in names if name in left])
        for label, names in GROUPS.items()
    ]
    return [group for group in [*groups, (LAST_GROUP, list(left.values()))] if group[1]]
