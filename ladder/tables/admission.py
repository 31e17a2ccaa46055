"""Who is at the door, which bots they may play, and how many tables there may be."""

import math
import secrets
from collections.abc import Sequence
from datetime import timedelta

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from engine import Game
from ladder.accounts import may
from ladder.accounts.models import HOUSE, User
from ladder.core.errors import Refused
from ladder.matches import counters
from ladder.roster.models import ConnectedBot, Version, VersionQuerySet
from ladder.tables.models import OPEN, Kind, Program, Seat, Table, Visitor

GUEST = "guest"
TABLES_AN_HOUR = 120
GUESTS_AN_HOUR = 600  # at one address, which a whole class may share
TABLES_OF_A_CONNECTED_BOT = 2  # with people, at once
# Each strength is the first of its house bots that the game has.
STRENGTHS = {
    "Easy": ["random"],
    "Medium": ["greedy", "search"],
    "Hard": ["expert"],
    "Master": ["master"],
}


def visitor_of(request: HttpRequest) -> Visitor:
    return Visitor(request.user) if isinstance(request.user, User) else guest_of(request)


def guest_of(request: HttpRequest) -> Visitor:
    """Whoever played in this browser without an account, even if someone has since signed in."""
    return Visitor(guest=request.session.get(GUEST, ""))


def about_to_sit(request: HttpRequest) -> Visitor:
    """A guest gets their key now. Their address counts too, since a new key costs nothing."""
    if isinstance(request.user, User):
        return Visitor(request.user)
    address = salted_hmac("tables", get_adapter().get_client_ip(request), algorithm="sha256")
    guest = request.session.setdefault(GUEST, secrets.token_hex(16))
    return Visitor(guest=guest, address=address.hexdigest()[:32])


def opponents(visitor: Visitor, game: str) -> VersionQuerySet:
    playable = Version.objects.playable().filter(bot__game=game).select_related("bot__owner")
    if visitor.user:
        own = Q(bot__owner__in=may.owners_for(visitor.user))
        return playable.filter(Q(status=Version.Status.ACTIVE) | own)
    return playable.active().filter(bot__owner__username=HOUSE)


def strengths(game: str) -> dict[str, Version]:
    house = {version.bot.name: version for version in opponents(Visitor(), game)}
    found = {label: [house[n] for n in names if n in house] for label, names in STRENGTHS.items()}
    return {label: versions[0] for label, versions in found.items() if versions}


def usual_opponent(game: str) -> Version | None:
    house = strengths(game)
    return house.get("Medium") or house.get("Easy")


def check_opponent(visitors: Sequence[Visitor], game: Game, bot: Program) -> None:
    """One of these people must be allowed to play it."""
    if isinstance(bot, ConnectedBot):
        _check_connected(visitors, bot)
        return
    if any(opponents(each, game.name).filter(pk=bot.pk).exists() for each in visitors):
        return
    message = f"A guest can play the house bots of {game.title}. Sign in to play the others."
    if any(each.user for each in visitors):
        message = (
            f"You can play an active bot of {game.title}, or any of your own that passed its check."
        )
    raise Refused(message, field="opponent")


def _check_connected(visitors: Sequence[Visitor], bot: ConnectedBot) -> None:
    if not any(each.user for each in visitors):
        raise Refused("Sign in to play a connected bot.", code="forbidden")
    if not bot.is_online:
        raise Refused(f"{bot} is offline. It can play once its author runs it.", code="conflict")
    its_tables = Table.objects.open().filter(kind=Kind.FRIENDLY, seats__connected=bot)
    if its_tables.count() >= TABLES_OF_A_CONNECTED_BOT:
        raise Refused(f"{bot} is busy with other people. Try again later.", code="quota")


def lock_seating() -> None:
    """Until this transaction ends nobody else sits down, so two cannot take the last place."""
    counters.add("table seats")


def check_site() -> None:
    if not settings.TABLES:
        raise Refused("People cannot play on this site.", code="forbidden")
    if Table.objects.open().filter(kind=Kind.FRIENDLY).count() >= settings.TABLES:
        raise Refused(
            f"The house is full: all {settings.TABLES} tables are taken."
            " Try again in a few minutes.",
            code="unavailable",
            retry_after=60,
        )


def check_visitor(visitor: Visitor) -> None:
    seats = Seat.objects.of(visitor)
    # A table that someone has left stops counting for them only while another person stays at it.
    manned = Seat.objects.people().filter(left=False, table__status__in=OPEN).values("table")
    in_use = seats.filter(table__status__in=OPEN).exclude(left=True, table__in=manned)
    if in_use.count() >= settings.TABLES_EACH:
        raise Refused(
            f"The limit is {settings.TABLES_EACH} open tables for each person."
            " Finish or leave one of yours first.",
            code="quota",
        )

    hourly = TABLES_AN_HOUR
    if not visitor.user:
        seats, hourly = Seat.objects.filter(address=visitor.address), GUESTS_AN_HOUR
        taken = seats.filter(table__status__in=OPEN).values("table").distinct().count()
        if taken >= math.ceil(settings.TABLES / 2):
            raise Refused(
                "Guests on your network have all the tables that they may. Sign in to play.",
                code="quota",
            )
    if seats.filter(table__created__gt=timezone.now() - timedelta(hours=1)).count() >= hourly:
        raise Refused(
            f"The limit is {hourly} new tables an hour. Try again later.",
            code="quota",
            retry_after=600,
        )
