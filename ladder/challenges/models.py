from collections.abc import Iterator
from itertools import groupby, takewhile

from django.conf import settings
from django.db import models
from django.urls import reverse

from ladder.matches.models import Contest, Match, Series, Status, luck_of_pair
from ladder.ratings.maths.pairs import PairResult
from ladder.ratings.maths.sequential import Evidence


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

    class CancelReason(models.TextChoices):
        CHALLENGER = "challenger", "The challenger cancelled it."
        STAFF = "staff", "Staff cancelled it."
        CHALLENGER_LEFT = "challenger-left", "The challenger has left the site."
        OPPONENT_LEFT = "opponent-left", "The opponent's owner has left the site."
        VERSION_DISABLED = "version-disabled", "Staff disabled the challenging bot or its owner."
        OPPONENT_DISABLED = "opponent-disabled", "Staff disabled the opposing bot or its owner."
        GAME_GONE = "game-gone", "The site no longer has this game."
        RULES_CHANGED = "rules-changed", "The rules of the game changed."

    challenger = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="challenges"
    )
    series = models.OneToOneField(Series, models.PROTECT, related_name="challenge")
    pairs = models.PositiveIntegerField(help_text="For a sequential test, the most that it plays.")
    sequential = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING, db_index=True)
    verdict = models.CharField(max_length=12, choices=Verdict, blank=True)
    cancel_reason = models.CharField(max_length=20, choices=CancelReason, blank=True)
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

    def results(self, *, until_a_gap: bool = False) -> Iterator[PairResult]:
        """The finished pairs in the order of queueing, as the challenger sees them. One query.

        With `until_a_gap`, they end at the first pair that has not finished.
        """
        matches = Match.objects.filter(pair__series=self.series_id).order_by("pair_id", "leg")
        rows = matches.values_list("pair", "status", "leg", "winner", "luck", "digest", named=True)
        finished = (takewhile if until_a_gap else filter)(
            lambda match: match.status == Status.FINISHED, rows
        )
        seen: set[int] = set()
        for _, both in groupby(finished, key=lambda match: match.pair):
            legs = list(both)
            points = sum(
                0.5 if match.winner is None else match.winner == match.leg for match in legs
            )
            repeats = sum(match.digest in seen for match in legs)
            seen.update(match.digest for match in legs if match.digest is not None)
            yield PairResult(points, luck_of_pair([match.luck for match in legs]), repeats)

    def evidence(self) -> Evidence:
        return Evidence.of(self.results())
