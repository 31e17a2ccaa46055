"""Assignments and their marks.

A model that holds a secret leaves it out of its default manager, and so out of
`assignment.opponents` and `assignment.results` too. Code that needs the secret asks for it by name.
"""

import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from engine.registry import find_game
from ladder.classes.models import Cohort, Member
from ladder.matches.models import Pair
from ladder.roster.models import Version

NAME_LENGTH = 80
USER = settings.AUTH_USER_MODEL


def new_secret() -> str:
    return secrets.token_hex(16)


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def current(self) -> "AssignmentQuerySet":
        return self.filter(cohort__archived=None)

    def unreleased(self) -> "AssignmentQuerySet":
        return self.current().filter(released=None)


class Assignment(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        MARKING = "marking"
        MARKED = "marked"
        RELEASED = "released"

    cohort = models.ForeignKey(Cohort, models.PROTECT, related_name="assignments")
    name = models.CharField(max_length=NAME_LENGTH)
    game = models.CharField(max_length=40)
    instructions = models.TextField(blank=True, help_text="Markdown.")
    pairs = models.PositiveIntegerField(help_text="Seeds against each opponent.")
    secret = models.CharField(max_length=32, default=new_secret, help_text="Its seeds come of it.")

    opened = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField()
    closed = models.BooleanField(default=False, help_text="Its candidates have been listed.")
    marked = models.DateTimeField(null=True, help_text="Emptied by all that may change a mark.")
    released = models.DateTimeField(null=True)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cohort", "name"], name="one_assignment_a_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("assignments:detail", args=[self.pk])

    @property
    def status(self) -> Status:
        if self.released:
            return self.Status.RELEASED
        if timezone.now() <= self.deadline:
            return self.Status.OPEN
        return self.Status.MARKED if self.marked else self.Status.MARKING

    @property
    def by_score(self) -> bool:
        game = find_game(self.game)
        return game is not None and game.ranked_by == "score"

    @property
    def open_ids(self) -> list[int]:
        """Of the versions that are its open opponents."""
        versions = self.opponents.exclude(version=None).order_by("pk")
        return list(versions.values_list("version", flat=True))

    def lock(self) -> None:
        """Make other changes to it wait for this transaction, and read it afresh."""
        self.refresh_from_db(from_queryset=Assignment.objects.select_for_update(no_key=True))

    def all_opponents(self) -> list["Opponent"]:
        """With the hidden ones."""
        rows = Opponent.with_hidden.filter(assignment=self).select_related("version__bot__owner")
        return list(rows.order_by("hidden", "pk"))


class OpenOpponents(models.Manager["Opponent"]):
    def get_queryset(self) -> models.QuerySet["Opponent"]:
        return super().get_queryset().filter(hidden=False)


class Opponent(models.Model):
    """What fills the other seats, and what a score against it is worth: see scoring.py."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="opponents")
    version = models.ForeignKey(
        Version, models.PROTECT, null=True, related_name="+", help_text="Null with one seat."
    )
    hidden = models.BooleanField(default=False)
    points = models.FloatField(null=True)
    zero_at = models.FloatField(null=True, help_text="The score that earns none of the points.")
    full_at = models.FloatField(null=True, help_text="The score that earns them all.")

    objects = OpenOpponents()
    with_hidden = models.Manager["Opponent"]()

    def __str__(self) -> str:
        return str(self.version or "Playing alone")


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    owner = models.ForeignKey(USER, models.PROTECT, related_name="+")
    members = models.ManyToManyField(
        Member, related_name="extensions", help_text="Whom it was given for, and follows."
    )
    deadline = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "owner"], name="one_extension_an_owner")
        ]

    def __str__(self) -> str:
        return f"extension {self.pk}"


class Arrival(models.Model):
    """An upload. Code that was sent before makes no new version, but it arrives again."""

    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    arrived = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"arrival {self.pk}"


class Choice(models.Model):
    """An owner's word on what to mark. Their last one holds."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="choices")
    owner = models.ForeignKey(USER, models.PROTECT, related_name="+")
    version = models.ForeignKey(
        Version, models.PROTECT, null=True, related_name="+", help_text="Null for their latest."
    )
    made = models.DateTimeField()

    def __str__(self) -> str:
        return f"choice {self.pk}"


class Candidate(models.Model):
    """Whose work counted for a member at the deadline. A later change of team leaves it alone."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="candidates")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    owner = models.ForeignKey(USER, models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "member"], name="one_candidate_a_member")
        ]

    def __str__(self) -> str:
        return f"candidate {self.pk}"


class HandIn(models.Model):
    """What an owner handed in, fixed once their time was up. Only gradebook.py shows its mark."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    owner = models.ForeignKey(USER, models.PROTECT, related_name="+")
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    settled = models.BooleanField(default=False, help_text="What follows is up to date.")
    score = models.FloatField(null=True)
    margin = models.FloatField(null=True, help_text="Half of the score's 95% interval.")
    mark = models.FloatField(null=True)
    problem = models.TextField(blank=True, help_text="Why it could not be marked.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "owner"], name="one_hand_in_an_owner")
        ]

    def __str__(self) -> str:
        return f"hand-in {self.pk}"


class PracticeResults(models.Manager["Result"]):
    def get_queryset(self) -> models.QuerySet["Result"]:
        return super().get_queryset().filter(practice=True, opponent__hidden=False)


class Result(models.Model):
    """How one bundle did against one opponent on one seed, whoever handed it in.

    Its pair leaves no `Match`, so no list, export, rating or statistic of matches can hold it.
    """

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="results")
    sha256 = models.CharField(max_length=64)
    opponent = models.ForeignKey(Opponent, models.CASCADE, related_name="+")
    practice = models.BooleanField()
    number = models.PositiveIntegerField(help_text="Which seed, from 0.")
    pair = models.OneToOneField(Pair, models.PROTECT, related_name="+")

    finished = models.DateTimeField(null=True)
    score = models.FloatField(null=True, help_text="Null if none of its matches counts.")
    forfeits = models.PositiveSmallIntegerField(default=0)
    opponent_forfeits = models.PositiveSmallIntegerField(default=0)

    objects = PracticeResults()
    with_marking = models.Manager["Result"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "practice", "sha256", "opponent", "number"],
                name="one_result_a_seed",
            )
        ]
        indexes = [
            models.Index(
                fields=["assignment"], condition=models.Q(finished=None), name="result_awaited"
            )
        ]

    def __str__(self) -> str:
        return f"result {self.pk}"


class Recording(models.Model):
    """One match of a result, packed as other matches' logs and output are."""

    result = models.ForeignKey(Result, models.CASCADE, related_name="recordings")
    leg = models.PositiveSmallIntegerField()
    log = models.BinaryField()
    reports = models.BinaryField(help_text="What each seat printed, and why it forfeited.")

    def __str__(self) -> str:
        return f"recording {self.pk}"


class Review(models.Model):
    """What staff say of a member's work. Marking never writes here."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    override = models.FloatField(null=True)
    reason = models.TextField(blank=True, help_text="For the override. Only staff read it.")
    feedback = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "member"], name="one_review_a_member")
        ]

    def __str__(self) -> str:
        return f"review {self.pk}"


class Change(models.Model):
    """A line of the record, which only staff read. It goes with the account that it is about."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    by = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    owner = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    text = models.TextField()
    made = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text
