"""The first staff account, which only whoever can read the site's start-up lines can claim."""

from collections.abc import Iterable

from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from ladder.accounts import access, services
from ladder.accounts.models import Access, Invitation, User
from ladder.core.errors import Refused


def start_up(address: str) -> list[str]:
    """Remember what the variables say of access, and return the lines to show the operator."""
    access.remember()
    variables = " and ".join(access.VARIABLES[field] for field in access.from_variables())
    lines = [f"{access.current()} (set by {variables})." if variables else f"{access.current()}."]
    if not access.is_set_up():
        lines.append(f"To make the first staff account and invite a class, open {link(address)}")
    return lines


def link(address: str) -> str:
    return address.rstrip("/") + reverse("setup", args=[_key()])


def check_key(key: str) -> None:
    if access.is_set_up():
        raise Refused("This site is already set up. Sign in instead.", code="forbidden")
    if not constant_time_compare(key, _key()):
        raise Refused("Use the link that the site printed when it started.", code="forbidden")


@transaction.atomic
def claim(
    user: User, *, key: str, private: bool, signup: str, places: int, unwanted: Iterable[User]
) -> Invitation | None:
    """Save the user as the first superuser. Returns an invitation, if sign-up needs one."""
    # This locks the one row, so that of two claims at once the second sees the first.
    access.remember(private=private, signup=signup)
    check_key(key)
    user.is_staff = user.is_superuser = True
    user.save()
    for stranger in unwanted:
        services.disable(stranger)
    if access.current().signup != Access.Signup.INVITE:
        return None
    return Invitation.objects.create(note="The class", places=places)


def _key() -> str:
    return salted_hmac(__name__, "first account", algorithm="sha256").hexdigest()[:32]
