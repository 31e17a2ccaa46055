"""What the frame of every page needs."""

from django.conf import settings
from django.http import HttpRequest

from engine import GAMES, load_game


def frame(request: HttpRequest) -> dict[str, object]:
    # A request that a middleware refuses early has no user yet.
    signed_in = hasattr(request, "user") and request.user.is_authenticated
    return {
        "games": [load_game(name) for name in GAMES],
        "may_read": signed_in or not settings.PRIVATE,
        "signup_is_open": settings.SIGNUP == "open",
    }
