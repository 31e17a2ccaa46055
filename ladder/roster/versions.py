"""The moves of a version between states. Callers hold its owner's lock (quotas.hold)."""

from django.db.models import Max

from ladder.roster.models import Bot, Code, Version


def keep_code(sha256: str, archive: bytes) -> None:
    Code.objects.bulk_create([Code(sha256=sha256, archive=archive)], ignore_conflicts=True)


def add(bot: Bot, sha256: str, archive: bytes) -> Version:
    keep_code(sha256, archive)
    last = bot.versions.aggregate(last=Max("number", default=0))["last"]
    return bot.versions.create(number=last + 1, sha256=sha256)


def make_active(version: Version) -> None:
    siblings = Version.objects.filter(bot=version.bot_id)
    siblings.active().update(status=Version.Status.STANDBY)
    # An older upload whose check ends later must not take this one's place.
    siblings.filter(number__lte=version.number).update(activate_on_pass=False)
    version.status, version.message = Version.Status.ACTIVE, ""
    version.save(update_fields=["status", "message"])


def retire(bot: Bot) -> None:
    """Leave the bot with no active version, now or when a check ends."""
    versions = Version.objects.filter(bot=bot)
    versions.active().update(status=Version.Status.STANDBY)
    versions.update(activate_on_pass=False)
