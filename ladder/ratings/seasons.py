"""Closing a season."""

from django.db import transaction

from ladder.accounts.models import HOUSE
from ladder.core import validation
from ladder.core.errors import Refused
from ladder.ratings.leaderboard import leaderboard
from ladder.ratings.models import SEASON_NAME_LENGTH, Season, Standing
from ladder.roster import versions
from ladder.roster.models import Bot


@transaction.atomic
def close_season(*, game: str, name: str, standby: bool = False) -> Season:
    """Keep a copy of the leaderboard. With `standby`, only the house's bots stay active."""
    validation.check_offered(game)
    season, created = Season.objects.get_or_create(game=game, name=clean_name(name))
    if not created:
        raise Refused("This game already has a season of that name.", code="conflict", field="name")
    Standing.objects.bulk_create(
        Standing(
            season=season,
            version_id=row.version_id,
            rank=row.rank,
            provisional=row.provisional,
            **row.copied(),
        )
        for row in leaderboard(game)
    )
    if standby:
        bots = Bot.objects.filter(game=game).exclude(owner__username=HOUSE)
        for bot in bots.select_related("owner").order_by("owner_id"):
            versions.lock_owner(bot.owner)
            versions.retire(bot)
    return season


def clean_name(name: str) -> str:
    return validation.clean_name(name, of="season", longest=SEASON_NAME_LENGTH)
