"""Who is calling."""

from django.contrib.auth import get_user
from knox.auth import TokenAuthentication
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from ladder.core.api.errors import Problem


class Credentials(BaseAuthentication):
    """A bearer token, or the browser's session so that download links on pages work.

    A session can only read, which leaves another site no request to forge.
    """

    def authenticate(self, request: Request) -> tuple[object, object] | None:
        scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
        if scheme.lower() != "bearer":
            user = get_user(request._request) if request.method in SAFE_METHODS else None
            return (user, None) if user and user.is_authenticated else None
        secret = secret.strip()
        if secret.isascii() and secret.isalnum():
            try:
                return tuple(TokenAuthentication().authenticate_credentials(secret.encode()))
            except AuthenticationFailed:
                pass
        raise Problem(
            "unauthenticated",
            "This token is wrong or revoked. Get a new one from POST /api/v1/tokens/.",
        )
