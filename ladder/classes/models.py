from django.conf import settings
from django.db import models
from django.db.models import Q

from ladder.accounts.models import USERNAME_LENGTH, User

TEXT_LENGTH = 150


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


class MemberQuerySet(models.QuerySet["Member"]):
    def current(self) -> "MemberQuerySet":
        """This term's list, with those who have left."""
        return self.filter(cohort__archived=None)

    def listed(self) -> "MemberQuerySet":
        return self.select_related("user", "team__owner").order_by("username")


class Member(models.Model):
    """A line of the class list. Only those who `may.read_member` see what it says."""

    FIELDS = ("username", "student_id", "name", "email", "section", "team")

    cohort = models.ForeignKey(Cohort, models.PROTECT, related_name="members")
    username = models.CharField(max_length=USERNAME_LENGTH)
    student_id = models.CharField(max_length=TEXT_LENGTH, blank=True)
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

    @property
    def owner(self) -> User | None:
        """Whose uploads count as theirs: their team's, or else their own."""
        if self.user is None or self.left:
            return None
        return self.team.owner if self.team else self.user

    def fields(self) -> dict[str, str]:
        """The columns of the list, as text."""
        return {field: str(getattr(self, field) or "") for field in self.FIELDS}
