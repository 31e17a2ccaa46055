"""Opening a table, sitting down at it and leaving. Its match is in `playing.py`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction

from engine import Game, apart
from engine.referee import Referee
from engine.registry import load_game
from engine.telling import counted
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.core.validation import check_offered
from ladder.matches.queue import new_seed
from ladder.roster.models import Version
from ladder.tables import admission
from ladder.tables.models import Kind, Program, Seat, Status, Table, TableQuerySet, Visitor
from ladder.tables.playing import (
    close,
    closing_if_unplayable,
    goes_on_without,
    moves_of,
    play,
    progress,
    seat_of,
)

# For each seat but the host's, a bot or else None for a friend. One alone stands for all of them.
Opponents = Sequence[Program | None]


def open_table(visitor: Visitor, *, game: str, opponents: Opponents = (None,)) -> Table:
    """With the visitor in seat 0. It waits until each seat is taken."""
    offered = _offered(game)
    with transaction.atomic():
        bots = _bots_by_seat(offered, opponents)
        admission.lock_seating()
        for bot in set(bots.values()):
            admission.check_opponent([visitor], offered, bot)
        return _open(visitor, 0, offered, bots)


def open_between_bots(game: Game, lineup: Sequence[Program], kind: Kind) -> Table:
    """With no person. The caller has locked the seating, and knows that there is room."""
    return _create(game, dict(enumerate(lineup)), Status.PLAYING, kind)


def find_or_open_table(visitor: Visitor, *, game: str, opponents: Opponents) -> Table:
    """Pressing Play again leads back to a like table at which the visitor has not moved yet."""
    bots = _bots_by_seat(_offered(game), opponents)
    with transaction.atomic():
        admission.lock_seating()
        for table in Table.objects.of(visitor).open().filter(game=game, previous=None).with_seats():
            is_alike = table.programs == bots and len(table.people) == 1
            with suppress(Refused):
                if is_alike and not moves_of(seat_of(table, visitor), table.referee()):
                    return table
        return open_table(visitor, game=game, opponents=opponents)


@transaction.atomic
def join(table: Table, visitor: Visitor) -> None:
    """Take a free seat. Someone who has a seat already keeps it."""
    admission.lock_seating()
    if table.seats.of(visitor).exists():
        return
    free = table.free_seats()
    if table.previous:
        if not (before := table.previous.seat_of(visitor)):
            raise Refused("This table is a rematch, and is kept for its players.", code="forbidden")
        own = [number for number in free if number == _next_seat(table.previous, before.number)]
    else:
        own = free
    status = Status.WAITING if free[1:] else Status.PLAYING
    if not (own and _if_waiting(table).change(status=status)):
        raise Refused("This table has no free seat.", code="conflict")
    admission.check_visitor(visitor)
    _sit(table, own[0], visitor)


@transaction.atomic
def fill(table: Table, visitor: Visitor) -> None:
    """The host stops waiting, and a house bot takes each free seat."""
    if seat_of(table, visitor) != table.people[0]:
        raise Refused("Only the person who opened the table can start it.", code="forbidden")
    if not (version := admission.usual_opponent(table.game)):
        raise Refused("This game has no house bot to take the free seats.", code="conflict")
    admission.lock_seating()
    if _if_waiting(table).exists():
        for number in table.free_seats():
            table.seats.create(number=number, version=version)
        table = table.afresh()
        _if_waiting(table).change(**progress(table.referee(), table.programs))


@transaction.atomic
def rematch(table: Table, visitor: Visitor) -> Table:
    """The first to ask opens the next table, and the others join it by asking too."""
    seat_of(table, visitor)
    if table.status != Status.FINISHED:
        raise Refused("A rematch follows a finished match.", code="conflict")
    admission.lock_seating()
    table = last_rematch(table)
    asked = Table.objects.filter(previous=table)
    asked.filter(status=Status.ABANDONED).update(previous=None)
    if following := asked.first():
        join(following, visitor)
        return following

    game = _offered(table.game)
    if game.seats != len(table.places):
        raise Refused(f"{game.title} now has {counted(game.seats, 'seat')}.", code="conflict")
    for bot in set(table.programs.values()):
        admission.check_opponent([seat.visitor for seat in table.people], game, bot)
    bots = {_next_seat(table, number): bot for number, bot in table.programs.items()}
    Table.objects.filter(pk=table.pk).announce()
    return _open(visitor, _next_seat(table, seat_of(table, visitor).number), game, bots, table)


def last_rematch(table: Table) -> Table:
    """The last finished one of the rematches that followed a table, or else that table."""
    while later := Table.objects.filter(previous=table, status=Status.FINISHED).first():
        table = later
    return table


def keep_table(table: Table, guest: Visitor, user: User) -> None:
    """Move a guest's seat to an account, unless that has a seat there too and would see both.

    It still counts against the guest's address, or this would be a way round every limit.
    """
    seat = table.seats.of(guest).filter(table__in=Table.objects.without(Visitor(user)))
    seat.update(user=user, guest="")


def resign(table: Table, visitor: Visitor) -> None:
    """Before the visitor's first move it closes, unless others can play on. Twice does no harm."""
    if table.status == Status.WAITING and _give_up_seat(table, seat_of(table, visitor)):
        return
    table = table.afresh()
    if (seat := seat_of(table, visitor)).left:
        return
    if table.status == Status.PLAYING and (
        moves_of(seat, table.referee()) or goes_on_without(table, [seat.number])
    ):
        with suppress(Refused):  # it has just ended
            play(table, lambda referee: referee.resign(seat.number))
    else:
        close(Table.objects.filter(pk=table.pk), because="A player left before their first move.")


