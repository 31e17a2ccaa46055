import re

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.crypto import get_random_string

from ladder.accounts.models import A_PERSON, UNMISTAKABLE, USERNAME_LENGTH, User

TEXT_LENGTH = 150


def new_key() -> str:
    return get_random_string(24, UNMISTAKABLE)


class CohortQuerySet(models.QuerySet["Cohort"]):
    def current(self) -> "Cohort":
        """The one that is not archived. It is made when first needed, so call this to write."""
        return self.get_or_create(archived=None)[0]


class Cohort(models.Model):
    """One term's class. Once it is archived, its list no longer changes."""

    name = models.CharField(max_length=TEXT_LENGTH, blank=True, help_text="Given on archiving.")
    archived = models.DateTimeField(null=True, blank=True)

    objects = CohortQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                models.ExpressionWrapper(Q(archived=None), models.BooleanField()),
                condition=Q(archived=None),
                name="one_current_cohort",
            )
        ]

    def __str__(self) -> str:
        return self.name or "This term"


class Team(models.Model):
    """A team as the list names it. Its bots belong to `owner`, which nobody can sign in to."""

    cohort = models.ForeignKey(Cohort, models.PROTECT, related_name="teams")
    name = models.CharField(max_length=TEXT_LENGTH)
    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "name"], name="one_team_a_name")]

    def __str__(self) -> str:
        return self.name


def is_made_up(username: str) -> bool:
    """Whether `Names.for_member` gave it. Its member may choose another."""
    return bool(re.fullmatch(f"student-[{UNMISTAKABLE}]{{5}}", username))


class MemberQuerySet(models.QuerySet["Member"]):
    def current(self) -> "MemberQuerySet":
        """This term's list, with those who have left."""
        return self.filter(cohort__archived=None)

    def listed(self) -> "MemberQuerySet":
        return self.select_related("user", "team__owner").order_by(Lower("username"))


class Member(models.Model):
    """A line of the class list. Only those who `may.read_member` see what it says."""

    FIELDS = ("username", "student_id", "name", "email", "section", "team")
    KEYS = ("username", "student_id", "email")  # no two members of a cohort share one

    class Status(models.TextChoices):
        INVITED = "invited"
        JOINED = "joined"
        UNCONFIRMED = "unconfirmed"
        LEFT = "left"

    cohort = models.ForeignKey(Cohort, models.PROTECT, related_name="members")
    username = models.CharField(max_length=USERNAME_LENGTH)
    chose_username = models.BooleanField(default=False, help_text="So it is not the school's.")
    student_id = models.CharField(max_length=TEXT_LENGTH, blank=True)
    canvas_id = models.CharField(max_length=TEXT_LENGTH, blank=True, help_text="For its gradebook.")
    name = models.CharField(max_length=TEXT_LENGTH, blank=True)
    email = models.EmailField(blank=True)
    section = models.CharField(max_length=TEXT_LENGTH, blank=True)
    team = models.ForeignKey(Team, models.PROTECT, null=True, blank=True, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="memberships",
        help_text="Empty until staff confirm that the account with this username is theirs.",
    )
    key = models.CharField(
        max_length=40, blank=True, db_index=True, help_text="Of their link, until it is used."
    )
    mailed = models.DateTimeField(null=True, blank=True, help_text="When the link was sent.")
    left = models.BooleanField(default=False, help_text="They have left the course.")

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cohort", "username"], name="one_member_a_name"),
            models.UniqueConstraint(fields=["cohort", "user"], name="one_member_an_account"),
        ]

    def __str__(self) -> str:
        return self.username

    def get_absolute_url(self) -> str:
        return reverse("classes:member", args=[self.pk])

    @property
    def status(self) -> str:
        if self.left:
            return self.Status.LEFT
        if self.user is None:
            return self.Status.UNCONFIRMED
        return self.Status.INVITED if self.user.is_unclaimed else self.Status.JOINED

    @property
    def link(self) -> str:
        """The path that opens their account, or nothing once it is theirs by any other way."""
        user = self.user
        is_open = self.key and not self.left and user and user.is_active and user.is_unclaimed
        return reverse("classes:claim", args=[self.key]) if is_open else ""

    @property
    def owner(self) -> User | None:
        """Whose uploads count as theirs: their team's, or else their own."""
        if self.user is None or self.left:
            return None
        return self.team.owner if self.team else self.user

    @property
    def school_username(self) -> str:
        """Their username if the list gave it, and not if we or they made it up."""
        return "" if self.chose_username or is_made_up(self.username) else self.username

    def namesake(self) -> User | None:
        """The account that has their username, while staff have yet to say that it is theirs."""
        alike = User.objects.filter(A_PERSON, username__iexact=self.username)
        return None if self.user else alike.first()

    def imported(self) -> dict[str, str]:
        """All that an import may set."""
        return self.fields() | {"canvas_id": self.canvas_id}

    def fields(self) -> dict[str, str]:
        """The columns of the list, as text."""
        return {field: str(getattr(self, field) or "") for field in self.FIELDS}
