from datetime import timedelta
from functools import cached_property
from typing import ClassVar, NamedTuple

from django.apps import apps
from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, Sum
from django.db.models.functions import Now
from django.urls import reverse

from bots.limits import Clock, Limits
from engine import outcome
from engine.outcome import FORFEITS, Finish
from ladder.core.leases import Leased, LeasedQuerySet
from ladder.roster.models import Bot, Version
from ladder.roster.players import COLUMNS, Player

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
# A worker or a scheduler that has been silent for this long counts as gone.
SILENCE = timedelta(seconds=30)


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
        return self.order_by("lane", "queue_position", "id")

    def with_any_of(self, versions: models.QuerySet[Version]) -> "PairQuerySet":
        seats = Seat.objects.filter(match__pair=OuterRef("pk"), version__in=versions)
        return self.filter(Exists(seats) | Q(checked__in=versions))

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

    class Lane(models.IntegerChoices):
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
    lane = models.PositiveSmallIntegerField(choices=Lane)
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
        indexes = [models.Index(fields=["status", "lane", "queue_position"], name="pair_queue")]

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


class Side(NamedTuple):
    """A seat as lists show it."""

    player: Player
    finish: Finish | None


class MatchQuerySet(models.QuerySet["Match"]):
    def finished(self) -> "MatchQuerySet":
        return self.filter(status=Status.FINISHED)

    def last_finished_first(self) -> "MatchQuerySet":
        return self.filter(sequence__gt=0).order_by("-sequence")

    def has_game(self, name: str) -> bool:
        """Whether a game of that name was ever played here, even one that the site has lost."""
        return self.filter(game=name).exists()

    def with_logs(self) -> "MatchQuerySet":
        return self.select_related("stored_log")

    def with_players(self) -> list["Match"]:
        """The matches, with the `sides` of them all read in one query."""
        matches = list(self)
        sides = _sides_in([match.pk for match in matches])
        for match in matches:
            match.sides = sides[match.pk]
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
    def sides(self) -> list[Side]:
        """In the order of the seats."""
        return _sides_in([self.pk])[self.pk]

    @property
    def players(self) -> list[Player]:
        return [side.player for side in self.sides]

    @property
    def finishes(self) -> list[Finish]:
        """Empty until it has ended."""
        return [side.finish for side in self.sides if side.finish]


class Seat(models.Model):
    """Who sat where, and its `Finish`. The indexes give a bot's or a version's matches by id."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    version = models.ForeignKey(Version, models.PROTECT, related_name="seats", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="seats", db_index=False)

    place = models.PositiveSmallIntegerField(null=True, help_text="Null until the match ends.")
    score = models.FloatField(null=True)
    forfeit = models.CharField(max_length=20, blank=True)
    counts = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_bot_a_seat")]
        indexes = [
            models.Index(fields=["bot", "match"], name="seat_by_bot"),
            models.Index(fields=["version", "match"], name="seat_by_version"),
        ]

    def __str__(self) -> str:
        return f"seat {self.number} of match {self.match_id}"


def _sides_in(matches: list[int]) -> dict[int, list[Side]]:
    seats = Seat.objects.filter(match__in=matches).order_by("match_id", "number")
    rows = seats.values_list("match", *Finish._fields, *(f"version__{each}" for each in COLUMNS))
    sides: dict[int, list[Side]] = {match: [] for match in matches}
    for match, place, score, forfeit, counts, *player in rows:
        finish = Finish(place, score, forfeit, counts) if place else None
        sides[match].append(Side(Player(*player), finish))
    return sides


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
    rules = models.JSONField(default=list, help_text="Each [game, number] that it can play.")
    seen = models.DateTimeField()

    objects = HeartbeatQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
