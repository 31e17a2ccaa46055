from django.db import models
from django.db.models import F
from django.urls import reverse

from ladder.roster.models import Version

SEASON_NAME_LENGTH = 60


class LadderQuerySet(models.QuerySet["Ladder"]):
    def of(self, game: str) -> "Ladder":
        """That game's ladder, unsaved if nothing has happened on it yet."""
        return self.filter(game=game).first() or Ladder(game=game)


class Ladder(models.Model):
    """The state of one game's rated play."""

    game = models.CharField(max_length=40, primary_key=True)
    paused = models.BooleanField(default=False, help_text="No more rated pairs are queued.")
    resting = models.BooleanField(default=True, help_text="No version needs more matches.")
    pin_doubt = models.FloatField(
        null=True, help_text="How far off, in Elo, the whole scale may be."
    )

    changes = models.BigIntegerField(default=0, help_text="Grows whenever a tally changes.")
    fitted = models.CharField(max_length=64, blank=True, help_text="What the last fit saw.")
    fitted_at = models.DateTimeField(null=True)
    busy_until = models.DateTimeField(null=True, help_text="No other fit starts before this.")

    objects = LadderQuerySet.as_manager()

    class Meta:
        ordering = ["game"]

    def __str__(self) -> str:
        return self.game


class Tally(models.Model):
    """The rated matches between two versions, as seen by `first`, which has the lower id."""

    game = models.CharField(max_length=40, db_index=True)
    first = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(Version, models.PROTECT, related_name="+")
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="one_tally_a_meeting"),
            models.CheckConstraint(condition=models.Q(first__lt=F("second")), name="tally_order"),
        ]

    def __str__(self) -> str:
        return f"versions {self.first_id} and {self.second_id}"


class Figures(models.Model):
    """An Elo rating with its 95% interval, and the rated matches behind it."""

    elo = models.FloatField()
    elo_low = models.FloatField()
    elo_high = models.FloatField()
    matches = models.PositiveIntegerField()

    class Meta:
        abstract = True


class Rating(Figures):
    """The latest fit of a version that is active or has played."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True, related_name="rating")
    provisional = models.BooleanField()
    charted_elo = models.FloatField(null=True, help_text="The last point of its history.")

    def __str__(self) -> str:
        return f"rating of version {self.version_id}"


class RatingPointQuerySet(models.QuerySet["RatingPoint"]):
    def of_bot(self, bot_id: int) -> "RatingPointQuerySet":
        """The history of all of a bot's versions, oldest first."""
        points = self.filter(version__bot=bot_id).order_by("at", "id")
        return points.select_related("version").defer("version__message")


class RatingPoint(Figures):
    """A version's rating as it once stood."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="history")
    at = models.DateTimeField()

    objects = RatingPointQuerySet.as_manager()

    def __str__(self) -> str:
        return f"rating of version {self.version_id} at {self.at}"


class Season(models.Model):
    """A game's leaderboard as it stood when staff closed it."""

    game = models.CharField(max_length=40)
    name = models.CharField(max_length=SEASON_NAME_LENGTH)
    closed_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-closed_at", "-id"]
        constraints = [models.UniqueConstraint(fields=["game", "name"], name="one_season_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("ratings:season", args=[self.game, self.pk])


class StandingManager(models.Manager["Standing"]):
    def get_queryset(self) -> models.QuerySet["Standing"]:
        # Names are looked up rather than copied, so a deleted account leaves none behind.
        return (
            super()
            .get_queryset()
            .annotate(
                bot_id=F("version__bot_id"),
                name=F("version__bot__name"),
                owner=F("version__bot__owner__username"),
                version_number=F("version__number"),
            )
        )


class Standing(Figures):
    """A row of a season. It has the attributes of a row of the leaderboard."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="standings")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    rank = models.PositiveIntegerField(null=True)
    provisional = models.BooleanField()

    objects = StandingManager()

    class Meta:
        ordering = [F("rank").asc(nulls_last=True), "id"]

    def __str__(self) -> str:
        return f"version {self.version_id} in season {self.season_id}"
