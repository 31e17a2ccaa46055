"""What the frame of every page needs."""

from django.conf import settings
from django.http import HttpRequest

from engine.registry import offered_games
from ladder.accounts import access, may
from ladder.accounts.models import Access

GAMES_IN_THE_HEADER = 2  # more than this go behind one link


def frame(request: HttpRequest) -> dict[str, object]:
    games = offered_games()
    return {
        "theme": request.COOKIES.get("theme", ""),  # from site.js
        "games": games,
        "games_fit_header": len(games) <= GAMES_IN_THE_HEADER,
        "has_tables": bool(settings.TABLES),
        "may_read": may.read_site(request.user, access.of(request)),
        "signup_is_open": access.of(request).signup == Access.Signup.OPEN,
    }
