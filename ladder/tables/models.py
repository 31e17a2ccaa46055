from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from bots.limits import Clock, Limits
from engine import Game, IllegalAction, apart
from engine.faults import GameFault
from engine.log import Log
from engine.referee import Referee
from engine.registry import find_game, offered_names
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.core.leases import Leased, LeasedQuerySet
from ladder.matches.packing import unpack_log
from ladder.roster.models import ConnectedBot, Version
from ladder.roster.players import Player

ID_LENGTH = 14
ID_PATTERN = f"[A-Za-z0-9]{{{ID_LENGTH}}}"


def new_id() -> str:
    """Nobody can guess it, so a table's address serves as the invitation to it."""
    return get_random_string(ID_LENGTH)


@dataclass(frozen=True)
class Visitor:
    """A user, or a guest who is known by a key in their session."""

    user: User | None = None
    guest: str = ""
    address: str = ""


class Status(models.TextChoices):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    ABANDONED = "abandoned"


OPEN = (Status.WAITING, Status.PLAYING)


class Kind(models.TextChoices):
    """Only the first has people. The others seat a connected bot among sandboxed ones."""

    FRIENDLY = "friendly", "At a table, unrated"
    RATED = "rated", "Rated for the connected bot"
    CHALLENGE = "challenge", "A challenge, unrated"


Program = Version | ConnectedBot


class TableQuerySet(LeasedQuerySet["Table"]):
    def open(self) -> "TableQuerySet":
        return self.filter(status__in=OPEN)

    def of(self, visitor: Visitor) -> "TableQuerySet":
        return self.filter(pk__in=Seat.objects.of(visitor).values("table"))

    def without(self, visitor: Visitor) -> "TableQuerySet":
        return self.exclude(pk__in=Seat.objects.of(visitor).values("table"))

    def with_seats(self) -> "TableQuerySet":
        seats = Seat.objects.select_related("user", "version__bot__owner", "connected__owner")
        return self.prefetch_related(models.Prefetch("seats", seats.defer("output")))

    def change(self, **fields: object) -> int:
        """Something has happened at these tables, so they are not idle."""
        return self.announce(changed=timezone.now(), idle_seconds=0, **fields)

    def announce(self, **fields: object) -> int:
        """Their pages hear of it at their next look."""
        return self.update(revision=models.F("revision") + 1, **fields)


