"""Closing a season."""

from django.db import transaction

from ladder.accounts.models import HOUSE, User
from ladder.core import validation
from ladder.core.errors import Refused
from ladder.ratings.leaderboard import leaderboard
from ladder.ratings.models import SEASON_NAME_LENGTH, Ladder, Season, Standing
from ladder.roster import versions
from ladder.roster.models import Bot


@transaction.atomic
def close_season(*, game: str, name: str, standby: bool = False) -> Season:
    """Keep a copy of the leaderboard. With `standby`, only the house's bots stay active."""
    validation.check_offered(game)
    season, created = Season.objects.get_or_create(
        game=game, name=clean_name(name), defaults={"rules": Ladder.objects.of(game).rules}
    )
    if not created:
        raise Refused("This game already has a season of that name.", code="conflict", field="name")
    bots = Bot.objects.filter(game=game).exclude(owner__username=HOUSE)
    # Or an account that is being deleted could leave its name in the copy.
    for owner in User.objects.filter(pk__in=bots.values("owner")).order_by("pk"):
        versions.lock_owner(owner)
    Standing.objects.bulk_create(
        Standing(
            season=season,
            version_id=row.version_id,
            name=row.name,
            owner=row.owner,
            rank=row.rank,
            provisional=row.provisional,
            **row.copied(),
        )
        for row in leaderboard(game)
    )
    if standby:
        for bot in bots:
            versions.retire(bot)
    return season


def clean_name(name: str) -> str:
    return validation.clean_name(name, of="season", longest=SEASON_NAME_LENGTH)
