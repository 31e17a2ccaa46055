"""Taking an upload."""

from django.conf import settings
from django.db import transaction

from bots.uploads import BadUpload, read_upload
from engine import GAMES
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.matches.models import Heartbeat
from ladder.roster import quotas, versions
from ladder.roster.models import Bot, Version
from ladder.roster.services import activate, check_enabled, clean_name
from ladder.submissions import checks


def upload(
    *, owner: User, game: str, name: str, filename: str, data: bytes, standby: bool = False
) -> tuple[Version, bool]:
    """Add a version and queue its check. Returns it, and whether it is new.

    Code that the bot already has gives that version, which becomes the active one if it can.
    """
    if game not in GAMES:
        raise Refused(f"There is no such game. Choose {' or '.join(GAMES)}.", field="game")
    name = clean_name(name)
    if problem := Heartbeat.objects.sandbox_problem():
        raise Refused(f"This site cannot run bots safely yet. {problem}", code="unavailable")
    try:
        bundle = read_upload(filename, data, settings.UPLOAD_LIMITS)
    except BadUpload as error:
        raise Refused(str(error), field="file") from error
    archive = bundle.pack()

    with transaction.atomic():
        versions.lock_owner(owner)
        if not User.objects.filter(pk=owner.pk, is_active=True).exists():
            raise Refused("This account has just been closed.", code="forbidden")
        bot, _ = Bot.objects.get_or_create(owner=owner, game=game, name=name)
        check_enabled(bot)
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
