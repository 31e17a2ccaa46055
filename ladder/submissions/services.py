"""Taking an upload."""

from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.core.validation import check_offered, clean_name
from ladder.matches.models import Heartbeat
from ladder.roster import quotas, versions
from ladder.roster.models import NAME_LENGTH, Bot, Version
from ladder.roster.services import activate, check_enabled
from ladder.submissions import checks, reading
from ladder.submissions.signals import uploaded


class Receipt(NamedTuple):
    version: Version
    new: bool
    news: str = ""
    """What came of code that the bot already had."""


def upload(
    *,
    owner: User,
    game: str,
    name: str,
    filename: str,
    data: bytes,
    standby: bool = False,
    arrived: datetime | None = None,
) -> Receipt:
    """Add a version and queue its check.

    Code that the bot already has gives that version, which becomes the active one if it can.
    Deadlines go by when it `arrived`, which is now by default.
    """
    arrived = arrived or timezone.now()
    check_offered(game)
    name = clean_name(name, of="bot", longest=NAME_LENGTH)
    check_sandbox()
    packed = reading.read(filename, data)

    with transaction.atomic():
        bot = _bot_for(owner, game, name)
        if known := bot.versions.filter(sha256=packed.sha256).first():
            versions.keep_code(packed.sha256, packed.archive)  # it may have gone with an account
            known.entry, known.notices = packed.shown_entry, packed.notices
            known.save(update_fields=["entry", "notices"])
            outcome = _upload_again(known, standby=standby)
            uploaded.send(Version, version=known, arrived=arrived)
            return Receipt(known, False, f"That is the same code as {known}, {outcome}.")
        quotas.check_uploads(owner, Version.objects.filter(bot__owner=owner))
        version = versions.add(
            bot, packed.sha256, packed.archive, entry=packed.shown_entry, notices=packed.notices
        )
        _begin_check(version, standby=standby)
        uploaded.send(Version, version=version, arrived=arrived)
        return Receipt(version, True)


def check_sandbox() -> None:
    if problem := Heartbeat.objects.sandbox_problem():
        raise Refused(f"This site cannot run bots safely yet. {problem}", code="unavailable")


def _bot_for(owner: User, game: str, name: str) -> Bot:
    versions.lock_owner(owner)
    if not User.objects.filter(pk=owner.pk, is_active=True).exists():
        raise Refused("This account has just been closed.", code="forbidden")
    bot = owner.bots.filter(game=game).named(name) or owner.bots.create(game=game, name=name)
    check_enabled(bot)
    return bot


def _begin_check(version: Version, *, standby: bool) -> None:
    if not standby:
        quotas.check_active_bots(version.bot)
    checks.begin(version, activate_on_pass=not standby)


def _upload_again(version: Version, *, standby: bool) -> str:
    """Returns what happened, as the end of a sentence."""
    owner = version.bot.owner
    if not standby:
        versions.overrule_later_uploads(version)
    if version.status == Version.Status.REJECTED:
        quotas.check_uploads(owner, checks.asked_for_by(owner))
        _begin_check(version, standby=standby)
        return "which was rejected before and is being checked again"
    if version.status == Version.Status.CHECKING:
        if not standby:
            quotas.check_active_bots(version.bot)
        version.activate_on_pass = not standby
        version.save(update_fields=["activate_on_pass"])
        then = "stay on standby" if standby else "go on the ladder"
        return f"which is still being checked. If it passes, it will {then}"
    if version.status == Version.Status.ACTIVE:
        return "which is on the ladder already, and stays there"
    if standby:
        return "which stays on standby. Nothing has changed"
    replaced = version.bot.versions.active().first()
    activate(user=owner, version=version)
    return "which is now on the ladder" + (f" in place of v{replaced.number}" if replaced else "")
