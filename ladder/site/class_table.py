"""How each member is getting on in one game, for staff."""

import math
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count
from django.db.models.functions import Lower

from engine.registry import offered_names
from ladder.accounts.models import HOUSE, User
from ladder.ratings.models import Rating
from ladder.roster.models import Bot, Version


@dataclass
class Member:
    user: User
    best: Version | None = None
    latest: Version | None = None

    @property
    def rating(self) -> Rating | None:
        return _rating(self.best) if self.best else None

    @property
    def last_upload(self) -> datetime | None:
        return self.latest.created if self.latest else None

    @property
    def state(self) -> str:
        if not self.user.is_active:
            return "account disabled"
        if self.best:
            return "on the ladder" if self.best.status == Version.Status.ACTIVE else "on standby"
        if self.latest is None:
            return "no upload"
        if self.latest.bot.disabled:
            return "bot disabled"
        return "being checked" if self.latest.status == Version.Status.CHECKING else "rejected"


def members(game: str) -> list[Member]:
    """Everyone, by name. A working bot is one with a version that can play."""
    people = User.objects.filter(deleted=False).exclude(username=HOUSE).order_by(Lower("username"))
    found = {user.pk: Member(user) for user in people}
    versions = Version.objects.filter(bot__game=game).select_related("bot", "rating")
    for version in versions.defer("message").order_by("pk").iterator():
        if member := found.get(version.bot.owner_id):
            version.bot.owner = member.user
            member.latest = version
            if version.playable and (not member.best or _merit(version) >= _merit(member.best)):
                member.best = version
    return list(found.values())


def busiest_game() -> str | None:
    """The game in which the most members have a bot."""
    bots = Bot.objects.exclude(owner__username=HOUSE).values_list("game")
    owners = dict(bots.annotate(Count("owner", distinct=True)))
    return max(offered_names(), key=lambda game: owners.get(game, 0), default=None)


def _rating(version: Version) -> Rating | None:
    rating: Rating | None = getattr(version, "rating", None)
    return rating if rating and rating.matches else None


def _merit(version: Version) -> tuple[bool, float]:
    """What is on the ladder counts before what is on standby."""
    rating = _rating(version)
    return version.status == Version.Status.ACTIVE, rating.merit if rating else -math.inf
