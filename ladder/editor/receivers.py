from django.dispatch import receiver

from ladder.accounts.models import User
from ladder.accounts.signals import user_deleted
from ladder.editor.models import Draft, Trial


@receiver(user_deleted)
def erase_drafts_and_trials(user: User, **_: object) -> None:
    """Their team's drafts stay with the team."""
    Draft.objects.filter(owner=user).delete()
    Trial.objects.filter(user=user).delete()
