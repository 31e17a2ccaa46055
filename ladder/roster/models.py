from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from bots.bundle import Bundle, StoredBundle

NAME_LENGTH = 40
ONLINE = timedelta(seconds=30)  # how long a connected bot may be silent

Row = TypeVar("Row", bound=models.Model)


class Code(models.Model):
    """A bundle, kept apart from the rows that lists read. Equal uploads share one."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    archive = models.BinaryField()

    def __str__(self) -> str:
        return self.sha256

    def bundle(self) -> Bundle:
        return Bundle.unpack(bytes(self.archive))


class Listed(models.Manager[Row]):
    """The default, so that nothing finds an unlisted opponent without asking for it."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(unlisted=False)


class BotQuerySet(models.QuerySet["Bot"]):
    def named(self, name: str) -> "Bot | None":
        """Capitals make no difference, except between two bots that differ in nothing else.

        It is compared here because SQLite and PostgreSQL disagree on letter case outside ASCII.
        """
        alike = [bot for bot in self.order_by("pk") if bot.name.casefold() == name.casefold()]
        return min(alike, key=lambda bot: bot.name != name, default=None)


ListedBots = Listed.from_queryset(BotQuerySet)


class Bot(models.Model):
    """A name with an owner and a game."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="bots")
    game = models.CharField(max_length=40, db_index=True)
    name = models.CharField(max_length=NAME_LENGTH)
    disabled = models.BooleanField(default=False)
    returns_with_owner = models.BooleanField(
        default=False, help_text="It is disabled only because its owner is."
    )
    unlisted = models.BooleanField(default=False, help_text="It plays only in assignments.")
    created = models.DateTimeField(auto_now_add=True)

    objects = ListedBots()
    with_unlisted = BotQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "game", "name", "unlisted"], name="one_bot_a_name"
            )
        ]

    def __str__(self) -> str:
        return f"{self.owner.username}/{self.name}"

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.pk])


class VersionQuerySet(models.QuerySet["Version"]):
    def active(self) -> "VersionQuerySet":
        return self.filter(status=Version.Status.ACTIVE)

    def playable(self) -> "VersionQuerySet":
        """Versions that passed their check, and whose bot is not disabled."""
        return self.filter(status__in=Version.PASSED, bot__disabled=False)


ListedVersions = Listed.from_queryset(VersionQuerySet)


class Version(models.Model):
    """One upload of a bot. Its code never changes."""

    class Status(models.TextChoices):
        CHECKING = "checking"
        ACTIVE = "active"
        STANDBY = "standby"
        REJECTED = "rejected"

    PASSED = (Status.ACTIVE, Status.STANDBY)

    bot = models.ForeignKey(Bot, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    status = models.CharField(max_length=10, choices=Status, default=Status.CHECKING, db_index=True)
    activate_on_pass = models.BooleanField(default=False)
    published = models.BooleanField(default=False, help_text="Anyone may read the code.")
    message = models.TextField(blank=True, help_text="For the owner alone.")
    entry = models.TextField(blank=True, help_text="The file that plays, as its author named it.")
    notices = models.JSONField(default=list, blank=True, help_text="How the upload was read.")
    seconds = models.FloatField(null=True, blank=True, help_text="Its own time in one match.")
    unlisted = models.BooleanField(default=False, help_text="As its bot is.")
    created = models.DateTimeField(auto_now_add=True)

    objects = ListedVersions()
    with_unlisted = VersionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["bot", "number"], name="one_version_a_number"),
            models.UniqueConstraint(fields=["bot", "sha256"], name="one_version_a_bundle"),
            models.UniqueConstraint(
                fields=["bot"], condition=models.Q(status="active"), name="one_active_version"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.bot} v{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.bot_id], query={"v": self.number})

    @property
    def playable(self) -> bool:
        return self.status in self.PASSED and not self.bot.disabled

    def why_unplayable(self) -> str:
        """A sentence, or nothing if it is `playable`."""
        if self.playable:
            return ""
        if self.bot.owner.deleted:
            return f"{self} cannot play: its owner has left the site."
        return f"{self} cannot play: it is {'disabled' if self.bot.disabled else self.status}."

    def code(self) -> Code | None:
        """None once its owner has deleted their account."""
        return Code.objects.filter(pk=self.sha256).first()

    def stored_bundle(self) -> StoredBundle:
        """For an arena, which fetches the code only if it has not unpacked it yet."""
        return StoredBundle(self.sha256, lambda: Code.objects.get(pk=self.sha256).bundle())


class ConnectedBotQuerySet(models.QuerySet["ConnectedBot"]):
    def enabled(self) -> "ConnectedBotQuerySet":
        return self.filter(disabled=False, owner__is_active=True)

    def online(self) -> "ConnectedBotQuerySet":
        return self.enabled().filter(seen__gt=timezone.now() - ONLINE)


class ConnectedBot(models.Model):
    """A bot that plays from its author's machine.

    It has no versions, so nothing that takes one can take it: no queue, tournament or assignment.
    """

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    game = models.CharField(max_length=40, db_index=True)
    name = models.CharField(max_length=NAME_LENGTH)
    disabled = models.BooleanField(default=False)
    connection = models.UUIDField(null=True, unique=True, help_text="Of its one client.")
    seen = models.DateTimeField(null=True)
    queued = models.DateTimeField(null=True, help_text="Since when it has waited for a match.")
    created = models.DateTimeField(auto_now_add=True)

    objects = ConnectedBotQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "game", "name"], name="one_connected_bot_a_name"
            )
        ]

    def __str__(self) -> str:
        return f"{self.owner.username}/{self.name} (connected)"

    def get_absolute_url(self) -> str:
        return reverse("connected:bot", args=[self.pk])

    @property
    def is_online(self) -> bool:
        return bool(self.seen and not self.disabled and timezone.now() - self.seen < ONLINE)