class Table(Leased):
    """A match with a person or a connected bot in it. Any process can rebuild it.

    Until a round ends, its answers are `held` in the `record`, apart from the steps.
    The lane that runs its bots has the lease.
    """

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    game = models.CharField(max_length=40)
    rules = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.FRIENDLY)
    status = models.CharField(max_length=10, choices=Status, db_index=True)
    record = models.BinaryField(help_text="The log so far, with the seed and every secret.")
    step = models.PositiveIntegerField(help_text="How many steps have been played.")
    waiting_for = models.JSONField(default=list, help_text="The seats that are to act.")
    waits_for_bot = models.BooleanField(default=False)
    on_the_clock = models.BooleanField(default=False, help_text="A connected bot is to act.")
    ticked = models.DateTimeField(null=True, help_text="When that clock last counted a second.")
    winner = models.PositiveSmallIntegerField(null=True)
    places = models.JSONField(null=True, help_text="Each seat's, once it is finished.")
    scores = models.JSONField(null=True, help_text="Likewise, if the game gave any.")
    closed_because = models.CharField(max_length=200, blank=True)
    bot_limits = models.JSONField()
    faults = models.PositiveSmallIntegerField(default=0, help_text="Tries at running its bots.")
    previous = models.OneToOneField("self", models.SET_NULL, null=True, related_name="rematch")
    revision = models.PositiveIntegerField(default=0, help_text="Counts what a page must hear of.")
    created = models.DateTimeField(default=timezone.now, db_index=True)
    changed = models.DateTimeField(default=timezone.now, db_index=True)
    idle_seconds = models.PositiveIntegerField(default=0, help_text="Since then, with the site up.")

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
    def bots(self) -> dict[int, Version]:
        """By their seats."""
        return {seat.number: seat.version for seat in self.seats.all() if seat.version}

    @property
    def programs(self) -> dict[int, Program]:
        """Its bots and its connected bots, by their seats."""
        return {seat.number: seat.program for seat in self.seats.all() if seat.program}

    @property
    def people(self) -> list["Seat"]:
        """In the order in which they sat down, so the host is first."""
        seats = (seat for seat in self.seats.all() if not seat.program)
        return sorted(seats, key=lambda seat: seat.pk)

    @property
    def staying(self) -> list["Seat"]:
        """The people who have not left their seat to a stand-in."""
        return [seat for seat in self.people if not seat.left]

    def afresh(self) -> "Table":
        return Table.objects.with_seats().get(pk=self.pk)

    def seat_of(self, visitor: Visitor) -> "Seat | None":
        return next((seat for seat in self.seats.all() if seat.is_taken_by(visitor)), None)

    def free_seats(self) -> list[int]:
        taken = set(self.seats.values_list("number", flat=True))
        return [number for number in range(self.load_game().seats) if number not in taken]

    def load_game(self) -> Game:
        if game := find_game(self.game, self.rules):
            return game
        raise Refused("This site no longer has the rules of this table.", code="conflict")

    def referee(self) -> Referee:
        """The match as the rules see it, which leaves out a resignation or forfeit that ended it.

        Refuses if its game has gone, or has changed so that the stored steps no longer fit.
        """
        game, record = apart.guarded(self.load_game()), unpack_log(self.record)
        steps = [*record["steps"], *record.get("held", ())]
        forfeits = (record["result"] or record).get("forfeits")
        opening = self.kind != Kind.FRIENDLY  # as on the ladder, so that no one line wins again
        with suppress(IllegalAction, GameFault):
            referee = Referee.resume(game, record["seed"], steps, forfeits, opening=opening)
            is_alike = (referee.steps_known(), referee.waiting) == (self.step, self.waiting_for)
            if is_alike or self.status not in OPEN:
                return referee
        message = f"The rules of {game.title} have changed since this table was opened."
        raise Refused(message, code="conflict")

    def log(self) -> Log:
        """Secret until the table is finished. Names are joined in, so that they can be erased."""
        log = unpack_log(self.record)
        log.pop("held", None)
        players = {seat.number: seat.player() for seat in self.seats.all()}
        seats = range(len(self.places) if self.places else self.load_game().seats)
        named = [players.get(number, {"name": "Free seat", "person": True}) for number in seats]
        return log | {"players": named} | ({"clock": self.bot_limits["clock"]} if self.bots else {})


class SeatQuerySet(models.QuerySet["Seat"]):
    def people(self) -> "SeatQuerySet":
        return self.filter(version=None, connected=None)

    def of(self, visitor: Visitor) -> "SeatQuerySet":
        if visitor.user:
            return self.filter(user=visitor.user)
        return self.filter(guest=visitor.guest) if visitor.guest else self.none()


class Seat(models.Model):
    """A user, a guest, a bot or a connected bot at a table."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    guest = models.CharField(max_length=32, blank=True, db_index=True)
    address = models.CharField(max_length=32, blank=True, db_index=True, help_text="A keyed hash.")
    holding = models.BooleanField(default=False, help_text="The site plays out a stand-off.")
    left = models.BooleanField(default=False, help_text="A stand-in plays on for this person.")

    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    output = models.BinaryField(null=True, help_text="Prints, if the bot plays its owner.")

    connected = models.ForeignKey(ConnectedBot, models.PROTECT, null=True, related_name="+")

    objects = SeatQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="one_player_a_table_seat")
        ]

    def __str__(self) -> str:
        return str(self.program or self.user or "Guest")

    @property
    def program(self) -> Program | None:
        return self.version or self.connected

    @property
    def visitor(self) -> Visitor:
        return Visitor(self.user, self.guest)

    def is_taken_by(self, visitor: Visitor) -> bool:
        if visitor.user:
            return self.user_id == visitor.user.pk
        return bool(visitor.guest) and self.guest == visitor.guest

    def owns(self, version: Version) -> bool:
        return self.user is not None and may.act_for(self.user, version.bot.owner_id)

    def player(self) -> dict[str, Any]:
        """As a log names it."""
        if self.version:
            return Player.of(self.version).in_log()
        if bot := self.connected:
            return {"name": bot.name, "owner": bot.owner.username, "connected": True}
        return {"name": str(self), "person": True}
