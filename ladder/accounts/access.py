"""Who may join and read. The database remembers it, and a variable that is set wins."""

from django.conf import settings
from django.http import HttpRequest

from ladder.accounts.models import Access, User

VARIABLES = {"private": "ESCALERA_PRIVATE", "signup": "ESCALERA_SIGNUP"}


def from_variables() -> dict[str, object]:
    """What the operator's variables say, by the name of its field."""
    values = {"private": settings.PRIVATE, "signup": settings.SIGNUP}
    return {field: value for field, value in values.items() if value is not None}


def current() -> Access:
    access = Access.objects.first() or Access()
    for field, value in from_variables().items():
        setattr(access, field, value)
    # Only the operator's own word opens sign-up where it would let strangers in unasked.
    if access.signup == Access.Signup.OPEN and not settings.SIGNUP:
        if settings.ON_A_NETWORK and not is_set_up():
            access.signup = Access.Signup.CLOSED
        elif access.private:
            access.signup = Access.Signup.INVITE
    return access


def is_set_up() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def of(request: HttpRequest) -> Access:
    """As `current`, read once for each request."""
    if "access" not in vars(request):
        vars(request)["access"] = current()
    access: Access = vars(request)["access"]
    return access


def remember(**choices: object) -> None:
    """Store these choices, and over them what the variables say, so that it outlasts them."""
    Access.objects.update_or_create(pk=Access.ONLY_ROW, defaults=choices | from_variables())
