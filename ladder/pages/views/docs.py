from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from engine import GAMES
from ladder.pages import manual

SHELVES = {
    "For authors": ("bots", "cli", "engine", "house-bots"),
    "The games": GAMES,
    "Competing": ("ratings", "tournaments", "accounts"),
    "Data": ("api", "logs"),
}
OTHER_SHELF = "Running and changing Escalera"


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/manual/index.html", {"shelves": _shelves()})


def page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in manual.pages():
        raise Http404
    context = {"shelves": _shelves(), "document": manual.pages()[name]}
    return render(request, "pages/manual/page.html", context)


@cache_control(max_age=3600)
# Our own SVG files carry their styles inside.
@csp_update({"style-src": [UNSAFE_INLINE]})  # type: ignore[arg-type]
def picture(request: HttpRequest, name: str) -> FileResponse:
    if (file := manual.pictures().get(name)) is None:
        raise Http404
    return FileResponse(file.open("rb"))


def _shelves() -> list[tuple[str, list[manual.Page]]]:
    left = dict(manual.pages())
    shelves = [
        (label, [left.pop(name) for name in names if name in left])
        for label, names in SHELVES.items()
    ]
    return [shelf for shelf in [*shelves, (OTHER_SHELF, list(left.values()))] if shelf[1]]
