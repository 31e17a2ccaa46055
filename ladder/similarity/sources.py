"""What an assignment's hand-ins are compared with, and what is left out."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from django.db import models
from markdown_it import MarkdownIt

from bots.house import starter_source
from bots.wasm.starters import LANGUAGES, starter_files
from engine.registry import offered_names
from ladder.accounts.models import HOUSE
from ladder.assignments import handins
from ladder.assignments.models import Assignment
from ladder.roster.models import Version
from ladder.similarity.method.statements import is_source

MOST_CHARACTERS = 200_000


class Origin(models.TextChoices):
    CLASS = "class", "this class"
    PAST = "past", "another term"
    HOUSE = "house", "house bot"
    PUBLISHED = "published", "published"


@dataclass(frozen=True)
class Source:
    version: Version
    origin: Origin
    assignment: Assignment | None = None
    """The one that it was handed in to."""

    @property
    def owner(self) -> str:
        return self.version.bot.owner.username

    def files(self) -> dict[str, str]:
        """Its source code, with the file that plays first, up to MOST_CHARACTERS."""
        if (code := self.version.code()) is None:
            return {}
        bundle, room, files = code.bundle(), MOST_CHARACTERS, {}
        for name in sorted(bundle.files, key=lambda name: (name != bundle.entry, name)):
            if room and is_source(name):
                text = bundle.files[name].decode("utf-8-sig", "replace")
                files[name] = text.replace("\r\n", "\n").replace("\r", "\n")[:room]
                room -= len(files[name])
        return files


class Sources:
    """Only code that those who mark may read: what was handed in, and what anyone may."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.hand_ins = _handed_in(assignment, Origin.CLASS)
        self.by_id = {each.version.pk: each for each in self.hand_ins}
        for each in (*self._past(), *self._published()):
            self.by_id.setdefault(each.version.pk, each)
        owners = handins.members_of(assignment).items()
        self._teams = {(owner.pk, member.user_id) for member, owner in owners if owner}

    @cached_property
    def digest(self) -> str:
        """It changes with anything that could change a share."""
        ids = [each.version.pk for each in self.hand_ins], list(self.by_id)
        return hashlib.sha256(repr((ids, self.starters)).encode()).hexdigest()

    def may_pair(self, hand_in: Source, other: Source) -> bool:
        """Nobody copies from themselves, nor a team from its members."""
        owners = hand_in.version.bot.owner_id, other.version.bot.owner_id
        is_own = owners[0] == owners[1] or owners in self._teams
        return hand_in.origin == Origin.CLASS and not is_own

    @cached_property
    def starters(self) -> list[tuple[str, str]]:
        """The game's, and the code in the instructions, whatever its language."""
        game, starters = self.assignment.game, []
        for block in MarkdownIt().parse(self.assignment.instructions):
            if block.type in ("fence", "code_block"):
                starters += [("given.py", block.content), ("given.c", block.content)]
        if game in offered_names():
            starters.append(("bot.py", starter_source(game)))
            for name, language in LANGUAGES.items():
                starters += [(language.helper, text) for text in starter_files(game, name, "")]
        return starters

    def _past(self) -> list[Source]:
        same_game = Assignment.objects.filter(game=self.assignment.game).select_related("cohort")
        past = same_game.exclude(cohort=self.assignment.cohort).exclude(cohort__archived=None)
        return [source for each in past.order_by("pk") for source in _handed_in(each, Origin.PAST)]

    def _published(self) -> list[Source]:
        versions = Version.objects.filter(
            bot__game=self.assignment.game, published=True, bot__owner__deleted=False
        )
        return [
            Source(each, Origin.HOUSE if each.bot.owner.username == HOUSE else Origin.PUBLISHED)
            for each in versions.select_related("bot__owner").order_by("pk")
        ]


def _handed_in(assignment: Assignment, origin: Origin) -> list[Source]:
    return [Source(each, origin, assignment) for each in handins.handed_in(assignment).values()]
