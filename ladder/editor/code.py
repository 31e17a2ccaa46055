"""A bot as the editor holds it: the text of its Python files, over the rest of a version."""

import re
from collections.abc import Collection

from django.conf import settings
from msgspec import Struct

from bots.bundle import Bundle
from bots.uploads import BadUpload
from bots.uploads.source import is_source
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.roster.models import Code, Version, VersionQuerySet

# A longer file was written by a program, and would make every save slow. It is kept as data is.
LONGEST_SOURCE = 2**20
FILENAME = "draft.zip"


class Work(Struct):
    """The editor sends this with each request, so what runs is always what is on the screen."""

    game: str
    name: str
    owner: str
    base: int | None
    sources: dict[str, str]

    def check_size(self) -> None:
        try:
            settings.UPLOAD_LIMITS.check_count(len(self.sources))
            size = sum(len(name.encode() + text.encode()) for name, text in self.sources.items())
            settings.UPLOAD_LIMITS.check_upload(size)
        except BadUpload as error:
            raise Refused(str(error), code="too_large") from error
        if not all(re.fullmatch(r"[^\0]{1,500}\.(?i:py)", name) for name in self.sources):
            raise Refused("The editor holds Python files, whose names end in .py.")

    def as_upload(self) -> bytes:
        """A zip for the upload reader, which checks and mends it like any other."""
        base = bundle_of(Version.objects.get(pk=self.base)) if self.base else Bundle({})
        kept = {name: base.files[name] for name in data_files(base)}
        written = {name: text.encode() for name, text in self.sources.items()}
        return Bundle(kept | written, base.entry).pack()


def own_versions(user: User, game: str) -> VersionQuerySet:
    own = Version.objects.filter(bot__owner__in=may.owners_for(user), bot__game=game)
    return own.select_related("bot__owner")


def own_version(user: User, game: str, pk: int) -> Version:
    if version := own_versions(user, game).filter(pk=pk).first():
        return version
    raise Refused("You have no such version in this game.", code="not_found")


def bundle_of(version: Version) -> Bundle:
    return Code.objects.get(pk=version.sha256).bundle()


def sources_of(bundle: Bundle) -> dict[str, str]:
    """The files that can be edited."""
    sources = {}
    for name, content in bundle.files.items():
        if is_source(name) and len(content) <= LONGEST_SOURCE:
            text = content.decode(errors="replace")
            if text.encode() == content:
                sources[name] = text
    return sources


def data_files(bundle: Bundle) -> list[str]:
    return sorted(bundle.files.keys() - sources_of(bundle).keys())


def place_in(error: str, names: Collection[str]) -> tuple[str, int] | None:
    """The file and the line with which the reader's and the sandbox's messages begin."""
    found = re.match(r"(.+?), line (\d{1,9})\b", error)
    return (found[1], int(found[2])) if found and found[1] in names else None
