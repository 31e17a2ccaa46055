from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse

from ladder.core.leases import Leased, LeasedQuerySet
from ladder.roster.models import NAME_LENGTH, Version


class Draft(models.Model):
    """What is in the editor. The members of a team share its drafts."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    game = models.CharField(max_length=40)
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    base = models.ForeignKey(
        Version, models.PROTECT, null=True, related_name="+", help_text="It has the data files."
    )
    sources = models.BinaryField(help_text="Packed: the text of each Python file, by its name.")
    revision = models.PositiveIntegerField(default=0)
    tab = models.UUIDField(help_text="The page that saved it last.")
    edits = models.PositiveIntegerField(help_text="How many that page had made by then.")
    changed = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name or "unnamed"

    def get_absolute_url(self) -> str:
        return reverse("editor:write", args=[self.game], query={"draft": self.pk})


class TrialQuerySet(LeasedQuerySet["Trial"]):
    def unfinished(self) -> "TrialQuerySet":
        return self.filter(finished=False)


class Trial(Leased):
    """One press of a button that runs a draft. A user has only their last of each kind."""

    class Kind(models.TextChoices):
        MATCH = "match"
        SERIES = "series", "Series against the active version"
        QUESTION = "question", "What the draft would do at a step of the match"

    id = models.UUIDField(primary_key=True, default=uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    game = models.CharField(max_length=40)
    rules = models.PositiveIntegerField()
    terms = models.BinaryField(help_text="Packed: the code, and what to play. Empty once finished.")
    result = models.BinaryField(null=True, help_text="Packed. A series has one as it goes.")
    finished = models.BooleanField(default=False, db_index=True)
    slow = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Leases that have lapsed.")
    waiting_since = models.DateTimeField(db_default=Now())

    objects = TrialQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "kind"], name="one_trial_a_kind")]

    def __str__(self) -> str:
        return f"trial {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("editor:trial", args=[self.pk])
