"""What an owner, or staff, can do with bots and versions."""

from django.db import transaction

from engine.registry import offered_names
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.core.validation import clean_name
from ladder.roster import house, names, quotas, versions
from ladder.roster.models import NAME_LENGTH, Bot, Version
from ladder.roster.signals import bot_disabled


@transaction.atomic
def activate(*, user: User, version: Version) -> None:
    """Make this the bot's one active version."""
    bot = _lock_as_owner(user, version.bot)
    version.refresh_from_db()
    check_enabled(bot)
    if bot.game not in offered_names():
        raise Refused(f"This site no longer offers the game of {bot}.", code="conflict")
    if not version.playable:
        raise Refused(f"{version} is {version.status}, so it cannot be active.", code="conflict")
    quotas.check_active_bots(bot)
    versions.retire(bot)
    versions.make_active(version)


@transaction.atomic
def withdraw(*, user: User, bot: Bot, shown: int | None = None) -> None:
    """Take a bot off the ladder. Its versions and their ratings stay.

    `shown` is the id of the version that the user believes to be active.
    """
    active = _lock_as_owner(user, bot).versions.active().first()
    if shown and active and active.pk != shown:
        raise Refused(
            f"{active} has gone on the ladder meanwhile, so nothing was withdrawn.",
            code="conflict",
        )
    versions.retire(bot)


@transaction.atomic
def publish(*, user: User, version: Version, published: bool = True) -> None:
    """Let anyone read this version's code, or stop that."""
    _lock_as_owner(user, version.bot)
    version.published = published
    version.save(update_fields=["published"])


@transaction.atomic
def rename(*, user: User, bot: Bot, name: str, in_the_past: bool = False) -> None:
    """Its versions, ratings and matches follow it.

    Closed seasons and ended tournaments do not, unless staff rename it `in_the_past` too.
    """
    check_may_rename(user, bot)
    versions.lock_owner(bot.owner)
    bot.refresh_from_db(fields=["disabled"])
    if not may.administer(user):
        check_enabled(bot)
        if in_the_past:
            raise Refused("Only staff can change a name in past results.", code="forbidden")
    if bot.owner.is_house and name != bot.name:
        raise Refused("A house bot has the name that its game gives it.", field="name")
    name = clean_name(name, of="bot", longest=NAME_LENGTH)
    if other := bot.owner.bots.filter(game=bot.game).exclude(pk=bot.pk).named(name):
        has = "You already have" if may.act_for(user, bot.owner_id) else f"{bot.owner} already has"
        raise Refused(
            f"{has} a bot called {other.name} in this game. Choose another name.",
            code="conflict",
            field="name",
        )
    bot.name = name
    bot.save(update_fields=["name"])
    if in_the_past:
        names.correct(bot)


@transaction.atomic
def disable(bot: Bot, *, returns_with_owner: bool = False) -> None:
    """For staff: stop a bot from playing anywhere."""
    versions.lock_owner(bot.owner)
    bot.disabled, bot.returns_with_owner = True, returns_with_owner
    bot.save(update_fields=["disabled", "returns_with_owner"])
    versions.retire(bot)
    bot_disabled.send(Bot, bot=bot)


@transaction.atomic
def enable(bot: Bot) -> None:
    """Owners then choose a version themselves. The house cannot, so its bot is brought back."""
    versions.lock_owner(bot.owner)
    bot.disabled = bot.returns_with_owner = False
    bot.save(update_fields=["disabled", "returns_with_owner"])
    if bot.owner.is_house:
        house.bring_back(bot)


def _lock_as_owner(user: User, bot: Bot) -> Bot:
    if not may.act_for(user, bot.owner_id):
        raise Refused(f"Only its owner can change {bot}.", code="forbidden")
    versions.lock_owner(bot.owner)
    bot.refresh_from_db(fields=["disabled"])
    return bot


def check_may_rename(user: User, bot: Bot) -> None:
    if not may.rename_bot(user, bot.owner_id):
        raise Refused(f"Only its owner, or staff, can rename {bot}.", code="forbidden")


def check_enabled(bot: Bot) -> None:
    if bot.disabled:
        raise Refused(f"Staff have disabled {bot}. Ask them to enable it.", code="forbidden")
