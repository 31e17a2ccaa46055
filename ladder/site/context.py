"""What the frame of every page needs."""

from django.conf import settings
from django.http import HttpRequest

from engine import GAMES, load_game


def frame(request: HttpRequest) -> dict[str, object]:
    return {
        "games": [load_game(name) for name in GAMES],
        "may_read": not settings.PRIVATE or request.user.is_authenticated,
        "signup_is_open": settings.SIGNUP == "open",
    }
