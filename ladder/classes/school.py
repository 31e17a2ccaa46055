"""The school's sign-in. It opens the accounts of listed members, and never makes one."""

import logging
from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.base import AuthProcess
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from ladder.classes.models import Member
from ladder.core.errors import Refused

logger = logging.getLogger(__name__)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        # Whatever the address asked for, it is never joined to whoever is signed in here.
        sociallogin.state["process"] = AuthProcess.LOGIN
        if not sociallogin.is_existing:
            _join(request, sociallogin)

    def on_authentication_error(
        self, request: HttpRequest, provider: object, exception: object = None, **_: Any
    ) -> None:
        if exception:
            logger.warning("The school's sign-in failed: %s", exception)
        raise Refused(
            f"Signing in with {settings.OIDC_NAME} was cancelled, or did not work. Try again.",
            code="forbidden",
        )


@transaction.atomic
def _join(request: HttpRequest, login: SocialLogin) -> None:
    """From now on the provider's own id for them opens the account, whatever their address."""
    member = _member_with(_verified_email(login))
    user = member.user
    if user is None:
        raise _refusal("Staff have yet to confirm your account. Ask them to.")
    if user.is_staff or user.is_superuser:  # other staff could put their own address on the line
        raise _refusal("Staff sign in with their password.")
    if SocialAccount.objects.filter(user=user).exclude(uid=login.account.uid).exists():
        raise _refusal("Another of the school's accounts opens this one already. Ask staff.")
    Member.objects.filter(pk=member.pk).update(key="")
    user.email = user.email or member.email
    login.connect(request, user)


def _verified_email(login: SocialLogin) -> str:
    """In ASCII alone, since some other letters change into ASCII ones with their case."""
    claims = login.account.extra_data["userinfo"]  # as sent: allauth's copy is in lower case
    email = str(claims.get("email") or "")
    if email and email.isascii() and any(each.verified for each in login.email_addresses):
        return email
    raise _refusal(
        f"{settings.OIDC_NAME} has not verified your email address. Ask staff for your link."
    )


def _member_with(email: str) -> Member:
    found = Member.objects.current().select_for_update().filter(email__iexact=email, left=False)
    if member := found.first():
        return member
    raise _refusal(f"{email} is not on the class list. Ask staff to add it.")


def _refusal(message: str) -> Refused:
    return Refused(message, code="forbidden")
