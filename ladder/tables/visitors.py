"""Who is at the door: a user, or a guest who is known by a key in their session."""

import secrets
from dataclasses import dataclass

from allauth.account.adapter import get_adapter
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from ladder.accounts.models import User

GUEST = "guest"


@dataclass(frozen=True)
class Visitor:
    user: User | None = None
    guest: str = ""
    address: str = ""


def visitor_of(request: HttpRequest) -> Visitor:
    if isinstance(request.user, User):
        return Visitor(request.user)
    return Visitor(guest=request.session.get(GUEST, ""))


def about_to_sit(request: HttpRequest) -> Visitor:
    """A guest gets their key now. Their address counts too, since a new key costs nothing."""
    if isinstance(request.user, User):
        return Visitor(request.user)
    address = salted_hmac("tables", get_adapter().get_client_ip(request), algorithm="sha256")
    guest = request.session.setdefault(GUEST, secrets.token_hex(16))
    return Visitor(guest=guest, address=address.hexdigest()[:32])
