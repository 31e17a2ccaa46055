"""Connecting a bot, its moves, and what people may ask of it."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from engine import Game
from engine.referee import Referee, chosen_action
from engine.registry import load_game
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.connected.models import Series, Welcome, are_welcome
from ladder.core.errors import Refused
from ladder.core.validation import check_offered, clean_name
from ladder.roster.models import NAME_LENGTH, ONLINE, ConnectedBot, Version
from ladder.roster.versions import lock_owner
from ladder.tables import admission, playing
from ladder.tables import services as tables
from ladder.tables.models import OPEN, Kind, Seat, Table, TableQuerySet, Visitor

MOST_IN_A_SERIES = 20


def check_welcome() -> None:
    if not are_welcome():
        message = "This site does not take connected bots. Its staff can turn them on."
        raise Refused(message, code="forbidden")


@transaction.atomic
def set_welcome(*, given: bool) -> None:
    Welcome.objects.update_or_create(pk=Welcome.ONLY_ROW, defaults={"given": given})
    close_unwelcome()


def close_unwelcome() -> None:
    """A bot that the site turns away cannot move, and must not lose by that."""
    bots = ConnectedBot.objects.all()
    if are_welcome():
        bots = bots.exclude(pk__in=bots.enabled())
    bots.exclude(seen=None).update(seen=None)
    because = "The table closed, as the site no longer takes its connected bot."
    playing.close(Table.objects.filter(seats__connected__in=bots), because=because)


@transaction.atomic
def connect(user: User, *, game: str, name: str) -> tuple[ConnectedBot, bool]:
    """The bot, and whether it had a client. The newest takes over, so a restart never waits."""
    check_welcome()
    check_offered(game)
    name, owner = clean_name(name, of="bot", longest=NAME_LENGTH), user.default_owner
    lock_owner(owner)
    # One that they made before they joined a team is still theirs.
    own = ConnectedBot.objects.filter(owner__in=may.owners_for(user), game=game)
    alike = (each for each in own.order_by("pk") if each.name.casefold() == name.casefold())
    bot = next(alike, None) or ConnectedBot(owner=owner, game=game, name=name)
    _check_enabled(bot)
    if not may.exceed_quotas(user):
        _check_quotas(bot)
    had_client = bot.is_online
    bot.connection, bot.seen = uuid4(), timezone.now()
    bot.save()
    return bot, had_client


def bot_on(connection: UUID, user: User) -> ConnectedBot:
    """The bot of a client that has just been heard."""
    check_welcome()
    own = ConnectedBot.objects.filter(connection=connection, owner__in=may.owners_for(user))
    if not (bot := own.select_related("owner").first()):
        raise Refused(
            "This connection has ended: it was closed, or another client has connected under the"
            " same name. To run two at once, give each a name of its own.",
            code="conflict",
        )
    _check_enabled(bot)
    if not bot.seen or abs(timezone.now() - bot.seen) > ONLINE / 3:  # most polls write nothing
        own.update(seen=timezone.now())
    return bot


def disconnect(bot: ConnectedBot) -> None:
    """Its matches wait for another client, and their clocks run."""
    ConnectedBot.objects.filter(connection=bot.connection).update(connection=None, seen=None)


def tables_of(bot: ConnectedBot) -> TableQuerySet:
    return Table.objects.with_seats().filter(seats__connected=bot)


def seat_of(table: Table, bot: ConnectedBot) -> Seat:
    return next(seat for seat in table.seats.all() if seat.connected_id == bot.pk)


def move(bot: ConnectedBot, *, match: str, number: int, action: str) -> None:
    """Play the bot's move of that number, from 0. Sending one again changes nothing.

    The match's own count of steps would tell of those that the seat may not see.
    """
    table = _table(bot, match)
    seat = seat_of(table, bot)

    def made(referee: Referee) -> list[str]:
        steps = [*referee.steps, *referee.held]
        return [s["action"] for s in steps if s["actor"] == seat.number and "stand_in" not in s]

    def take(referee: Referee) -> None:
        if number != (due := len(made(referee))):
            message = f"The next move is {due}, not {number}."
            raise Refused(message, code="conflict", field="number")
        playing.take(referee, seat, action)

    try:
        playing.play(table, take)
    except Refused:
        if not chosen_action(action, made(table.afresh().referee())[number : number + 1]):
            raise


def resign(bot: ConnectedBot, *, match: str) -> None:
    """A loss even before its first move, or it could choose its rivals and its deals."""
    table = _table(bot, match)
    with suppress(Refused):  # it has ended
        playing.play(table, lambda referee: referee.resign(seat_of(table, bot).number))


def open_table(user: User, bot: ConnectedBot) -> Table:
    """For a person against the bot. The house takes any other seats."""
    game = _game_with_rivals(bot)
    return tables.find_or_open_table(Visitor(user), game=game.name, opponents=[bot, *house(game)])


@transaction.atomic
def challenge(user: User, bot: ConnectedBot, *, version: Version, matches: int) -> Series:
    game = _game_with_rivals(bot)
    house(game)  # which refuses now, if the matches could not begin
    if not (may.act_for(user, version.bot.owner_id) and version.bot.game == bot.game):
        raise Refused(f"Choose one of your own bots of {game.title}.", field="version")
    if reason := version.why_unplayable():
        raise Refused(reason, field="version")
    if not bot.is_online:
        raise Refused(f"{bot} is offline. It can play once its author runs it.", code="conflict")
    lock_owner(version.bot.owner)
    own = Series.objects.filter(bot=bot, version__bot__owner__in=may.owners_for(user))
    if own.unfinished().exists() or own.filter(tables__status__in=OPEN).exists():
        raise Refused(f"Your last challenge of {bot} has yet to finish.", code="quota")
    return Series.objects.create(bot=bot, version=version, matches=matches)


def house(game: Game) -> list[Version]:
    """For the seats that two rivals leave free."""
    usual = admission.usual_opponent(game.name)
    if game.seats > 2 and not usual:
        raise Refused("This game has no house bot to take the free seats.", code="conflict")
    return [usual] * (game.seats - 2) if usual else []


def _game_with_rivals(bot: ConnectedBot) -> Game:
    check_welcome()
    check_offered(bot.game)
    if (game := load_game(bot.game)).seats == 1:
        raise Refused(f"{game.title} has one seat, so nobody can play against {bot}.")
    return game


def _table(bot: ConnectedBot, match: str) -> Table:
    if table := tables_of(bot).filter(pk=match).first():
        return table
    raise Refused(f"{bot} has no such match.", code="not_found", field="match")


def _check_enabled(bot: ConnectedBot) -> None:
    if bot.disabled or not bot.owner.is_active:
        raise Refused(f"Staff have disabled {bot}. Ask them to enable it.", code="forbidden")


def _check_quotas(bot: ConnectedBot) -> None:
    others = ConnectedBot.objects.filter(owner=bot.owner, game=bot.game).exclude(pk=bot.pk)
    # One that is offline still holds its matches' places, which all the site's bots share.
    seated = Seat.objects.filter(table__in=Table.objects.open().exclude(kind=Kind.FRIENDLY))
    busy = others.online() | others.filter(pk__in=seated.values("connected"))
    if busy.count() >= (most := settings.QUOTA_ACTIVE_BOTS):
        message = (
            f"The limit is {most} connected bots online or in a match, in each game."
            " Stop one of yours first, and let its matches end."
        )
        raise Refused(message, code="quota")
    today = others.filter(created__gt=timezone.now() - timedelta(days=1))
    if not bot.pk and today.count() >= (most := settings.QUOTA_UPLOADS_A_DAY):
        message = f"The limit is {most} new connected bots a day. Use a name that you have."
        raise Refused(message, code="quota")
