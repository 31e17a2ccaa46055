"""Limits on wrong passwords, sign-ups and requests for a reset.

allauth's own limits turn away whoever waits a second for their lock, as part of a class does
that signs up at once. These are rows, and need no lock.
"""

import hashlib
import ipaddress
from dataclasses import dataclass
from datetime import timedelta

from allauth.account.adapter import get_adapter
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from ladder.accounts.models import Attempt
from ladder.core.errors import Refused


@dataclass(frozen=True)
class Limit:
    what: str
    minutes: int
    for_an_address: int
    for_an_account: int = 0


# A whole class may share one address, so the tight limit is the one on each account.
PASSWORDS = Limit("wrong passwords", minutes=5, for_an_address=100, for_an_account=10)
SIGN_UPS = Limit("sign-ups", minutes=10, for_an_address=200)
RESETS = Limit("requests for a reset", minutes=10, for_an_address=50, for_an_account=3)
LONGEST = timedelta(minutes=max(limit.minutes for limit in (PASSWORDS, SIGN_UPS, RESETS)))


def count(limit: Limit, request: HttpRequest, account: str = "") -> QuerySet[Attempt]:
    """Count an attempt, or refuse one too many. Deleting the rows returned takes it back."""
    allowed = {_key(limit, f"address {_network_of(request)}"): limit.for_an_address}
    if account:
        allowed[_key(limit, f"account {account.upper()}")] = limit.for_an_account
    # Stored first and counted after, so that attempts made at once see each other.
    stored = Attempt.objects.bulk_create(Attempt(key=key) for key in allowed)
    this = Attempt.objects.filter(pk__in=[attempt.pk for attempt in stored])
    recent = Attempt.objects.filter(made__gt=timezone.now() - timedelta(minutes=limit.minutes))
    if any(recent.filter(key=key).count() > most for key, most in allowed.items()):
        this.delete()
        raise Refused(
            f"Too many {limit.what}. Try again in {limit.minutes} minutes.",
            code="throttled",
            retry_after=60 * limit.minutes,
        )
    return this


def forget_old() -> None:
    """And those that lie ahead, since the clock has stepped back."""
    now = timezone.now()
    Attempt.objects.exclude(made__range=(now - LONGEST, now + timedelta(minutes=1))).delete()


def _network_of(request: HttpRequest) -> str:
    """With IPv6, one caller has a whole /64 to choose from."""
    address = ipaddress.ip_address(get_adapter().get_client_ip(request))
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)


def _key(limit: Limit, source: str) -> str:
    """A hash, since what was typed as a name may be a password."""
    return hashlib.sha256(f"{limit.what} {source}".encode(errors="replace")).hexdigest()
