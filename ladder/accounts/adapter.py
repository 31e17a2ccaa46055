"""Where this site departs from allauth's habits."""

import logging
import secrets

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.internal import ratelimit
from django.conf import settings
from django.core.cache import cache
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from ladder.core.errors import Refused

logger = logging.getLogger(__name__)

# allauth refuses whoever waits this many seconds for its lock on a count. Its own 1 turns away
# part of a class that signs up at once on a busy machine.
ratelimit.CACHE_LOCK_WAIT_TIMEOUT = 15

DISABLED = "Staff have disabled this account. Ask them to enable it."


def check_attempts_can_be_counted() -> None:
    """The cache hides a failed write, which allauth then takes for too many attempts."""
    unused = secrets.token_hex()
    if not cache.add(unused, True):
        raise OperationalError("The database refused a write to the rate limits' table.")
    cache.delete(unused)


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": "That name is taken. Choose another.",
        "username_password_mismatch": "The username or the password is wrong.",
        "enter_current_password": "That is not your password.",
        "too_many_login_attempts": (
            f"Too many wrong passwords. Try again in {settings.SIGN_IN_PAUSE_MINUTES} minutes."
        ),
    }

    def get_client_ip(self, request: HttpRequest) -> str:
        """Each trusted proxy adds one address. Those before them are the client's own claims."""
        forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
        hops = [*forwarded, request.META.get("REMOTE_ADDR", "")]
        return str(hops[-1 - min(settings.PROXIES, len(forwarded))])[:64]

    def pre_authenticate(self, request: HttpRequest, **credentials: str) -> None:
        check_attempts_can_be_counted()
        super().pre_authenticate(request, **credentials)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        # allauth's key holds the Host header, whose port a guesser could change at each attempt.
        return credentials.get("username", "").lower()

    def get_reset_password_from_key_url(self, key: str) -> str:
        user, _, secret = key.partition("-")
        path = reverse("account_reset_password_from_key", args=[user, secret])
        return f"{settings.SITE_URL}{path}"

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def respond_user_inactive(self, request: HttpRequest, user: object) -> HttpResponse:
        raise Refused(DISABLED, code="forbidden")
