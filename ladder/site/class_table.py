"""How each member is getting on in one game, for staff."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count
from django.db.models.functions import Lower

from engine.registry import offered_names
from ladder.accounts import may
from ladder.accounts.models import A_PERSON, HOUSE, User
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
        if self.latest.status == Version.Status.CHECKING:
            return "being checked"
        return "keeps forfeiting" if self.latest.playable else "rejected"


def members(game: str) -> list[Member]:
    """Everyone, by name, with their team's bots too.

    A working bot has a playable version that was not sent to standby for its forfeits.
    """
    found = [Member(user) for user in User.objects.filter(A_PERSON).order_by(Lower("username"))]
    acting_for = defaultdict(list)
    for member in found:
        for owner_id in may.owners_for(member.user):
            acting_for[owner_id].append(member)
    versions = Version.objects.filter(bot__game=game).select_related("bot__owner", "rating")
    working = set(versions.playable().filter(message="").values_list("pk", flat=True))
    for version in versions.defer("message").order_by("pk").iterator():
        works = version.pk in working
        for member in acting_for[version.bot.owner_id]:
            member.latest = version
            if works and (not member.best or _merit(version) >= _merit(member.best)):
                member.best = version
    return found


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
