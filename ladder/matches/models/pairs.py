"""What is to be played: pairs, and the series that they belong to."""

from functools import cached_property
from typing import ClassVar

from django.apps import apps
from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, Sum

from bots.limits import Clock, Limits
from engine import outcome
from ladder.core.leases import Leased, LeasedQuerySet
from ladder.roster.models import Version

GAME_FAILED = "The game's own code failed."
"""A pair's `last_fault`, where no other attempt would do better."""


class Kind(models.TextChoices):
    LADDER = "ladder"
    CHALLENGE = "challenge"
    TOURNAMENT = "tournament"
    CHECK = "check"  # a pair that tries out an upload; it leaves no matches
    MARKING = "marking"  # for an assignment, which keeps the results; it leaves no matches either


KINDS_OF_MATCH = (Kind.LADDER, Kind.CHALLENGE, Kind.TOURNAMENT)


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    FAILED = "failed"


OPEN = (Status.QUEUED, Status.RUNNING)


class SeriesQuerySet(models.QuerySet["Series"]):
    def with_score(self) -> "SeriesQuerySet":
        """Adds up its pairs' wins, draws and losses, and counts the pairs in each state."""
        return self.annotate(  # type: ignore[no-redef]
            wins=Sum("pairs__wins", default=0),
            draws=Sum("pairs__draws", default=0),
            losses=Sum("pairs__losses", default=0),
            finished_pairs=Count("pairs", filter=Q(pairs__status=Status.FINISHED)),
            open_pairs=Count("pairs", filter=Q(pairs__status__in=OPEN)),
            failed_pairs=Count("pairs", filter=Q(pairs__status=Status.FAILED)),
        )


class Series(models.Model):
    """The pairs of a challenge, or of one meeting in a tournament."""

    objects = SeriesQuerySet.as_manager()

    # Set by with_score().
    wins: int
    draws: int
    losses: int
    finished_pairs: int
    open_pairs: int
    failed_pairs: int

    class Meta:
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return f"series {self.pk}"


class Contest(models.Model):
    """What an app above this one plays series for. Its model is named after its pairs' `Kind`."""

    series_lookup: ClassVar[str]
    """How a query gets from a series to the contest that it belongs to."""

    class Meta:
        abstract = True

    @classmethod
    def link_to(cls, series: Series) -> tuple[str, str]:
        """The words and the address with which a match's page points to where it was played."""
        raise NotImplementedError


def contest_model(kind: str) -> type[Contest]:
    contests = (model for model in apps.get_models() if issubclass(model, Contest))
    return next(model for model in contests if model._meta.model_name == kind)


class PairQuerySet(LeasedQuerySet["Pair"]):
    def queued(self) -> "PairQuerySet":
        return self.filter(status=Status.QUEUED)

    def running(self) -> "PairQuerySet":
        return self.filter(status=Status.RUNNING)

    def open(self) -> "PairQuerySet":
        return self.filter(status__in=OPEN)

    def most_deserving_first(self) -> "PairQuerySet":
        return self.order_by("priority", "queue_position", "id")

    def with_any_of(self, versions: models.QuerySet[Version]) -> "PairQuerySet":
        seated = Pair.with_secret.filter(pk=OuterRef("pk"), matches__seats__version__in=versions)
        return self.filter(Exists(seated) | Q(checked__in=versions))

    def with_lineups(self) -> list["Pair"]:
        """The pairs, with the `lineup` of them all read in one query."""
        pairs = list(self)
        versions = _versions([pk for pair in pairs for pk in pair.version_ids])
        for pair in pairs:
            pair.lineup = [versions[pk] for pk in pair.version_ids]
        return pairs

    def lock(self) -> list[int]:
        """Their ids. Every writer locks them in this order, so that no two wait for each other."""
        locked = self.select_for_update(of=["self"], no_key=True).order_by("id")
        return list(locked.values_list("id", flat=True))


class PublicManager(models.Manager["Pair"]):
    """The default. Only the queue's own machinery should ask for `Pair.with_secret`."""

    def get_queryset(self) -> models.QuerySet["Pair"]:
        return super().get_queryset().filter(secret=False)


PublicPairs = PublicManager.from_queryset(PairQuerySet)


class Pair(Leased):
    """The unit of work: one seed, played once for each seat, with the seats rotated."""

    class Priority(models.IntegerChoices):
        CHECKS = 0
        MATCHES = 1

    kind = models.CharField(max_length=10, choices=Kind)
    version_ids = models.JSONField(default=list, help_text="Its lineup. One may stand in it twice.")
    checked = models.ForeignKey(
        Version, models.PROTECT, null=True, related_name="+", help_text="Only in a check."
    )
    series = models.ForeignKey(Series, models.PROTECT, null=True, related_name="pairs")
    secret = models.BooleanField(default=False, help_text="Marking, or an unlisted bot's check.")

    # The terms, fixed when it is queued so that every worker plays it alike.
    game = models.CharField(max_length=40)
    rules = models.PositiveSmallIntegerField()
    seed = models.CharField(max_length=32)
    load = models.FloatField()
    bank = models.FloatField()
    increment = models.FloatField()
    memory_mb = models.PositiveIntegerField()
    output_kb = models.PositiveIntegerField()

    # Its place in the queue: see queue.py.
    priority = models.PositiveSmallIntegerField(choices=Priority)
    flow = models.CharField(max_length=40)
    queue_position = models.FloatField()
    cost = models.FloatField()

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    faults = models.PositiveSmallIntegerField(default=0, help_text="Attempts that we spoiled.")
    last_fault = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    # How the first of the lineup did against one other, by place. Seats hold the whole result.
    opponent = models.PositiveSmallIntegerField(default=1, help_text="A place in the lineup.")
    wins = models.PositiveSmallIntegerField(default=0)
    draws = models.PositiveSmallIntegerField(default=0)
    losses = models.PositiveSmallIntegerField(default=0)

    objects = PublicPairs()
    with_secret = PairQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["status", "priority", "queue_position"], name="pair_queue")]

    def __str__(self) -> str:
        return f"pair {self.pk}"

    @property
    def game_failed(self) -> bool:
        return self.status == Status.FAILED and self.last_fault == GAME_FAILED

    @property
    def limits(self) -> Limits:
        clock = Clock(load=self.load, bank=self.bank, increment=self.increment)
        return Limits(clock=clock, memory_mb=self.memory_mb, output_kb=self.output_kb)

    @cached_property
    def lineup(self) -> list[Version]:
        """One version for each seat, loaded with its bot and owner."""
        versions = _versions(self.version_ids)
        return [versions[pk] for pk in self.version_ids]

    def seating(self, leg: int) -> list[Version]:
        return outcome.seating(self.lineup, leg)


def _versions(ids: list[int]) -> dict[int, Version]:
    return Version.with_unlisted.select_related("bot__owner").in_bulk(set(ids))
