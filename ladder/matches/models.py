from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from typing import ClassVar

from django.apps import apps
from django.db import models
from django.db.models import Count, Q, Sum
from django.db.models.functions import Now
from django.urls import reverse

from bots.limits import Clock, Limits
from engine.log import FORFEITS
from ladder.core.leases import Leased, LeasedQuerySet
from ladder.roster.models import Bot, Version
from ladder.roster.players import COLUMNS, Player


class Kind(models.TextChoices):
    LADDER = "ladder"
    CHALLENGE = "challenge"
    TOURNAMENT = "tournament"
    CHECK = "check"  # a pair that tries out an upload; it leaves no matches


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    FAILED = "failed"


OPEN = (Status.QUEUED, Status.RUNNING)
# A worker or a scheduler that has been silent for this long counts as gone.
SILENCE = timedelta(seconds=30)


class SeriesQuerySet(models.QuerySet["Series"]):
    def with_score(self) -> "SeriesQuerySet":
        """Adds the first version's results, in matches, and the state of the pairs."""
        return self.annotate(  # type: ignore[no-redef]
            wins=Sum("pairs__wins", default=0),
            draws=Sum("pairs__draws", default=0),
            losses=Sum("pairs__losses", default=0),
            finished_pairs=Count("pairs", filter=Q(pairs__status=Status.FINISHED)),
            open_pairs=Count("pairs", filter=Q(pairs__status__in=OPEN)),
            failed_pairs=Count("pairs", filter=Q(pairs__status=Status.FAILED)),
        )


class Series(models.Model):
    """Several pairs between the same two versions, for a challenge or a tournament."""

    first = models.ForeignKey(Version, models.PROTECT, related_name="+")
    second = models.ForeignKey(Version, models.PROTECT, related_name="+")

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
        return self.order_by("lane", "queue_position", "id")

    def lock(self) -> list[int]:
        """Their ids. Every writer locks them in this order, so that no two wait for each other."""
        locked = self.select_for_update(of=["self"], no_key=True).order_by("id")
        return list(locked.values_list("id", flat=True))


class Pair(Leased):
    """Two matches with one seed and the seats swapped: the unit of work."""

    class Lane(models.IntegerChoices):
        CHECKS = 0
        MATCHES = 1

    kind = models.CharField(max_length=10, choices=Kind)
    first = models.ForeignKey(Version, models.PROTECT, related_name="+")
    second = models.ForeignKey(Version, models.PROTECT, related_name="+")
    series = models.ForeignKey(Series, models.PROTECT, null=True, related_name="pairs")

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
    lane = models.PositiveSmallIntegerField(choices=Lane)
    flow = models.CharField(max_length=40)
    queue_position = models.FloatField()
    cost = models.FloatField()

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    faults = models.PositiveSmallIntegerField(default=0, help_text="Attempts that we spoiled.")
    last_fault = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    # The result: the first version's matches, and the time that each version took over both.
    wins = models.PositiveSmallIntegerField(default=0)
    draws = models.PositiveSmallIntegerField(default=0)
    losses = models.PositiveSmallIntegerField(default=0)
    first_seconds = models.FloatField(default=0)
    second_seconds = models.FloatField(default=0)

    objects = PairQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["status", "lane", "queue_position"], name="pair_queue")]

    def __str__(self) -> str:
        return f"pair {self.pk}"

    @property
    def limits(self) -> Limits:
        clock = Clock(load=self.load, bank=self.bank, increment=self.increment)
        return Limits(clock=clock, memory_mb=self.memory_mb, output_kb=self.output_kb)

    def seating(self, leg: int) -> tuple[Version, Version]:
        """Who takes seats 0 and 1 in the first match (leg 0) or the second (leg 1)."""
        return (self.second, self.first) if leg else (self.first, self.second)


def luck_of_pair(lucks: Sequence[float | None]) -> float | None:
    """The first version's, from `Match.luck` in each leg. It has seat 0 in the first."""
    as_seat_0, as_seat_1 = lucks
    return None if as_seat_0 is None or as_seat_1 is None else as_seat_0 - as_seat_1


class MatchQuerySet(models.QuerySet["Match"]):
    def finished(self) -> "MatchQuerySet":
        return self.filter(status=Status.FINISHED)

    def has_game(self, name: str) -> bool:
        """Whether a game of that name was ever played here, even one that the site has lost."""
        return self.filter(game=name).exists()

    def with_logs(self) -> "MatchQuerySet":
        return self.select_related("stored_log")

    def with_players(self) -> list["Match"]:
        """The matches, with the `players` of them all read in one query."""
        matches = list(self)
        players = _players_in([match.pk for match in matches])
        for match in matches:
            match.players = players[match.pk]
        return matches


