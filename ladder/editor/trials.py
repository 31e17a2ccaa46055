"""Asking for a trial, and what one is made of. The lane plays it."""

import re
import secrets
import zlib

import msgspec
from django.db import transaction
from msgspec import Struct

from bots.house import house_bots
from engine import load_game
from engine.log import Log
from ladder.accounts.models import HOUSE, User
from ladder.assignments.uploads import open_opponents
from ladder.core.errors import Refused
from ladder.editor import drafts
from ladder.editor.code import Work, own_versions
from ladder.editor.models import Trial
from ladder.matches.packing import pack, unpack
from ladder.roster import versions
from ladder.roster.models import Version
from ladder.submissions.services import check_sandbox

OWN_VERSIONS_OFFERED = 30


class Terms(Struct):
    work: Work
    opponent: int | None = None
    seed: str = ""
    seat: int = 0
    log: Log = {}
    step: int = 0


class Result(Struct, omit_defaults=True):
    words: str = ""
    error: str = ""
    """Why the draft was refused or failed."""
    place: tuple[str, int] | None = None
    notices: list[str] = []
    prints: list[tuple[int, str]] = []
    log: Log = {}
    seat: int = 0
    tally: object = None
    """How far a series has come."""


def terms_of(trial: Trial) -> Terms:
    return msgspec.convert(unpack(trial.terms), Terms)


def result_of(trial: Trial) -> Result:
    return msgspec.convert(unpack(trial.result), Result) if trial.result else Result()


def opponents(user: User, game: str) -> dict[str, list[Version]]:
    """All that this user may play from the editor, under their headings."""
    active = Version.objects.playable().active().filter(bot__game=game).select_related("bot__owner")
    house = active.filter(bot__owner__username=HOUSE, bot__name__in=house_bots(game))
    own = own_versions(user, game).playable().order_by("status", "-pk")
    return {
        "House bots": list(house.order_by("pk")),
        "Your assignment": [each for each in open_opponents(user, game) if each.playable],
        "Your versions": list(own[:OWN_VERSIONS_OFFERED]),
    }


def start_match(*, user: User, work: Work, opponent: int | None, seed: str) -> Trial:
    """The opponent fills every other seat. The seed also chooses the draft's."""
    drafts.check(user, work)
    seats = load_game(work.game).seats
    offered = {each.pk for group in opponents(user, work.game).values() for each in group}
    if seats > 1 and opponent not in offered:
        raise Refused("You cannot play that opponent now. Choose another.", code="forbidden")
    if not re.fullmatch(r"[\w-]{0,64}", seed, re.ASCII):
        raise Refused("A seed has up to 64 letters, digits and hyphens.")
    seed = seed or secrets.token_hex(4)
    terms = Terms(work, opponent if seats > 1 else None, seed, zlib.crc32(seed.encode()) % seats)
    return _start(user, Trial.Kind.MATCH, terms)


def start_series(*, user: User, work: Work) -> Trial:
    """Against the active version of the bot of that name, or else the owner's latest."""
    owner = drafts.check(user, work)
    active = Version.objects.active().filter(bot__owner=owner, bot__game=work.game)
    bot = owner.bots.filter(game=work.game).named(work.name.strip())
    version = active.filter(bot=bot).first() or active.order_by("pk").last()
    if version is None:
        raise Refused(
            "You have no active version to compare with. Submit one, and then change it.",
            code="conflict",
        )
    return _start(user, Trial.Kind.SERIES, Terms(work, version.pk, secrets.token_hex(8)))


def start_question(*, user: User, work: Work, log: Log, seat: int, step: int) -> Trial:
    drafts.check(user, work)
    check_rules(log, work.game)
    return _start(user, Trial.Kind.QUESTION, Terms(work, seat=seat, log=log, step=step))


def check_rules(log: Log, game: str) -> None:
    if (log["game"], log["rules"]) != (game, load_game(game).rules):
        raise Refused("That match had other rules than your code now plays by.", code="conflict")


@transaction.atomic
def _start(user: User, kind: Trial.Kind, terms: Terms) -> Trial:
    """It stops whatever the user had running, so nobody has more than one place in the line."""
    check_sandbox()
    versions.lock_owner(user)
    own = Trial.objects.filter(user=user)
    (own.unfinished() | own.filter(kind=kind)).delete()
    game = load_game(terms.work.game)
    return Trial.objects.create(
        user=user,
        kind=kind,
        game=game.name,
        rules=game.rules,
        terms=pack(terms),
        slow=kind == Trial.Kind.SERIES,
    )
