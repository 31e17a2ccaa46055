from typing import Any

from django.db import models
from django.db.models import F, OuterRef, Subquery
from django.urls import reverse

from engine.registry import offered_names
from ladder.core.leases import Leased, LeasedQuerySet
from ladder.roster.models import ConnectedBot, Version
from ladder.roster.names import KeepsNames

SEASON_NAME_LENGTH = 60
FIGURES = ("elo", "elo_low", "elo_high", "score", "score_low", "score_high", "matches")
BEST_FIRST = (F("elo").desc(nulls_last=True), F("score").desc(nulls_last=True))


class LadderQuerySet(LeasedQuerySet["Ladder"]):
    def of(self, game: str) -> "Ladder":
        """That game's ladder, unsaved if nothing has happened on it yet."""
        return self.filter(game=game).first() or Ladder(game=game)

    def playing(self) -> "LadderQuerySet":
        return self.filter(game__in=offered_names(), paused=False, resting=False)


class Ladder(Leased):
    """The state of one game's rated play. It is leased for a fit."""

    game = models.CharField(max_length=40, primary_key=True)
    paused = models.BooleanField(default=False, help_text="No more rated pairs are queued.")
    resting = models.BooleanField(default=True, help_text="No version needs more matches.")
    scale_margin = models.FloatField(
        null=True, help_text="How far off, in Elo, the whole scale may be."
    )
    uses_luck = models.BooleanField(default=False, help_text="Luck is taken out of its results.")

    rules = models.PositiveSmallIntegerField(default=1, help_text="The version that is rated.")
    fingerprints = models.JSONField(default=dict, help_text="How each version of them behaved.")

    changes = models.BigIntegerField(default=0, help_text="Grows whenever a tally changes.")
    fitted = models.CharField(max_length=64, blank=True, help_text="A digest of what was fitted.")
    fitted_at = models.DateTimeField(null=True)

    objects = LadderQuerySet.as_manager()

    class Meta:
        ordering = ["game"]

    def __str__(self) -> str:
        return self.game


def rated_rules(game: str) -> Subquery:
    """For a query: the version of the rules that is rated in the game which that field names."""
    return Subquery(Ladder.objects.filter(game=OuterRef(game)).values("rules"))


class StoredProspects(models.Model):
    """What the last fit left for the matchmaker, which runs in another process."""

    ladder = models.OneToOneField(Ladder, models.CASCADE, primary_key=True, related_name="+")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"prospects of {self.pk}"


class Tally(models.Model):
    """By place: the `Counts` of two versions, as seen by `first`, which has the lower id."""

    KEY = ("rules", "first_id", "second_id")

    game = models.CharField(max_length=40, db_index=True)
    rules = models.PositiveSmallIntegerField(default=1)
    first = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(Version, models.PROTECT, related_name="+")
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    repeats = models.PositiveIntegerField(default=0, help_text="Matches that it had had before.")
    measured_pairs = models.PositiveIntegerField(default=0)
    measured_points = models.FloatField(default=0)
    adjusted_points = models.FloatField(default=0)
    adjusted_squared = models.FloatField(default=0)
    shared = models.FloatField(default=0)
    points_squared = models.FloatField(default=0)

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [
            models.UniqueConstraint(
                fields=["first", "second", "rules"], name="one_tally_a_meeting"
            ),
            models.CheckConstraint(condition=models.Q(first__lt=F("second")), name="tally_order"),
        ]

    def __str__(self) -> str:
        return f"versions {self.first_id} and {self.second_id}"


class ScoreTally(models.Model):
    """By score: the `ScoreCounts` of a version against one set of rivals."""

    KEY = ("rules", "version_id", "rivals")

    game = models.CharField(max_length=40, db_index=True)
    rules = models.PositiveSmallIntegerField(default=1)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    rivals = models.CharField(max_length=140, blank=True, help_text="Ids, with spaces between.")
    matches = models.PositiveIntegerField(default=0)
    seeds = models.PositiveIntegerField(default=0)
    total = models.FloatField(default=0)
    squares = models.FloatField(default=0)

    class Meta:
        verbose_name_plural = "score tallies"
        constraints = [
            models.UniqueConstraint(
                fields=["version", "rivals", "rules"], name="one_score_tally_a_lineup"
            )
        ]

    def __str__(self) -> str:
        return f"version {self.version_id} against {self.rivals or 'nobody'}"


