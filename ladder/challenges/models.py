from django.conf import settings
from django.db import models
from django.db.models import Count
from django.urls import reverse

from ladder.matches.models import Contest, Series, Status
from ladder.ratings.maths.sequential import Estimate, elo_difference


class ChallengeQuerySet(models.QuerySet["Challenge"]):
    def with_score(self) -> "ChallengeQuerySet":
        """Loads `challenge.series` with its score, and both versions with bot and owner."""
        series = Series.objects.with_score().select_related(
            "first__bot__owner", "second__bot__owner"
        )
        return self.prefetch_related(models.Prefetch("series", series))


class Challenge(Contest):
    """An unrated series. The challenger's version is the series' first."""

    class Status(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        FAILED = "failed"

    class Verdict(models.TextChoices):
        STRONGER = "stronger"
        NOT_STRONGER = "not-stronger"
        UNDECIDED = "undecided", "Undecided at the limit"

    challenger = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="challenges"
    )
    series = models.OneToOneField(Series, models.PROTECT, related_name="challenge")
    pairs = models.PositiveIntegerField(help_text="For a sequential test, the most that it plays.")
    sequential = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING, db_index=True)
    verdict = models.CharField(max_length=12, choices=Verdict, blank=True)
    created = models.DateTimeField(auto_now_add=True)

    objects = ChallengeQuerySet.as_manager()
    series_lookup = "challenge"

    def __str__(self) -> str:
        return f"challenge {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("challenges:detail", args=[self.pk])

    @classmethod
    def link_to(cls, series: Series) -> tuple[str, str]:
        return f"Challenge {series.challenge.pk}", series.challenge.get_absolute_url()

    def pair_counts(self) -> list[int]:
        """The pairs in which the challenger scored 0, 0.5, 1, 1.5 and 2 points. One query."""
        counts = [0] * 5
        finished = self.series.pairs.filter(status=Status.FINISHED)
        for wins, draws, pairs in finished.values_list("wins", "draws").annotate(Count("id")):
            counts[2 * wins + draws] += pairs
        return counts

    def estimate(self) -> Estimate | None:
        """The challenger's lead in Elo, with its 95% interval. One query."""
        counts = self.pair_counts()
        return elo_difference(counts) if any(counts) else None
