"""What follows for bots and their matches when a user or a bot is disabled, or a user leaves."""

from django.dispatch import receiver

from ladder.accounts.models import User
from ladder.accounts.signals import user_deleted, user_disabled, user_enabled
from ladder.matches import queue
from ladder.matches.models import Kind, Output, Pair
from ladder.roster import names
from ladder.roster import services as roster
from ladder.roster.models import Bot, Code, Version
from ladder.roster.signals import bot_disabled


@receiver(bot_disabled)
def cancel_pairs(bot: Bot, **_: object) -> None:
    """A tournament forfeits the bot's series by itself."""
    its_pairs = Pair.objects.open().with_any_of(Version.objects.filter(bot=bot))
    queue.cancel(its_pairs.filter(kind__in=[Kind.LADDER, Kind.CHALLENGE]))


@receiver(user_disabled)
def disable_bots(user: User, **_: object) -> None:
    for bot in user.bots.filter(disabled=False):
        roster.disable(bot, returns_with_owner=True)


@receiver(user_enabled)
def enable_bots(user: User, **_: object) -> None:
    for bot in user.bots.filter(returns_with_owner=True):
        roster.enable(bot)


@receiver(user_deleted)
def erase_bots(user: User, **_: object) -> None:
    """The code and the output go, while the matches stay for the rivals."""
    disable_bots(user)
    names.erase(user)
    own = Version.objects.filter(bot__owner=user)
    queue.cancel(Pair.objects.open().with_any_of(own))
    own.update(message="", entry="", notices=[], published=False)
    Output.objects.filter(version__in=own).delete()
    others = Version.with_unlisted.exclude(bot__owner=user).filter(bot__owner__deleted=False)
    Code.objects.filter(pk__in=own.values("sha256")).exclude(
        pk__in=others.values("sha256")
    ).delete()