def _offered(game: str) -> Game:
    check_offered(game)
    offered = load_game(game)
    if apart.runs_apart(offered):  # so that a start which hangs does so outside any transaction
        _new_match(offered, {}, Status.WAITING)
    return offered


def _bots_by_seat(game: Game, opponents: Opponents) -> dict[int, Program]:
    others = game.seats - 1
    if len(opponents) == 1 and (others or not opponents[0]):
        opponents = [*opponents] * others
    if len(opponents) != others:
        takes = f"{game.title} has {counted(game.seats, 'seat')}, so it takes"
        message = f"{takes} {counted(others, 'opponent')}, not {len(opponents)}."
        raise Refused(message, field="opponents")
    return {number: bot for number, bot in enumerate(opponents, 1) if bot}


def _open(
    visitor: Visitor,
    number: int,
    game: Game,
    bots: Mapping[int, Program],
    previous: Table | None = None,
) -> Table:
    """The caller has locked the seating."""
    # A table whose rules have gone or changed cannot be left, and must not use up the quota.
    for own in Table.objects.of(visitor).open():
        with closing_if_unplayable(own.pk):
            own.referee()
    admission.check_site()
    admission.check_visitor(visitor)
    status = Status.WAITING if len(bots) + 1 < game.seats else Status.PLAYING
    table = _create(game, bots, status, Kind.FRIENDLY, previous)
    _sit(table, number, visitor)
    return table


def _create(
    game: Game,
    bots: Mapping[int, Program],
    status: Status,
    kind: Kind,
    previous: Table | None = None,
) -> Table:
    table = Table.objects.create(
        kind=kind,
        game=game.name,
        rules=game.rules,
        bot_limits=asdict(settings.MATCH_LIMITS),
        previous=previous,
        **_new_match(game, bots, status, opening=kind != Kind.FRIENDLY),
    )
    for number, bot in bots.items():
        if isinstance(bot, Version):
            table.seats.create(number=number, version=bot)
        else:
            table.seats.create(number=number, connected=bot)
    return table


def _new_match(
    game: Game, bots: Mapping[int, Program], status: Status, *, opening: bool = False
) -> dict[str, Any]:
    return progress(Referee.resume(apart.guarded(game), new_seed(), opening=opening), bots, status)


def _next_seat(table: Table, number: int) -> int:
    """In the rematch of a finished table, where everyone moves up by one."""
    return (number - 1) % len(table.places)


def _sit(table: Table, number: int, visitor: Visitor) -> None:
    table.seats.create(
        number=number, user=visitor.user, guest=visitor.guest, address=visitor.address
    )


@transaction.atomic
def _give_up_seat(table: Table, seat: Seat) -> bool:
    """If others are waiting there too. It is dealt anew, since the seat has seen its secrets."""
    admission.lock_seating()
    if not table.seats.people().exclude(pk=seat.pk).exists():
        return False
    if not _if_waiting(table).change(
        **_new_match(table.load_game(), table.programs, Status.WAITING)
    ):
        return False
    table.seats.filter(pk=seat.pk).delete()
    Table.objects.filter(rematch=table).announce()
    return True


def _if_waiting(table: Table) -> TableQuerySet:
    return Table.objects.filter(pk=table.pk, status=Status.WAITING)
