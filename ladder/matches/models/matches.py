"""What was played: matches, their seats, their logs and what the bots printed."""

from functools import cached_property
from typing import NamedTuple

from django.db import models
from django.db.models import Q
from django.urls import reverse

from engine.outcome import FORFEITS, Finish
from ladder.matches.models.pairs import Kind, Pair, Status
from ladder.roster.models import Bot, Version
from ladder.roster.players import COLUMNS, Player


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
