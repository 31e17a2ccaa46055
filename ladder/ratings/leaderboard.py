"""What pages and the API show of the ratings."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from engine import Game
from engine.registry import find_game
from ladder.ratings.maths.counts import ScoreCounts, add_up
from ladder.ratings.maths.elo import PIN_ELO, PRIOR_ELO, RANKED_MATCHES, Z95
from ladder.ratings.models import FIGURES, Discount, ScoreTally, Tally, rated_rules
from ladder.ratings.placing import Placed, ratings_of
from ladder.roster.models import ConnectedBot, Version

_NAMES = ("number", "bot_id", "bot__name", "bot__owner__username")
# The figures of a version that became active since the last fit, in a game ranked by place.
_FIRST_GUESS = (PIN_ELO, PIN_ELO - Z95 * PRIOR_ELO, PIN_ELO + Z95 * PRIOR_ELO)


@dataclass(kw_only=True)
class Row(Placed):
    version_id: int
    version_number: int
    bot_id: int
    name: str
    owner: str
    rank: int | None = None

    connected = False


class ConnectedRow(Placed):
    """It has no rank, so it changes nobody else's."""

    connected = True
    rank = bot_id = version_id = version_number = None

    def __init__(self, bot: ConnectedBot, rating: Placed) -> None:
        super().__init__(**vars(rating))
        self.name, self.owner, self.url = bot.name, bot.owner.username, bot.get_absolute_url()


def is_by_score(game: str) -> bool:
    found = find_game(game)
    return found is not None and found.ranked_by == "score"


def figure_names(*, by_score: bool) -> tuple[str, ...]:
    """The columns of a download."""
    unit = "score" if by_score else "elo"
    return unit, f"{unit}_low", f"{unit}_high", "matches", "provisional"


def leaderboard(game: str) -> list[Row]:
    """A row for each active version: the ranked ones from the best, then the provisional ones."""
    ratings = (f"rating__{name}" for name in (*FIGURES, "provisional"))
    found = Version.objects.active().filter(bot__game=game).values_list("id", *_NAMES, *ratings)
    unrated, rows = () if is_by_score(game) else _FIRST_GUESS, []
    for pk, number, bot, name, owner, *rating in found.order_by("id"):
        figures = unrated if rating[-1] is None else rating
        rows.append(
            Row(*figures, version_id=pk, version_number=number, bot_id=bot, name=name, owner=owner)
        )
    rows.sort(key=_best_first)
    for place, row in enumerate(rows, start=1):
        row.rank = None if row.provisional else place
    return rows


def with_connected(game: Game) -> list[Row | ConnectedRow]:
    """The leaderboard, and in their places the connected bots that have played rated matches."""
    bots = list(ConnectedBot.objects.enabled().filter(game=game.name).select_related("owner"))
    placed = [row for row in map(ConnectedRow, bots, ratings_of(game, bots)) if row.matches]
    return sorted([*leaderboard(game.name), *placed], key=_best_first)


def _best_first(row: Row | ConnectedRow) -> tuple[bool, float]:
    return row.provisional, -row.merit


def rank_of(version: Version) -> int | None:
    """Its rank on the leaderboard, without reading every row. None if it has none."""
    rating = getattr(version, "rating", None)
    if version.status != Version.Status.ACTIVE or not rating or rating.provisional:
        return None
    ranked = Version.objects.active().filter(bot__game=version.bot.game, rating__provisional=False)
    figure = "rating__score" if rating.elo is None else "rating__elo"
    ahead = Q((f"{figure}__gt", rating.figure)) | Q((figure, rating.figure), pk__lt=version.pk)
    # A fit may have raised its own rating since that was read.
    return 1 + ranked.filter(ahead).exclude(pk=version.pk).count()


def strongest(game: str, count: int) -> list[Row]:
    """The top of the table by figure alone, provisional or not. A lucky start is not enough."""
    rows = sorted(leaderboard(game), key=lambda row: (row.matches < RANKED_MATCHES, -row.merit))
    return sorted(rows[:count], key=lambda row: -row.merit)


@dataclass(frozen=True, slots=True)
class Rival:
    """Another version, and the results of ours in the matches that they shared."""

    matches: int
    version_id: int
    version_number: int
    bot_id: int
    name: str
    owner: str
    elo: float | None = None
    wins: int | None = None  # by place
    draws: int | None = None
    losses: int | None = None
    mean_score: float | None = None  # by score

    @property
    def score(self) -> float:
        """Our mean score, or by place our share of the points, from 0 to 1."""
        if self.wins is None or self.draws is None:
            return self.mean_score or 0
        return (self.wins + self.draws / 2) / self.matches


def rivals(version: Version, *, most: int | None = None) -> list[Rival]:
    """The versions that this one has met in rated matches, the most played first."""
    if is_by_score(version.bot.game):
        return _rivals_by_score(version, most)
    tallies = Tally.objects.filter(rules=rated_rules("game"))

    def seated(own: str, rival: str, *results: str) -> "QuerySet[Tally, Any]":
        about = (f"{rival}__{each}" for each in (*_NAMES, "rating__elo"))
        played = F("wins") + F("draws") + F("losses")
        met = tallies.filter(**{own: version}).annotate(played=played, rival=F(rival))
        return met.values_list("played", "rival", *about, *results)

    found = seated("first", "second", "wins", "draws", "losses").union(
        seated("second", "first", "losses", "draws", "wins"), all=True
    )
    return [Rival(*each) for each in found.order_by(F("played").desc(), F("rival"))[:most]]


def _rivals_by_score(version: Version, most: int | None) -> list[Rival]:
    tallies = ScoreTally.objects.filter(version=version, rules=rated_rules("game"))
    met: dict[int, ScoreCounts] = {}
    for others, *sums in tallies.values_list("rivals", *ScoreCounts._fields):
        add_up(met, [(pk, ScoreCounts(*sums)) for pk in {*map(int, others.split())} - {version.pk}])
    shown = sorted(met, key=lambda pk: (-met[pk].matches, pk))[:most]
    rows = Version.objects.filter(pk__in=shown).values_list("id", *_NAMES)
    names: dict[int, tuple[int, int, int, str, str]] = {row[0]: row for row in rows}
    return [Rival(int(met[pk].matches), *names[pk], mean_score=met[pk].mean) for pk in shown]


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
