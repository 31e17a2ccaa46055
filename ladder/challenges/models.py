from collections.abc import Iterator

from django.conf import settings
from django.db import models
from django.urls import reverse

from engine.outcome import points
from ladder.matches.models import Contest, Match, Pair, Series, Status
from ladder.matches.outcomes import outcomes
from ladder.ratings.maths.pairs import PairResult
from ladder.ratings.maths.sequential import Evidence
from ladder.roster.models import Version


class ChallengeQuerySet(models.QuerySet["Challenge"]):
    def with_score(self) -> "ChallengeQuerySet":
        """Loads `challenge.series` with its score, and both versions with bot and owner."""
        sides = self.select_related("version__bot__owner", "opponent__bot__owner")
        return sides.prefetch_related(models.Prefetch("series", Series.objects.with_score()))


class Challenge(Contest):
    """An unrated series, which compares the challenger's version with an opponent."""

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
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    opponent = models.ForeignKey(Version, models.PROTECT, related_name="+")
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
        """The finished pairs in the order of queueing, as the challenger sees them.

        With `until_a_gap`, they end at the first pair that has not finished.
        """
        matches = Match.objects.finished().filter(pair__series=self.series_id).order_by("pair_id")
        unfinished = Pair.objects.filter(series=self.series_id).exclude(status=Status.FINISHED)
        if until_a_gap and (gap := unfinished.order_by("pk").first()):
            matches = matches.filter(pair__lt=gap.pk)
        seen: set[int] = set()
        for outcome in outcomes(matches):
            repeats = sum(digest in seen for digest in outcome.digests)
            seen.update(digest for digest in outcome.digests if digest is not None)
            won = sum(points(*leg[:2]) for leg in outcome.in_lineup_order)
            yield PairResult(won, outcome.luck, repeats)

    def evidence(self) -> Evidence:
        return Evidence.of(self.results())
