"""Changes to a version's row. Callers that change its status take `lock_owner` first.

Nothing here checks a right or a quota: what a person asks for goes through `services.py`.
"""

from django.db.models import Max

from ladder.accounts.models import User
from ladder.roster.models import Bot, Code, Version

# One pair in this many corrects a version's speed, unless that is right to within this share.
PAIRS_PER_SAMPLE = 16
NEAR_ENOUGH = 0.15


def lock_owner(user: User) -> None:
    """Make this user's other changes wait for this transaction, so two cannot take one place."""
    User.objects.select_for_update(no_key=True).filter(pk=user.pk).values("pk").get()


def keep_code(sha256: str, archive: bytes) -> None:
    Code.objects.bulk_create([Code(sha256=sha256, archive=archive)], ignore_conflicts=True)


def add(bot: Bot, sha256: str, archive: bytes, **fields: object) -> Version:
    keep_code(sha256, archive)
    last = Version.with_unlisted.filter(bot=bot).aggregate(last=Max("number", default=0))["last"]
    return bot.versions.create(number=last + 1, sha256=sha256, unlisted=bot.unlisted, **fields)


def make_active(version: Version) -> None:
    siblings = Version.objects.filter(bot=version.bot_id)
    siblings.active().update(status=Version.Status.STANDBY)
    # An older upload whose check ends later must not take this one's place.
    siblings.filter(number__lte=version.number).update(activate_on_pass=False)
    version.status, version.message = Version.Status.ACTIVE, ""
    version.save(update_fields=["status", "message"])


def overrule_later_uploads(version: Version) -> None:
    """Its code has been sent again, so no check that ends afterwards may take its place."""
    others = Version.objects.filter(bot=version.bot_id).exclude(pk=version.pk)
    if version.status != Version.Status.ACTIVE:  # an older one may play until this one passes
        others = others.filter(number__gt=version.number)
    others.update(activate_on_pass=False)


def retire(bot: Bot) -> None:
    """Leave the bot with no active version, now or when a check ends."""
    versions = Version.objects.filter(bot=bot)
    versions.active().update(status=Version.Status.STANDBY)
    versions.update(activate_on_pass=False)


def record_speed(version: Version, seconds: float, *, pair_id: int) -> None:
    """Move `seconds` halfway to what a pair took, without a write for each pair.

    A time that is far off counts at once. Of the rest, a sample counts, so that an odd time, such
    as that of a sandbox's cold start, wears off.
    """
    known = version.seconds
    if known is not None:
        is_sampled = pair_id % PAIRS_PER_SAMPLE == 0
        tolerance = NEAR_ENOUGH * known if is_sampled else 0.02 + min(seconds, known)
        if abs(seconds - known) <= tolerance:
            return
    Version.objects.filter(pk=version.pk).update(seconds=(seconds + (known or seconds)) / 2)
