"""A version as lists and logs name it. A long list of these loads far quicker than of models."""

import re
from operator import attrgetter
from typing import NamedTuple

from django.urls import reverse

from ladder.roster.models import Bot, Version

# Where a version has each of a player's fields.
COLUMNS = (
    *("id", "number", "bot_id", "bot__name", "bot__owner__username"),
    *("bot__owner_id", "sha256", "entry"),
)


class Player(NamedTuple):
    version_id: int
    version_number: int
    bot_id: int
    name: str
    owner: str
    owner_id: int
    sha256: str
    entry: str

    @classmethod
    def of(cls, version: Version) -> "Player":
        return cls(*(attrgetter(column.replace("__", "."))(version) for column in COLUMNS))

    def __str__(self) -> str:
        return f"{self.owner}/{self.name} v{self.version_number}"

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.bot_id], query={"v": self.version_number})

    def in_log(self) -> dict[str, object]:
        return {
            "name": self.name,
            "version": self.version_number,
            "sha256": self.sha256,
            "owner": self.owner,
            "version_id": self.version_id,
        }


def called(label: str) -> list[Bot] | list[Version]:
    """The bots that pages write as `owner/name`, or the versions as `owner/name v3`.

    There is at most one in each game.
    """
    owner, _, name = label.partition("/")
    own = Bot.objects.filter(owner__username__iexact=owner.strip())
    games = own.values_list("game", flat=True).distinct()

    def bots(name: str) -> list[Bot]:
        return [bot for game in games if (bot := own.filter(game=game).named(name.strip()))]

    numbered = re.fullmatch(r"(.+)\sv([0-9]{1,9})", name)
    if (found := bots(name)) or not numbered:
        return found
    return list(Version.objects.filter(bot__in=bots(numbered[1]), number=int(numbered[2])))