class Match(models.Model):
    """One play of a game. It repeats its pair's game, kind and status, for lists to filter on."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="matches")
    leg = models.PositiveSmallIntegerField()
    game = models.CharField(max_length=40)
    kind = models.CharField(max_length=10, choices=Kind)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)

    sequence = models.BigIntegerField(null=True, unique=True)
    finished = models.DateTimeField(null=True)
    winner = models.PositiveSmallIntegerField(null=True)
    reason = models.CharField(max_length=20, blank=True)
    detail = models.TextField(blank=True)
    steps = models.PositiveIntegerField(default=0)
    first_mover = models.PositiveSmallIntegerField(null=True)

    # Found once, as the match is stored, and never again.
    digest = models.BigIntegerField(null=True, help_text="Equal in a match that repeats this one.")
    luck = models.FloatField(null=True, help_text="The points that chance gave seat 0.")
    luck_model = models.CharField(max_length=60, blank=True, help_text="What measured that.")

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["game", "id"], name="match_by_game"),
            models.Index(fields=["kind", "id"], name="match_by_kind"),
            models.Index(fields=["game", "kind", "id"], name="match_by_game_and_kind"),
            models.Index(
                fields=["digest"], name="match_by_digest", condition=Q(digest__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"match {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("matches:detail", args=[self.pk])

    @property
    def forfeited(self) -> bool:
        return self.reason in FORFEITS

    @cached_property
    def players(self) -> list[Player]:
        """Seat 0's, then seat 1's."""
        return _players_in([self.pk])[self.pk]


class Seat(models.Model):
    """Who sat where. The indexes give a bot's or a version's matches in order of id."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    version = models.ForeignKey(Version, models.PROTECT, related_name="seats", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="seats", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_bot_a_seat")]
        indexes = [
            models.Index(fields=["bot", "match"], name="seat_by_bot"),
            models.Index(fields=["version", "match"], name="seat_by_version"),
        ]

    def __str__(self) -> str:
        return f"seat {self.number} of match {self.match_id}"


def _players_in(matches: list[int]) -> dict[int, list[Player]]:
    seats = Seat.objects.filter(match__in=matches).order_by("match_id", "number")
    players = defaultdict(list)
    for match, *player in seats.values_list("match", *(f"version__{each}" for each in COLUMNS)):
        players[match].append(Player(*player))
    return players


class StoredLog(models.Model):
    """A finished match's log, as packing.py writes it."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="stored_log")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"log of match {self.pk}"


class Output(models.Model):
    """What one seat printed, and why it forfeited. A quiet seat has no row."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="outputs")
    seat = models.PositiveSmallIntegerField()
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"output of seat {self.seat} in match {self.match_id}"


class Counter(models.Model):
    """A number that only grows, shared by all processes."""

    name = models.CharField(max_length=40, primary_key=True)
    value = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"


class HeartbeatQuerySet(models.QuerySet["Heartbeat"]):
    def alive(self) -> "HeartbeatQuerySet":
        """A word from the future was said before the clock stepped back, and proves nothing."""
        return self.filter(seen__gt=Now() - SILENCE, seen__lt=Now() + SILENCE)

    def workers(self) -> "HeartbeatQuerySet":
        return self.alive().filter(role=Heartbeat.Role.WORKER)

    def sandbox_problem(self) -> str:
        """Why no bot can play, when workers are running and none of them has a sandbox."""
        problems = list(self.workers().values_list("problem", flat=True))
        return problems[0] if problems and all(problems) else ""


class Heartbeat(models.Model):
    """The last word from a worker or a scheduler."""

    class Role(models.TextChoices):
        WORKER = "worker"
        SCHEDULER = "scheduler"

    name = models.CharField(max_length=300, primary_key=True)
    role = models.CharField(max_length=10, choices=Role)
    slots = models.PositiveIntegerField(default=0, help_text="Pairs that it plays at once.")
    sandbox = models.CharField(max_length=20, blank=True)
    problem = models.TextField(blank=True, help_text="Why it has no sandbox, and the cure.")
    seen = models.DateTimeField()

    objects = HeartbeatQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
