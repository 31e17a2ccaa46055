from datetime import datetime, timedelta
from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, RegexValidator
from django.db import models
from django.db.models.functions import Lower, Now
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

HOUSE = "house"
DELETED_PREFIX = "deleted-"
USERNAME_LENGTH = 30
USUAL_PLACES = 30
UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
USERNAME_RULE = f"Up to {USERNAME_LENGTH} letters (a to z), digits, dots, dashes and underscores."
A_PERSON = models.Q(deleted=False, is_team=False) & ~models.Q(username=HOUSE)


def refuse_reserved(username: str) -> None:
    if username.lower() == HOUSE or username.lower().startswith(DELETED_PREFIX):
        raise ValidationError("That name is reserved. Choose another.")


class User(AbstractUser):
    # ASCII alone, so that no name can pass for another and both databases agree on letter case.
    username = models.CharField(
        max_length=USERNAME_LENGTH,
        unique=True,
        help_text=USERNAME_RULE,
        validators=[
            RegexValidator(r"\A[A-Za-z0-9_.-]+\Z", "Use only a to z, digits and . - _"),
            RegexValidator(r"[A-Za-z0-9]", "A name needs a letter or a digit."),
            refuse_reserved,
        ],
    )
    deleted = models.BooleanField(default=False, help_text="Only its matches are left.")
    is_assistant = models.BooleanField(
        "teaching assistant", default=False, help_text="Reads the class list, and marks."
    )
    is_team = models.BooleanField(default=False, help_text="It owns bots, and never signs in.")
    team = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="teammates"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_a_name",
                violation_error_message="That name is taken. Choose another.",
            )
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.email = self.email.lower()  # as a password reset looks it up
        super().save(*args, **kwargs)
        if "email" in (kwargs.get("update_fields") or ["email"]):
            # allauth copies the address at each reset, and would go on mailing links to an old one.
            EmailAddress.objects.filter(user=self).exclude(email=self.email).delete()

    def get_absolute_url(self) -> str:
        return reverse("user", args=[self.username])

    @property
    def default_owner(self) -> "User":
        """Whose their uploads are, unless they say otherwise."""
        return self.team or self

    @property
    def side_id(self) -> int:
        """A team and its members are one owner wherever owners compete or share."""
        return self.team_id or self.pk

    @property
    def is_unclaimed(self) -> bool:
        """Whether it was made for someone who has yet to get in, and gives no power."""
        is_used = self.last_login or self.has_usable_password()
        return not (is_used or self.is_staff or self.is_superuser)

    @property
    def is_house(self) -> bool:
        """Whether this is the account that owns the house bots. Nobody can sign in to it."""
        return self.username == HOUSE


class Access(models.Model):
    """Who may join and read. There is one row, and `access.current()` reads it."""

    ONLY_ROW = 1

    class Signup(models.TextChoices):
        OPEN = "open", "Anyone"
        INVITE = "invite", "People with an invitation link"
        CLOSED = "closed", "Nobody: staff make the accounts"

    private = models.BooleanField(default=False, help_text="All reading needs an account.")
    signup = models.CharField(max_length=10, choices=Signup, default=Signup.OPEN)

    class Meta:
        verbose_name_plural = "access"

    def __str__(self) -> str:
        if self.private and self.signup == self.Signup.OPEN:
            return "Reading needs an account, and anyone may make one"
        signup = "by invitation" if self.signup == self.Signup.INVITE else self.signup
        return f"The site is {'private' if self.private else 'public'}, and sign-up is {signup}"


def new_key() -> str:
    """Easy to copy from a projector, and with 59 bits too hard to guess."""
    return "-".join(get_random_string(4, UNMISTAKABLE) for _ in range(3))


def in_two_weeks() -> datetime:
    return timezone.now() + timedelta(weeks=2)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> "InvitationQuerySet":
        return self.filter(places__gt=0, expires__gt=Now())


class Invitation(models.Model):
    """A link that lets some people sign up."""

    key = models.CharField(max_length=40, unique=True, default=new_key, editable=False)
    note = models.CharField(max_length=100, blank=True, help_text="Who it is for. Staff see this.")
    places = models.PositiveIntegerField(
        default=USUAL_PLACES,
        validators=[MaxValueValidator(1_000_000)],  # SQLite would take what PostgreSQL cannot hold
        help_text="Accounts it can still make.",
    )
    expires = models.DateTimeField(default=in_two_weeks)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return self.note or f"invitation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.key])


class Attempt(models.Model):
    """A try at something that `attempts.py` limits."""

    key = models.CharField(max_length=64, db_index=True, help_text="What was tried, and by whom.")
    made = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"attempt {self.pk}"
