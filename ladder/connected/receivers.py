"""What follows for connected bots when their owner is disabled, or leaves."""

from django.dispatch import receiver

from ladder.accounts.models import User
from ladder.accounts.signals import user_deleted, user_disabled
from ladder.roster.models import ConnectedBot
from ladder.tables.models import Table
from ladder.tables.playing import close


@receiver([user_disabled, user_deleted])
def take_offline(user: User, **_: object) -> None:
    """The site has no code of theirs to erase, and finished matches stay for the rivals."""
    own = ConnectedBot.objects.filter(owner=user)
    own.update(connection=None, seen=None)
    because = "The table closed, as its bot has left the site."
    close(Table.objects.filter(seats__connected__in=own), because=because)
