from functools import cached_property

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import Exists, F, OuterRef
from django.urls import reverse

from engine.game import Game
from engine.registry import offered_games, offered_names, title_of
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.matches.models import Contest, Pair, PairQuerySet, Series
from ladder.matches.models import Status as PairStatus
from ladder.roster.models import Bot, Version
from ladder.roster.names import KeepsNames
from ladder.roster.players import COLUMNS, Player
from ladder.tournaments.rules.series import Decided, Tally

NAME_LENGTH = 80
USUAL_PAIRS = 5
MOST_PAIRS = 100
MOST_ROUNDS = 50
MOST_ENTRIES = 512
# Its series grow with the square of the field, and one page shows them all.
MOST_IN_ROUND_ROBIN = 64

STALLED = (PairStatus.FAILED, PairStatus.CANCELLED)


class Tournament(Contest):
    class Format(models.TextChoices):
        ROUND_ROBIN = "round-robin", "Round robin"
        SWISS = "swiss", "Swiss"
        SINGLE_ELIMINATION = "single-elimination", "Single elimination"
        DOUBLE_ELIMINATION = "double-elimination", "Double elimination"

    class Status(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    organiser = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    game = models.CharField(max_length=40)
    format = models.CharField(max_length=20, choices=Format)
    pairs = models.PositiveSmallIntegerField(default=USUAL_PAIRS, help_text="In each series.")
    rounds = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Swiss only.")
    entries_per_user = models.PositiveSmallIntegerField(default=1)
    starts_at = models.DateTimeField(null=True, blank=True)

    # The shape of its game, kept here since the site may lose the game.
    seats = models.PositiveSmallIntegerField(default=2)
    by_score = models.BooleanField(default=False)
    common_seeds = models.JSONField(default=list, help_text="By score, the dice of every series.")

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    start_problem = models.TextField(blank=True, help_text="Why it did not start at its time.")
    round = models.PositiveSmallIntegerField(default=0, help_text="The latest one drawn.")
    withdrawn = models.ManyToManyField(
        Bot, related_name="+", help_text="Bots that 'Enter every active bot' leaves out."
    )
    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True, blank=True)
    ended = models.DateTimeField(null=True, blank=True)

    series_lookup = "fixture__tournament"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:detail", args=[self.pk])

    @classmethod
    def link_to(cls, series: Series) -> tuple[str, str]:
        return series.fixture.tournament.name, series.fixture.get_absolute_url()

    @classmethod
    def formats_for(cls, game: Game) -> list[Format]:
        """Scores can be compared only if they were made against the same field."""
        if game.ranked_by == "score":
            return [cls.Format.ROUND_ROBIN]
        if game.seats > 2:
            return [cls.Format.ROUND_ROBIN, cls.Format.SWISS, cls.Format.SINGLE_ELIMINATION]
        return list(cls.Format)

    def take_shape(self) -> None:
        """From its game as that is now. It refuses a format that cannot apply."""
        game = next((each for each in offered_games() if each.name == self.game), None)
        if game is None:
            raise Refused(f"This site no longer offers {self.game_title}.", code="conflict")
        self.seats, self.by_score = game.seats, game.ranked_by == "score"
        if self.format not in (formats := self.formats_for(game)):
            cause = "There is no such format."
            if self.format in self.Format.values:
                shape = "is ranked by score" if self.by_score else f"has {self.seats} seats"
                cause = f"{game.title} {shape}, so that format cannot apply."
            raise Refused(f"{cause} Choose {' or '.join(formats)}.", field="format")

    @property
    def is_duel(self) -> bool:
        """Whether each series is two bots, of which the one that wins more matches takes it."""
        return self.seats == 2 and not self.by_score

    @property
    def format_in_words(self) -> str:
        return "Best score" if self.seats == 1 else self.get_format_display()

    @property
    def series_word(self) -> str:
        return "heat" if self.seats > 2 else "series"

    @property
    def series_matches(self) -> int:
        return self.pairs * self.seats

    @property
    def game_title(self) -> str:
        return title_of(self.game)

    @property
    def game_is_offered(self) -> bool:
        return self.game in offered_names()

    @property
    def lives(self) -> int | None:
        """The lost series that put a bot out, or None in a format where none does."""
        knock_outs = {self.Format.SINGLE_ELIMINATION.value: 1, self.Format.DOUBLE_ELIMINATION: 2}
        return knock_outs.get(self.format)

    @property
    def most_entries(self) -> int:
        all_meet = self.format == self.Format.ROUND_ROBIN and self.seats > 1
        return MOST_IN_ROUND_ROBIN if all_meet else MOST_ENTRIES

    def is_run_by(self, user: User | AnonymousUser) -> bool:
        return may.run_tournament(user, self.organiser_id)

    def check_run_by(self, user: User) -> None:
        if not self.is_run_by(user):
            message = "Only this tournament's organiser, or staff, can do that."
            raise Refused(message, code="forbidden")

    def check_open(self) -> None:
        if self.status != self.Status.OPEN:
            message = f"This tournament is {self.status}, so it is too late for that."
            raise Refused(message, code="conflict")

    def lock_open(self) -> None:
        """The lock makes a last entry and the start wait for each other."""
        self.lock()
        self.check_open()

    def lock(self) -> None:
        """Read it afresh, and keep other writers out until the transaction ends."""
        self.refresh_from_db(from_queryset=Tournament.objects.select_for_update(no_key=True))

    def stalled_pairs(self) -> PairQuerySet:
        """The pairs that hold the round up until they are retried."""
        undecided = self.fixtures.undecided().values("series")
        return Pair.objects.filter(series__in=undecided, status__in=STALLED)


