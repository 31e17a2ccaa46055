"""Who is calling the API, and who may. The settings make these DRF's defaults."""

from typing import Any

from knox.auth import TokenAuthentication
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from ladder.accounts import access, may
from ladder.core.api import throttling


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> Any:
        scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
        if scheme.lower() != "bearer":
            return None
        secret = secret.strip()
        if not (secret.isascii() and secret.isalnum()):
            raise AuthenticationFailed
        return TokenAuthentication().authenticate_credentials(secret.encode())


class ReadingSession(SessionAuthentication):
    """The browser's session, so that download links on pages work.

    It can only read, which leaves another site no request to forge.
    """

    def authenticate(self, request: Request) -> Any:
        return super().authenticate(request) if request.method in SAFE_METHODS else None


class MembersOrPublicReading(BasePermission):
    """A visitor may only read, and only on a site that is not private."""

    def has_permission(self, request: Request, view: object) -> bool:
        if request.user.is_authenticated:
            return True
        # The schema describes a public site, and is also made where there is no database.
        is_schema = getattr(view, "swagger_fake_view", False)
        may_read = is_schema or may.read_site(request.user, access.current())
        return request.method in SAFE_METHODS and may_read


class RequestsAMinute(BaseThrottle):
    def allow_request(self, request: Request, view: object) -> bool:
        return may.exceed_quotas(request.user) or throttling.admit(request)

    def wait(self) -> int:
        return throttling.seconds_to_next_minute()
