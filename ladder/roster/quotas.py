"""Each user's quotas, counted in the database. Staff have none."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from ladder.accounts import may
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.core.times import in_words
from ladder.roster.models import Bot, Version

DAY = timedelta(days=1)


def check_uploads(owner: User, uploads: QuerySet[Any]) -> None:
    """`uploads` has a row, with the time it was `created`, for each that counts."""
    limit = settings.QUOTA_UPLOADS_A_DAY
    today = uploads.filter(created__gt=timezone.now() - DAY)
    if not may.exceed_quotas(owner) and (
        blocking := today.order_by("-created")[limit - 1 :].first()
    ):
        free = blocking.created + DAY
        raise Refused(
            f"The limit is {limit} uploads a day. You can upload again on {in_words(free)}.",
            code="quota",
            retry_after=int((free - timezone.now()).total_seconds()) + 1,
        )


def check_active_bots(bot: Bot) -> None:
    """A bot that will become active once its check passes has its place already."""
    limit = settings.QUOTA_ACTIVE_BOTS
    placed = set(
        Version.objects.filter(
            Q(status=Version.Status.ACTIVE)
            | Q(status=Version.Status.CHECKING, activate_on_pass=True),
            bot__owner=bot.owner,
            bot__game=bot.game,
        ).values_list("bot_id", flat=True)
    )
    if not may.exceed_quotas(bot.owner) and bot.pk not in placed and len(placed) >= limit:
        raise Refused(
            f"The limit is {limit} active bots in a game. Withdraw one, or upload to standby.",
            code="quota",
        )