class EntryQuerySet(models.QuerySet["Entry"]):
    def in_order(self) -> "EntryQuerySet":
        """By seed, or in order of entry before the start."""
        return self.order_by("seed", "id")

    def with_bots(self) -> "EntryQuerySet":
        return self.in_order().select_related("version__bot__owner").defer("version__message")

    def with_players(self) -> list["Entry"]:
        """With `player` and `is_disabled`, which is all that pages need, and far quicker."""
        entries: list[Entry] = [*self.in_order().annotate(is_disabled=F("version__bot__disabled"))]
        versions = Version.objects.filter(pk__in=[entry.version_id for entry in entries])
        today = {row[0]: Player(*row) for row in versions.values_list(*COLUMNS)}
        for entry in entries:
            entry.player = entry.with_kept_names(today[entry.version_id])
        return entries

    def to_disqualify(self) -> "EntryQuerySet":
        return self.filter(version__bot__disabled=True, disqualified=False)


class Entry(KeepsNames):
    """A version's place in a tournament."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    version = models.ForeignKey(Version, models.PROTECT, related_name="entries")
    seed = models.PositiveSmallIntegerField(default=0, help_text="From 1, once it has started.")
    plays_for = models.BigIntegerField(
        null=True, help_text="Its owner or their team, as at the start. Null for the house."
    )
    champion = models.BooleanField(default=False)
    disqualified = models.BooleanField(
        default=False, db_default=False, help_text="Its bot was disabled before the end."
    )

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["tournament", "version"], name="one_entry_a_version")
        ]

    def __str__(self) -> str:
        return f"entry {self.pk}"

    @cached_property
    def player(self) -> Player:
        """Its version, under the names that it had when the tournament ended."""
        return self.with_kept_names(Player.of(self.version))

    def with_kept_names(self, today: Player) -> Player:
        return today._replace(name=self.name, owner=self.owner) if self.owner else today


class FixtureQuerySet(models.QuerySet["Fixture"]):
    def undecided(self) -> "FixtureQuerySet":
        return self.filter(decided_by="")

    def needing_attention(self) -> "FixtureQuerySet":
        """Those that wait for a decision or for pairs, rather than for a worker or a retry."""
        pairs = Pair.objects.filter(series=OuterRef("series"))
        return self.undecided().filter(~Exists(pairs.exclude(status=PairStatus.FINISHED)))

    def in_order(self) -> "FixtureQuerySet":
        return self.order_by("round", "position")


class Fixture(models.Model):
    """A series in its round, or a bye. With more than two seats, pages call it a heat."""

    class DecidedBy(models.TextChoices):
        PLAY = "play"
        SEED = "seed"
        FORFEIT = "forfeit"
        BYE = "bye"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="fixtures")
    round = models.PositiveSmallIntegerField()
    position = models.PositiveSmallIntegerField(help_text="Within its round, from 0.")
    players = models.JSONField(default=list, help_text="Its entries' seeds.")
    series = models.OneToOneField(Series, models.PROTECT, null=True, related_name="fixture")

    decided_by = models.CharField(max_length=10, choices=DecidedBy, blank=True)
    winners = models.JSONField(default=list, help_text="The seeds that won it, or that go on.")
    stored_tally = models.JSONField(default=dict, help_text="Kept once it is decided.")

    objects = FixtureQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "round", "position"], name="one_fixture_a_position"
            )
        ]
        indexes = [models.Index(fields=["tournament", "decided_by"], name="fixture_undecided")]

    def __str__(self) -> str:
        return f"fixture {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("tournaments:series", args=[self.tournament_id, self.pk])

    @cached_property
    def tally(self) -> Tally:
        """Until it is decided, `running.count_matches` sets this."""
        return Tally(**self.stored_tally)

    def decided(self) -> Decided:
        """As the rules take it."""
        return Decided(
            self.round, self.position, self.players, self.winners, self.decided_by, self.tally
        )
