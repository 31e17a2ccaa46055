"""What can happen to an account."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from ladder.accounts import signals, tokens
from ladder.accounts.models import DELETED_PREFIX, Invitation, User
from ladder.core.errors import Refused
from ladder.mail.models import Letter


def check_invitation(key: str) -> None:
    if not Invitation.objects.usable().filter(key=key).exists():
        raise _unusable(key)


def _unusable(key: str) -> Refused:
    invitation = Invitation.objects.filter(key=key).first()
    if invitation is None:
        cause = "There is no such invitation. Check the link for a slip, or ask staff for another."
    elif invitation.places:
        cause = "This invitation has expired. Ask staff for another."
    else:
        cause = "This invitation has no places left. Ask staff for another."
    return Refused(cause, code="forbidden")


@transaction.atomic
def join(user: User, *, invitation: str | None) -> None:
    """Save a new user, who takes a place of the invitation with that key, if one is needed."""
    # One conditional update: two people cannot both take the last place.
    places = Invitation.objects.usable().filter(key=invitation)
    if invitation is not None and not places.update(places=F("places") - 1):
        raise _unusable(invitation)
    user.save()


def owner_named(user: User, name: str | None) -> User:
    """The owner that a user means to act for: their team, unless they name themselves."""
    for owner in (user.default_owner, user):
        if not name or name.lower() == owner.username.lower():
            return owner
    choices = f"{user.team} or {user}" if user.team else user
    raise Refused(f"You can act only for {choices}.", code="forbidden", field="owner")


@transaction.atomic
def disable(user: User) -> None:
    """End the user's sessions, revoke their tokens and stop their bots."""
    check_not_last_superuser(user)
    _set_active(user, False)
    tokens.revoke(user=user)
    signals.user_disabled.send(User, user=user)


@transaction.atomic
def enable(user: User) -> None:
    """Their bots come back on standby."""
    _set_active(user, True)
    signals.user_enabled.send(User, user=user)


@transaction.atomic
def delete(user: User) -> None:
    """Erase the person and their code. A nameless row stays, so that rivals keep their matches."""
    check_not_last_superuser(user)
    if not User.objects.exclude(pk=user.pk).filter(email=user.email).exists():
        Letter.objects.filter(recipient=user.email).delete()
    user.username, user.email = f"{DELETED_PREFIX}{user.pk}", ""
    user.deleted, user.last_login, user.team = True, None, None
    user.is_active = user.is_staff = user.is_superuser = user.is_assistant = False
    user.set_unusable_password()
    user.save()
    tokens.revoke(user=user)
    signals.user_deleted.send(User, user=user)
    LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)
    ).update(object_repr=user.username)


def check_not_last_superuser(user: User) -> None:
    """Call it in the transaction that takes their powers, so that two cannot leave at once."""
    able = User.objects.filter(is_active=True, is_staff=True, is_superuser=True).order_by("pk")
    if list(able.select_for_update(no_key=True).values_list("pk", flat=True)) == [user.pk]:
        raise Refused(
            f"{user.username} is the only superuser, and the site needs one. Make another first.",
            code="conflict",
        )


def _set_active(user: User, active: bool) -> None:
    """No session outlives the change, so an old cookie stays dead when the user is enabled."""
    user.is_active = active
    user.save(update_fields=["is_active"])
    live = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
    theirs = [each.pk for each in live if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
