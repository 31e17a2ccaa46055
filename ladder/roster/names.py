"""Names that a closed season or an ended tournament keeps, whatever is renamed afterwards."""

from typing import Any

from django.db import models
from django.db.models import OuterRef, Subquery

from ladder.accounts.models import USERNAME_LENGTH, User
from ladder.roster.models import NAME_LENGTH, Bot, Version


class KeepsNames(models.Model):
    """A version, with what its bot and owner were called. Those are empty until they are kept."""

    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH, blank=True, db_default="", default="")
    owner = models.CharField(max_length=USERNAME_LENGTH, blank=True, db_default="", default="")

    class Meta:
        abstract = True


def keep(rows: models.QuerySet[Any]) -> None:
    """Give today's names to those of the rows that have none."""
    _write(rows.filter(owner=""))


def correct(bot: Bot) -> None:
    """Put today's names in place of all that were kept for this bot."""
    for model in KeepsNames.__subclasses__():
        _write(model._default_manager.filter(version__bot=bot).exclude(owner=""))


def erase(deleted: User) -> None:
    """In rows that have none too, or a tournament that ends just now could keep the old ones."""
    for model in KeepsNames.__subclasses__():
        _write(model._default_manager.filter(version__bot__owner=deleted))


def _write(rows: models.QuerySet[Any]) -> None:
    version = Version.objects.filter(pk=OuterRef("version"))
    rows.update(
        name=Subquery(version.values("bot__name")),
        owner=Subquery(version.values("bot__owner__username")),
    )
