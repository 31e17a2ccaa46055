"""What an owner, or staff, can do with bots and versions."""

import unicodedata

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from bots.uploads import BadUpload, read_upload
from engine import GAMES
from ladder.accounts.models import User
from ladder.errors import Refused
from ladder.matches import queue
from ladder.matches.models import Kind, Output, Pair
from ladder.roster import checks, quotas, versions
from ladder.roster.models import NAME_LENGTH, Bot, Code, Version
from ladder.work.models import Heartbeat


def upload(
    *, owner: User, game: str, name: str, filename: str, data: bytes, standby: bool = False
) -> tuple[Version, bool]:
    """Add a version and queue its check. Returns it, and whether it is new.

    Code that the bot already has gives that version, which becomes the active one if it can.
    """
    if game not in GAMES:
        raise Refused(f"There is no such game. Choose {' or '.join(GAMES)}.", field="game")
    name = _clean_name(name)
    if problem := Heartbeat.objects.sandbox_problem():
        raise Refused(f"This site cannot run bots safely yet. {problem}", code="unavailable")
    try:
        bundle = read_upload(filename, data, settings.UPLOAD_LIMITS)
    except BadUpload as error:
        raise Refused(str(error), field="file") from error
    archive = bundle.pack()

    with transaction.atomic():
        quotas.hold(owner)
        if not User.objects.filter(pk=owner.pk, is_active=True).exists():
            raise Refused("This account has just been closed.", code="forbidden")
        bot, _ = Bot.objects.get_or_create(owner=owner, game=game, name=name)
        _check_enabled(bot)
        if known := bot.versions.filter(sha256=bundle.sha256).first():
            versions.keep_code(bundle.sha256, archive)  # in case it went with a deleted account
            _upload_again(known, standby=standby)
            return known, False
        quotas.check_uploads(owner)
        if not standby:
            quotas.check_active_bots(bot)
        version = versions.add(bot, bundle.sha256, archive)
        checks.begin(version, activate_on_pass=not standby)
        return version, True


@transaction.atomic
def activate(*, user: User, version: Version) -> None:
    """Make this the bot's one active version."""
    bot = _take(user, version.bot)
    version.refresh_from_db()
    _check_enabled(bot)
    if not version.playable:
        raise Refused(f"{version} is {version.status}, so it cannot be active.", code="conflict")
    quotas.check_active_bots(bot)
    versions.retire(bot)
    versions.make_active(version)


@transaction.atomic
def withdraw(*, user: User, bot: Bot) -> None:
    """Take a bot off the ladder. Its versions and their ratings stay."""
    versions.retire(_take(user, bot))


@transaction.atomic
def publish(*, user: User, version: Version, published: bool = True) -> None:
    """Let anyone read this version's code, or stop that."""
    _take(user, version.bot)
    version.published = published
    version.save(update_fields=["published"])


@transaction.atomic
def disable(bot: Bot) -> None:
    """For staff: stop a bot from playing anywhere. A tournament forfeits its series by itself."""
    quotas.hold(bot.owner)
    bot.disabled = True
    bot.save(update_fields=["disabled"])
    versions.retire(bot)
    its_pairs = Pair.objects.open().filter(Q(first__bot=bot) | Q(second__bot=bot))
    queue.cancel(its_pairs.filter(kind__in=[Kind.LADDER, Kind.CHALLENGE]))


@transaction.atomic
def enable(bot: Bot) -> None:
    """Owners then choose a version themselves. The house cannot, so its newest is activated."""
    quotas.hold(bot.owner)
    bot.disabled = False
    bot.save(update_fields=["disabled"])
    if bot.owner.is_house:
        versions.make_active(bot.versions.latest("number"))


@transaction.atomic
def erase_bots(owner: User) -> None:
    """For a deleted account: its code and output go, while its matches stay for its rivals."""
    for bot in owner.bots.all():
        disable(bot)
    own = Version.objects.filter(bot__owner=owner)
    queue.cancel(Pair.objects.open().filter(Q(first__in=own) | Q(second__in=own)))
    own.update(message="", published=False)
    Output.objects.filter(version__in=own).delete()
    others = Version.objects.exclude(bot__owner=owner).filter(bot__owner__deleted=False)
    Code.objects.filter(pk__in=own.values("sha256")).exclude(
        pk__in=others.values("sha256")
    ).delete()


def _upload_again(version: Version, *, standby: bool) -> None:
    wanted = not standby
    if version.status == Version.Status.STANDBY and wanted:
        activate(user=version.bot.owner, version=version)
    elif version.status == Version.Status.CHECKING and wanted:
        quotas.check_active_bots(version.bot)
        version.activate_on_pass = True
        version.save(update_fields=["activate_on_pass"])
    elif version.status == Version.Status.REJECTED and checks.was_never_made(version):
        if wanted:
            quotas.check_active_bots(version.bot)
        checks.begin(version, activate_on_pass=wanted)


def _take(user: User, bot: Bot) -> Bot:
    if bot.owner_id != user.pk:
        raise Refused(f"Only its owner can change {bot}.", code="forbidden")
    quotas.hold(user)
    return bot


def _check_enabled(bot: Bot) -> None:
    if bot.disabled:
        raise Refused(f"Staff have disabled {bot}. Ask them to enable it.", code="forbidden")


def _clean_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 1 <= len(name) <= NAME_LENGTH:
        raise Refused(f"A bot's name has from 1 to {NAME_LENGTH} characters.", field="name")
    if not name.isprintable():
        raise Refused("A bot's name cannot hold control or invisible characters.", field="name")
    return name
