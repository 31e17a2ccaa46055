"""The bots that a visitor may play."""

from django.db.models import Q

from engine import Game
from ladder.accounts.models import HOUSE
from ladder.roster.models import Version, VersionQuerySet
from ladder.tables.visitors import Visitor

# Each strength is the first of its house bots that the game has.
STRENGTHS = {
    "Easy": ["random"],
    "Medium": ["greedy", "search"],
    "Hard": ["expert"],
    "Master": ["master"],
}


def open_to(visitor: Visitor, game: str) -> VersionQuerySet:
    playable = Version.objects.playable().filter(bot__game=game).select_related("bot__owner")
    if visitor.user:
        return playable.filter(Q(status=Version.Status.ACTIVE) | Q(bot__owner=visitor.user))
    return playable.active().filter(bot__owner__username=HOUSE)


def who_may_be_played(visitor: Visitor, game: Game) -> str:
    if visitor.user:
        return (
            f"You can play an active bot of {game.title}, or any of your own that passed its check."
        )
    return f"A guest can play the house bots of {game.title}. Sign in to play the others."


def strengths(game: str) -> dict[str, Version]:
    house = {version.bot.name: version for version in open_to(Visitor(), game)}
    found = {label: [house[n] for n in names if n in house] for label, names in STRENGTHS.items()}
    return {label: versions[0] for label, versions in found.items() if versions}