class Discount(models.Model):
    """A tally that the last fit did not count in full."""

    game = models.CharField(max_length=40, db_index=True)
    first = models.ForeignKey(Version, models.CASCADE, related_name="+")
    second = models.ForeignKey(Version, models.CASCADE, related_name="+")
    percent = models.PositiveSmallIntegerField(help_text="How much of it counts.")

    def __str__(self) -> str:
        return f"discount of versions {self.first_id} and {self.second_id}"


class Placing(models.Model):
    """The latest rated results of a connected bot, from which `placing.py` finds its rating."""

    bot = models.ForeignKey(ConnectedBot, models.CASCADE, related_name="+", db_index=False)
    rules = models.PositiveSmallIntegerField()
    results = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bot", "rules"], name="one_placing_a_bot")]

    def __str__(self) -> str:
        return f"placing of connected bot {self.bot_id}"


class EloOrScore:
    """For what has the `FIGURES`. Its game's shape decides which three of them are not None.

    By score, a version has none until a score against today's field has counted.
    """

    elo: Any
    elo_low: Any
    elo_high: Any
    score: Any
    score_low: Any
    score_high: Any

    @property
    def figure(self) -> Any:
        return self.score if self.elo is None else self.elo

    @property
    def low(self) -> Any:
        return self.score_low if self.elo is None else self.elo_low

    @property
    def high(self) -> Any:
        return self.score_high if self.elo is None else self.elo_high

    @property
    def margin(self) -> float:
        """Half the width of the interval."""
        return float(self.high - self.low) / 2

    @property
    def merit(self) -> float:
        """To sort by: higher is better."""
        return float("-inf" if self.figure is None else self.figure)

    def copied(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIGURES}


class Figures(EloOrScore, models.Model):
    """An Elo rating or a mean score, with its 95% interval and the rated matches behind it."""

    elo = models.FloatField(null=True)
    elo_low = models.FloatField(null=True)
    elo_high = models.FloatField(null=True)
    score = models.FloatField(null=True)
    score_low = models.FloatField(null=True)
    score_high = models.FloatField(null=True)
    matches = models.PositiveIntegerField()

    class Meta:
        abstract = True


class RatingQuerySet(models.QuerySet["Rating"]):
    def best_first(self) -> "RatingQuerySet":
        """In the order of the leaderboard."""
        return self.order_by("provisional", *BEST_FIRST, "version")


class Rating(Figures):
    """The latest fit of a version that is active or has played."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True, related_name="rating")
    provisional = models.BooleanField()
    charted = models.FloatField(null=True, help_text="The last point of its history.")

    objects = RatingQuerySet.as_manager()

    def __str__(self) -> str:
        return f"rating of version {self.version_id}"


class RatingPointQuerySet(models.QuerySet["RatingPoint"]):
    def of_bot(self, bot_id: int) -> "RatingPointQuerySet":
        """The history of all of a bot's versions under today's rules, oldest first."""
        points = self.filter(version__bot=bot_id, rules=rated_rules("version__bot__game"))
        points = points.order_by("id")
        return points.select_related("version").defer("version__message")


class RatingPoint(Figures):
    """A version's rating as it once stood."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="history")
    rules = models.PositiveSmallIntegerField(default=1)
    at = models.DateTimeField()

    objects = RatingPointQuerySet.as_manager()

    def __str__(self) -> str:
        return f"rating of version {self.version_id} at {self.at}"


class Season(models.Model):
    """A game's leaderboard as it stood when staff closed it."""

    game = models.CharField(max_length=40)
    name = models.CharField(max_length=SEASON_NAME_LENGTH)
    closed_at = models.DateTimeField(auto_now_add=True)
    rules = models.PositiveSmallIntegerField(default=1, help_text="The version that was rated.")

    class Meta:
        ordering = ["-closed_at", "-id"]
        constraints = [models.UniqueConstraint(fields=["game", "name"], name="one_season_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("ratings:season", args=[self.game, self.pk])


class StandingManager(models.Manager["Standing"]):
    def get_queryset(self) -> models.QuerySet["Standing"]:
        return (
            super()  # type: ignore[no-redef]
            .get_queryset()
            .annotate(bot_id=F("version__bot_id"), version_number=F("version__number"))
        )


class Standing(KeepsNames, Figures):
    """A row of a season. It has the attributes of a row of the leaderboard."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="standings")
    rank = models.PositiveIntegerField(null=True)
    provisional = models.BooleanField()

    objects = StandingManager()

    connected = False

    # Set by the manager.
    bot_id: int
    version_number: int

    class Meta:
        ordering = [*BEST_FIRST, "id"]

    def __str__(self) -> str:
        return f"version {self.version_id} in season {self.season_id}"
