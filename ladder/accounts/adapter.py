"""Where this site departs from allauth's habits."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from ladder.accounts import attempts
from ladder.core.errors import Refused

DISABLED = "Staff have disabled this account. Ask them to enable it."


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": "That name is taken. Choose another.",
        "username_password_mismatch": "The username or the password is wrong.",
    }

    def authenticate(self, request: HttpRequest, **credentials: str) -> Any:
        attempt = attempts.count(attempts.PASSWORDS, request, credentials["username"])
        if user := super().authenticate(request, **credentials):
            attempt.delete()
        return user

    def get_reset_password_from_key_url(self, key: str) -> str:
        user, _, secret = key.partition("-")
        path = reverse("account_reset_password_from_key", args=[user, secret])
        return f"{settings.SITE_URL}{path}"

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def respond_user_inactive(self, request: HttpRequest, user: object) -> HttpResponse:
        raise Refused(DISABLED, code="forbidden")
