from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from bots.limits import Clock, Limits
from engine import IllegalAction
from engine.log import Log
from engine.referee import Referee
from engine.registry import find_game, offered_names
from ladder.core.errors import Refused
from ladder.matches.packing import unpack_log
from ladder.roster.models import Version
from ladder.roster.players import Player
from ladder.tables.visitors import Visitor

ID_LENGTH = 14
ID_PATTERN = f"[A-Za-z0-9]{{{ID_LENGTH}}}"


def new_id() -> str:
    """Nobody can guess it, so a table's address serves as the invitation to it."""
    return get_random_string(ID_LENGTH)


class Status(models.TextChoices):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    ABANDONED = "abandoned"


OPEN = (Status.WAITING, Status.PLAYING)


class TableQuerySet(models.QuerySet["Table"]):
    def open(self) -> "TableQuerySet":
        return self.filter(status__in=OPEN)

    def of(self, visitor: Visitor) -> "TableQuerySet":
        return self.filter(pk__in=Seat.objects.of(visitor).values("table"))

    def with_seats(self) -> "TableQuerySet":
        seats = Seat.objects.select_related("user", "version__bot__owner").defer("output")
        return self.prefetch_related(models.Prefetch("seats", seats))


class Table(models.Model):
    """A match with a person in it. Any process can rebuild it from its `record`."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    game = models.CharField(max_length=40)
    rules = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, db_index=True)
    record = models.BinaryField(help_text="The log so far, with the seed and every secret.")
    step = models.PositiveIntegerField(help_text="How many steps have been played.")
    actor = models.PositiveSmallIntegerField(null=True, help_text="The seat that is to act.")
    winner = models.PositiveSmallIntegerField(null=True)
    closed_because = models.CharField(max_length=200, blank=True)
    bot_limits = models.JSONField()
    previous = models.OneToOneField("self", models.SET_NULL, null=True, related_name="rematch")
    revision = models.PositiveIntegerField(default=0, help_text="Counts what a page must hear of.")
    created = models.DateTimeField(default=timezone.now, db_index=True)
    changed = models.DateTimeField(default=timezone.now, db_index=True)

    objects = TableQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Table {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("tables:table", args=[self.pk])

    @property
    def game_is_offered(self) -> bool:
        return self.game in offered_names()

    @property
    def limits(self) -> Limits:
        return Limits(**self.bot_limits | {"clock": Clock(**self.bot_limits["clock"])})

    @property
    def bot_seat(self) -> "Seat | None":
        return next((seat for seat in self.seats.all() if seat.version_id), None)

    def seat_of(self, visitor: Visitor) -> "Seat | None":
        return next((seat for seat in self.seats.all() if seat.is_taken_by(visitor)), None)

    def referee(self) -> Referee:
        """The match as the rules see it, which leaves out a resignation or a forfeit.

        Refuses if its game has gone, or has changed so that the stored steps no longer fit.
        """
        game, record = find_game(self.game, self.rules), unpack_log(self.record)
        if game is None:
            raise Refused("This site no longer has the rules of this table.", code="conflict")
        with suppress(IllegalAction):
            referee = Referee.resume(game, record["seed"], record["steps"], opening=False)
            goes_on_alike = (len(referee.steps), referee.actor) == (self.step, self.actor)
            if goes_on_alike or self.status not in OPEN:
                return referee
        message = f"The rules of {game.title} have changed since this table was opened."
        raise Refused(message, code="conflict")

    def log(self) -> Log:
        """Secret until the table is finished. Names are joined in, so that they can be erased."""
        players = {seat.number: seat.player() for seat in self.seats.all()}
        named = [players.get(number, {"name": "Your friend", "person": True}) for number in (0, 1)]
        clock = {"clock": self.bot_limits["clock"]} if self.bot_seat else {}
        return unpack_log(self.record) | {"players": named} | clock


class SeatQuerySet(models.QuerySet["Seat"]):
    def of(self, visitor: Visitor) -> "SeatQuerySet":
        if visitor.user:
            return self.filter(user=visitor.user)
        return self.filter(guest=visitor.guest) if visitor.guest else self.none()


class Seat(models.Model):
    """A user, a guest or a bot at a table. A bot's seat is leased by the lane that plays it."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    guest = models.CharField(max_length=32, blank=True, db_index=True)
    address = models.CharField(max_length=32, blank=True, db_index=True, help_text="A keyed hash.")
    holding = models.BooleanField(default=False, help_text="The site plays out a stand-off.")

    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    output = models.BinaryField(null=True, help_text="Prints, if the bot plays its owner.")
    lease = models.UUIDField(null=True)
    lease_expires = models.DateTimeField(null=True)
    faults = models.PositiveSmallIntegerField(default=0)

    objects = SeatQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="one_player_a_table_seat")
        ]

    def __str__(self) -> str:
        return str(self.version or self.user or "Guest")

    def is_taken_by(self, visitor: Visitor) -> bool:
        if visitor.user:
            return self.user_id == visitor.user.pk
        return bool(visitor.guest) and self.guest == visitor.guest

    def owns(self, other: "Seat") -> bool:
        """Whether the bot in the other seat is this user's own."""
        return other.version is not None and other.version.bot.owner_id == self.user_id

    def player(self) -> dict[str, Any]:
        """As a log names it."""
        if self.version:
            return Player.of(self.version).in_log()
        return {"name": str(self), "person": True}
