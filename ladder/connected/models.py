from django.conf import settings
from django.db import models
from django.db.models import F

from ladder.roster.models import ConnectedBot, Version
from ladder.tables.models import Table


class Welcome(models.Model):
    """The staff's choice. There is one row, or none until they have chosen."""

    ONLY_ROW = 1

    given = models.BooleanField()

    def __str__(self) -> str:
        return f"Connected bots are {'on' if self.given else 'off'}"


def are_welcome() -> bool:
    """The operator's variable wins over the staff's choice."""
    if settings.CONNECTED is not None:
        return bool(settings.CONNECTED)
    return Welcome.objects.filter(given=True).exists()


class ConnectedSeriesQuerySet(models.QuerySet["Series"]):
    def unfinished(self) -> "ConnectedSeriesQuerySet":
        """Those with matches yet to begin, the oldest first."""
        able = self.filter(version__status__in=Version.PASSED, version__bot__disabled=False)
        return able.filter(begun__lt=F("matches")).order_by("pk")


class Series(models.Model):
    """A challenge of a connected bot by a sandboxed one. Its matches are played one by one."""

    bot = models.ForeignKey(ConnectedBot, models.PROTECT, related_name="+")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    matches = models.PositiveSmallIntegerField()
    begun = models.PositiveSmallIntegerField(default=0)
    tables = models.ManyToManyField(Table, related_name="+")

    objects = ConnectedSeriesQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return f"{self.version} against {self.bot}"
