"""API tokens. Only a hash of each is stored, so its secret can be shown just once."""

from allauth.account.adapter import get_adapter
from django.db.models import QuerySet
from django.http import HttpRequest
from knox.models import AuthToken
from knox.settings import CONSTANTS

from ladder.accounts.adapter import DISABLED
from ladder.accounts.models import User
from ladder.core.errors import Refused


def sign_in(request: HttpRequest, *, username: str, password: str) -> User:
    """Check a password, under the same limit on wrong ones as the sign-in page."""
    adapter = get_adapter(request)
    user: User | None = adapter.authenticate(request, username=username, password=password)
    if user is None:
        raise Refused(adapter.error_messages["username_password_mismatch"], code="forbidden")
    if not user.is_active:
        raise Refused(DISABLED, code="forbidden")
    return user


def of(user: User) -> QuerySet[AuthToken]:
    """The newest first."""
    own: QuerySet[AuthToken] = AuthToken.objects.filter(user=user)
    return own.order_by("-created", "digest")


def issue(*, user: User) -> str:
    """Return the secret of a new token, which works until it is revoked."""
    _, secret = AuthToken.objects.create(user=user, expiry=None)
    return str(secret)


def key_of(secret: str) -> str:
    """The start of a token, which names it."""
    return secret[: CONSTANTS.TOKEN_KEY_LENGTH]


def revoke(*, user: User, key: str | None = None) -> int:
    """Revoke the token that starts with that key, or else all of the user's. Returns how many."""
    own = of(user)
    count, _ = (own if key is None else own.filter(token_key=key)).delete()
    return count
