"""What the list forgets when an account is deleted."""

from allauth.socialaccount.models import SocialAccount
from django.dispatch import receiver

from ladder.accounts.models import User
from ladder.accounts.signals import user_deleted
from ladder.mail.models import Letter


@receiver(user_deleted)
def erase_member(user: User, **_: object) -> None:
    """In every term. Their team keeps its code and its marks."""
    Letter.objects.filter(recipient__in=user.memberships.values("email")).delete()
    user.memberships.all().delete()
    SocialAccount.objects.filter(user=user).delete()
