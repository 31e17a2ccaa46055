"""What pages and the API show of the ratings, each in one query."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from engine import Game
from ladder.ratings.maths.elo import PIN_ELO, PRIOR_ELO, RANKED_MATCHES, Z95
from ladder.ratings.models import Discount, Tally, rated_rules
from ladder.roster.models import Version

# A version that became active since the last fit.
_UNRATED = (PIN_ELO, PIN_ELO - Z95 * PRIOR_ELO, PIN_ELO + Z95 * PRIOR_ELO, 0, True)


@dataclass(slots=True)
class Row:
    version_id: int
    version_number: int
    bot_id: int
    name: str
    owner: str
    elo: float
    elo_low: float
    elo_high: float
    matches: int
    provisional: bool
    rank: int | None = None


def leaderboard(game: str, search: str = "") -> list[Row]:
    """A row for each active version: the ranked ones by Elo, then the provisional ones.

    A search keeps the rows whose name or owner holds it, with their ranks on the whole board.
    It is done here because SQLite and PostgreSQL disagree on letter case outside ASCII.
    """
    found = (
        Version.objects.active()
        .filter(bot__game=game)
        .values_list(
            *("id", "number", "bot_id", "bot__name", "bot__owner__username"),
            *("rating__elo", "rating__elo_low", "rating__elo_high"),
            *("rating__matches", "rating__provisional"),
        )
    )
    rows = [Row(*(each[:5] + _UNRATED if each[5] is None else each)) for each in found]
    rows.sort(key=lambda row: (row.provisional, -row.elo, row.version_id))
    for place, row in enumerate(rows, start=1):
        row.rank = None if row.provisional else place
    if not (wanted := search.strip().casefold()):
        return rows
    return [row for row in rows if wanted in row.name.casefold() or wanted in row.owner.casefold()]


def rank_of(version: Version) -> int | None:
    """Its rank on the leaderboard, without reading every row. None if it has none."""
    rating = getattr(version, "rating", None)
    if version.status != Version.Status.ACTIVE or not rating or rating.provisional:
        return None
    ranked = Version.objects.active().filter(bot__game=version.bot.game, rating__provisional=False)
    ahead = Q(rating__elo__gt=rating.elo) | Q(rating__elo=rating.elo, pk__lt=version.pk)
    # A fit may have raised its own rating since that was read.
    return 1 + ranked.filter(ahead).exclude(pk=version.pk).count()


def strongest(game: str, count: int) -> list[Row]:
    """The top of the table by Elo alone, provisional or not. A lucky start is not enough."""
    rows = leaderboard(game)
    return sorted(rows, key=lambda row: (row.matches < RANKED_MATCHES, -row.elo))[:count]


@dataclass(frozen=True, slots=True)
class Rival:
    """Another version, and the results of ours against it."""

    version_id: int
    version_number: int
    bot_id: int
    name: str
    owner: str
    elo: float | None
    wins: int
    draws: int
    losses: int

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """Our share of the points, from 0 to 1."""
        return (self.wins + self.draws / 2) / self.matches


def rivals(version_id: int, *, most: int | None = None) -> list[Rival]:
    """The versions that this one has met in rated matches, the most played first."""
    tallies = Tally.objects.filter(rules=rated_rules("game"))

    def seated(own: str, rival: str, *results: str) -> "QuerySet[Tally, Any]":
        about = ("number", "bot_id", "bot__name", "bot__owner__username", "rating__elo")
        played = F("wins") + F("draws") + F("losses")
        met = tallies.filter(**{own: version_id}).annotate(played=played, rival=F(rival))
        return met.values_list("played", "rival", *(f"{rival}__{each}" for each in about), *results)

    found = seated("first", "second", "wins", "draws", "losses").union(
        seated("second", "first", "losses", "draws", "wins"), all=True
    )
    return [Rival(*each[1:]) for each in found.order_by(F("played").desc(), F("rival"))[:most]]


def discounted(game: Game) -> QuerySet[Tally]:
    """The tallies that do not count in full, each with its `percent`. The least come first."""
    discount = Discount.objects.filter(first=OuterRef("first"), second=OuterRef("second"))
    return (
        Tally.objects.filter(game=game.name, rules=game.rules)
        .annotate(percent=Subquery(discount.values("percent")))
        .filter(percent__isnull=False)
        .select_related("first__bot__owner", "second__bot__owner")
        .order_by("percent", "first", "second")
    )
