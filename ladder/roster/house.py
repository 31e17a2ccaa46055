"""Putting the house bots on the site."""

from django.contrib.auth.hashers import make_password
from django.db import transaction

from bots.house import PLAYS_AS, house_bots, house_bundle
from engine.registry import load_game, offered_names
from ladder.accounts.models import HOUSE, User
from ladder.roster import versions
from ladder.roster.models import Bot, Version

# They skip the check, which would have timed them. Their first matches correct these guesses.
ROUGH_SECONDS = {"random": 0.01, "greedy": 0.02, "expert": 0.1, "master": 0.2, "search": 2.0}
OTHERS_SECONDS = 0.5

DROPPED = "Its game no longer has this bot."


def install() -> None:
    """Safe to repeat: a house bot gets a new version only when its play may have changed."""
    for game in offered_names():
        for name in house_bots(game):
            version = house_version(game, name)
            if Version.objects.active().filter(bot=version.bot).exclude(pk=version.pk).exists():
                with transaction.atomic():  # this release has gone back to earlier code
                    versions.lock_owner(version.bot.owner)
                    versions.make_active(version)
        ours = Version.objects.active().filter(bot__owner__username=HOUSE, bot__game=game)
        dropped = ours.exclude(bot__name__in=house_bots(game))
        dropped.update(status=Version.Status.STANDBY, message=DROPPED)


def bring_back(bot: Bot) -> None:
    """Activate the code that its game has now, if any. The caller has taken `lock_owner`."""
    if is_declared(bot):
        versions.make_active(house_version(bot.game, bot.name))
    else:
        # With a message it counts as benched, and so returns by itself once it is declared again.
        bot.versions.filter(pk=bot.versions.latest("number").pk).update(message=DROPPED)


def is_declared(bot: Bot) -> bool:
    """Whether a game of this site still counts it among its house bots."""
    return bot.game in offered_names() and bot.name in house_bots(bot.game)


@transaction.atomic
def house_version(game: str, name: str, rules: int | None = None) -> Version:
    bundle = house_bundle(game, name, rules)
    alike = {bundle.sha256, PLAYS_AS.get(bundle.sha256, bundle.sha256)}
    known = Version.objects.select_related("bot__owner").filter(
        bot__owner__username=HOUSE, bot__game=game, bot__name=name, sha256__in=alike
    )
    if version := known.first():
        return version
    house, _ = User.objects.get_or_create(
        username=HOUSE, defaults={"password": make_password(None)}
    )
    versions.lock_owner(house)
    if version := known.first():
        return version
    bot, _ = Bot.objects.get_or_create(owner=house, game=game, name=name)
    version = versions.add(bot, bundle.sha256, bundle.pack())
    version.status, version.published = Version.Status.STANDBY, True
    version.entry = bundle.entry
    version.seconds = ROUGH_SECONDS.get(name, OTHERS_SECONDS)
    version.save()
    if not bot.disabled and rules in (None, load_game(game).rules):
        versions.make_active(version)
    return version
