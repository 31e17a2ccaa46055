"""The link with which a member claims the account that the import made for them."""

from django.conf import settings
from django.core.mail import send_mass_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from ladder.accounts.models import User
from ladder.classes.models import Member, is_made_up
from ladder.core.errors import Refused

SPENT = (
    "This link has been used, has been replaced, or has a slip in it."
    " Check it, sign in, or ask staff for a new one."
)


def member_with(key: str) -> Member:
    member = Member.objects.current().listed().filter(key=key).first()
    if not (member and member.link):
        raise Refused(SPENT, code="gone")
    return member


@transaction.atomic
def claim(member: Member, user: User) -> None:
    """Save the password and the username that the member chose, and spend their link."""
    chosen = {"username": user.username, "chose_username": True}
    changes = chosen if is_made_up(member.username) else {}
    # One conditional update: two people cannot both use the link.
    if not Member.objects.filter(pk=member.pk, key=member.key).update(key="", **changes):
        raise Refused(SPENT, code="gone")
    user.email = member.email
    user.save(update_fields=["username", "password", "email"])


def unmailed() -> list[Member]:
    waiting = Member.objects.current().filter(mailed=None).exclude(email="").exclude(key="")
    return [member for member in waiting.listed() if member.link]


@transaction.atomic
def mail_links() -> int:
    """To each member who has not been sent theirs. Returns how many."""
    if not settings.MAIL_URL:
        raise Refused("This site sends no mail. Download the links instead.", code="conflict")
    letters = []
    for member in unmailed():
        # One conditional update: a form that comes twice sends one letter.
        if Member.objects.filter(pk=member.pk, mailed=None).update(mailed=timezone.now()):
            context = {"member": member, "site": settings.SITE_URL}
            body = render_to_string("classes/link.txt", context)
            letters.append(("Your account on the class's bot ladder", body, None, [member.email]))
    return send_mass_mail(letters)
