from collections.abc import Iterator

from django.conf import settings
from django.db import models
from django.urls import reverse

from ladder.matches.models import Contest, Match, Pair, Series
from ladder.matches.outcomes import Outcome, outcomes
from ladder.ratings.maths.pairs import PairResult, Seed
from ladder.ratings.maths.sequential import Difference, Evidence
from ladder.roster.models import Version


def unit_of(seats: int, *, by_score: bool) -> str:
    """What pages count a challenge's length in. Only two matches on a seed are called a pair."""
    return "pair" if seats == 2 and not by_score else "seed"


def method_of(seats: int, *, by_score: bool) -> str:
    """How two bots are compared, as lineups.py does it."""
    if seats == 1:
        return "Each of the two plays alone on the same seeds, and their mean scores are compared."
    if by_score:
        return (
            "Each of the two plays the same rivals on the same seeds, and their mean scores are"
            " compared. The rivals are both of them and the house bots, in turn."
        )
    if seats == 2:
        return "A pair is two matches from the same seed, with the seats swapped."
    return (
        f"Each seed is played {seats} times, with the seats moved round, and a house bot in the"
        " spare ones. Whichever of the two finishes ahead of the other wins."
    )


class ChallengeQuerySet(models.QuerySet["Challenge"]):
    def with_score(self) -> "ChallengeQuerySet":
        """Loads `challenge.series` with its score, and both versions with bot and owner."""
        sides = self.select_related("version__bot__owner", "opponent__bot__owner")
        return sides.prefetch_related(models.Prefetch("series", Series.objects.with_score()))


class Challenge(Contest):
    """An unrated series, which compares the challenger's version with an opponent.

    Its `pairs` are seeds. By score, each of the two plays a `Pair` of its own on every seed.
    """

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
    # The game's shape, which outlives the game here.
    seats = models.PositiveSmallIntegerField(default=2)
    by_score = models.BooleanField(default=False)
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

    @property
    def unit(self) -> str:
        return unit_of(self.seats, by_score=self.by_score)

    @property
    def method(self) -> str:
        return method_of(self.seats, by_score=self.by_score)

    @property
    def pairs_a_seed(self) -> int:
        return 2 if self.by_score else 1

    @property
    def finished_seeds(self) -> int:
        """Load the challenge `with_score`."""
        return self.series.finished_pairs // self.pairs_a_seed

    def evidence(self) -> Evidence | Difference:
        if self.by_score:
            return Difference.of(own - other for own, other in self.scores())
        return Evidence.of(self.results())

    def repeated_matches(self, evidence: Evidence) -> int:
        """Evidence counts each seed as two matches."""
        return round(evidence.repeats * self.seats / 2)

    def results(self, *, until_a_gap: bool = False) -> Iterator[PairResult]:
        """By place: how the challenger did against the opponent on each seed."""
        seen: set[int] = set()
        for ((outcome, opponent),) in self._seeds(until_a_gap=until_a_gap):
            repeats = sum(digest in seen for digest in outcome.digests)
            seen.update(digest for digest in outcome.digests if digest is not None)
            legs = [(leg[0], leg[opponent]) for leg in outcome.in_lineup_order]
            yield Seed((self.version_id, self.opponent_id), legs, outcome.luck, repeats).result()

    def scores(self, *, until_a_gap: bool = False) -> Iterator[tuple[float, float]]:
        """By score: the challenger's mean and the opponent's, on each seed where both count."""
        for both in self._seeds(until_a_gap=until_a_gap):
            own, other = (Seed(each.lineup, each.in_lineup_order).score() for each, _ in both)
            if own is not None and other is not None:
                yield own, other

    def _seeds(self, *, until_a_gap: bool) -> Iterator[list[tuple[Outcome, int]]]:
        """The pairs of each finished seed with their `opponent`, in the order of queueing.

        With `until_a_gap`, they end at the first seed that has not finished.
        """
        matches = Match.objects.finished().filter(pair__series=self.series_id).order_by("pair_id")
        played = {outcome.pair: outcome for outcome in outcomes(matches)}
        pairs = Pair.objects.filter(series=self.series_id).order_by("pk")
        rows = list(pairs.values_list("pk", "opponent"))
        for start in range(0, len(rows), self.pairs_a_seed):
            seed = rows[start : start + self.pairs_a_seed]
            if all(pk in played for pk, _ in seed):
                yield [(played[pk], opponent) for pk, opponent in seed]
            elif until_a_gap:
                return
