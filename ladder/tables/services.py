"""Opening a table, sitting down at it, playing and leaving."""

import reprlib
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from engine import Game, IllegalAction, apart
from engine.faults import GameFault
from engine.outcome import finishes
from engine.referee import Referee
from engine.registry import load_game
from engine.telling import counted
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.core.validation import check_offered
from ladder.faults import services as faults
from ladder.matches.packing import pack_log
from ladder.ratings import placing
from ladder.roster.models import ConnectedBot, Version
from ladder.tables import admission
from ladder.tables.models import Kind, Program, Seat, Status, Table, TableQuerySet, Visitor

# For each seat but the host's, a bot or else None for a friend. One alone stands for all of them.
Opponents = Sequence[Program | None]

GAME_FAILED = "The table closed, as the game's own code failed. No player is to blame."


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


def new_seed() -> str:
    return secrets.token_hex(16)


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
    if not (own and _change(_if_waiting(table), status=status)):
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
        _change(_if_waiting(table), **_progress(table.referee(), table.programs))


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
    _announce(Table.objects.filter(pk=table.pk))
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


def act(table: Table, visitor: Visitor, *, step: int, actions: Sequence[str]) -> None:
    """Play one action, or several in a row, from the step of that number (the first is 0).

    Where seats move at once, each gives the same number.
    """
    seat, refusals = seat_of(table, visitor), []

    def take_all(referee: Referee) -> None:
        if step != len(referee.steps):
            message = f"The next step is {len(referee.steps)}, not {step}."
            raise Refused(message, code="conflict", field="step")
        take(referee, seat, actions[0])
        try:
            for action in actions[1:]:
                take(referee, seat, action)
        except Refused as refusal:  # those before it stand, or this were a free look at the dice
            refusals.append(refusal)

    play(table, take_all)
    if refusals:
        raise refusals[0]


def hold_back(table: Table, visitor: Visitor) -> None:
    """From now on the site takes this seat's steps in a stand-off."""
    seat = seat_of(table, visitor)

    def hold(referee: Referee) -> None:
        if not stalling_action(referee, seat):
            raise Refused("You have no stand-off to hold back in.", code="conflict")
        seat.holding = True
        seat.save(update_fields=["holding"])

    play(table, hold)


def resign(table: Table, visitor: Visitor) -> None:
    """Before the visitor's first move it closes, unless others can play on. Twice does no harm."""
    if table.status == Status.WAITING and _give_up_seat(table, seat_of(table, visitor)):
        return
    table = table.afresh()
    if (seat := seat_of(table, visitor)).left:
        return
    if table.status == Status.PLAYING and (
        moves_of(seat, table.referee()) or _goes_on_without(table, [seat.number])
    ):
        with suppress(Refused):  # it has just ended
            play(table, lambda referee: referee.resign(seat.number))
    else:
        close(Table.objects.filter(pk=table.pk), because="A player left before their first move.")


def time_out(table: Table, *, because: str) -> None:
    """Stand-ins take over from those who keep other people waiting. Otherwise the table closes."""
    with suppress(Refused, GameFault):
        is_playing = table.status == Status.PLAYING and not table.waits_for_bot
        if is_playing and _goes_on_without(table, table.waiting_for):
            referee = table.referee()
            for number in table.waiting_for:
                referee.forfeit(number, "timeout")
            record(table, referee)
            return
    close(Table.objects.filter(pk=table.pk, revision=table.revision), because=because)


@transaction.atomic
def record(table: Table, referee: Referee) -> bool:
    """Store what was played since the table was read, unless something else was stored first."""
    holding = [seat for seat in table.people if seat.holding]
    while seat := next((each for each in holding if stalling_action(referee, each)), None):
        referee.act(stalling_action(referee, seat), seat.number)
    # One conditional update: of two tabs, or two lanes, only one can play a step.
    unchanged = Table.objects.filter(pk=table.pk, status=Status.PLAYING, revision=table.revision)
    if not _change(unchanged, **_progress(referee, table.programs)):
        return False
    if leaving := [seat.pk for seat in table.staying if seat.number in referee.forfeits]:
        table.seats.filter(pk__in=leaving).update(left=True)
    if table.kind == Kind.RATED and referee.result:
        placing.count(referee.game, referee.log(), [*table.programs.values()])
    return True


def close(tables: TableQuerySet, *, because: str) -> None:
    """Those that are open end with no result, and their seeds stay secret."""
    if ids := list(tables.open().values_list("pk", flat=True)):
        closing = Table.objects.open().filter(pk__in=ids)
        ended = {"status": Status.ABANDONED, "waits_for_bot": False, "on_the_clock": False}
        _change(closing, closed_because=because, waiting_for=[], **ended)
        _announce(Table.objects.filter(rematch__in=ids))


def close_for_fault(table_id: str, fault: GameFault) -> None:
    """Its words may tell a secret of the match, so they are only for staff."""
    faults.note(fault, during="a table")
    close(Table.objects.filter(pk=table_id), because=GAME_FAILED)


def seat_of(table: Table, visitor: Visitor) -> Seat:
    seat = table.seat_of(visitor)
    if seat is None:
        raise Refused("You have no seat at this table.", code="forbidden")
    return seat


def moves_of(seat: Seat, referee: Referee) -> int:
    return sum(step["actor"] == seat.number for step in [*referee.steps, *referee.held])


def stalling_action(referee: Referee, seat: Seat) -> str | None:
    """What holds back for a seat, if it is to act in a stand-off."""
    if seat.number not in referee.waiting or referee.game.stall is None:
        return None
    return referee.game.stall(referee.view(seat.number), referee.actions(seat.number))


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
    _close_unplayable(visitor)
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
    return _progress(Referee.resume(apart.guarded(game), new_seed(), opening=opening), bots, status)


def _close_unplayable(visitor: Visitor) -> None:
    """A table whose rules have gone or changed cannot be left, and must not use up the quota."""
    for table in Table.objects.of(visitor).open():
        try:
            table.referee()
        except Refused as refusal:
            close(Table.objects.filter(pk=table.pk), because=refusal.message)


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
    if not _change(
        _if_waiting(table), **_new_match(table.load_game(), table.programs, Status.WAITING)
    ):
        return False
    table.seats.filter(pk=seat.pk).delete()
    _announce(Table.objects.filter(rematch=table))
    return True


def _goes_on_without(table: Table, numbers: Collection[int]) -> bool:
    stays = any(seat.number not in numbers for seat in table.staying)
    return stays and table.load_game().has_stand_ins


def play(table: Table, change: Callable[[Referee], object]) -> None:
    """Make a change to the match and store it. If another is stored first, make it again."""
    while table.status == Status.PLAYING:
        referee = table.referee()
        try:
            change(referee)
            if record(table, referee):
                return
        except GameFault as fault:
            close_for_fault(table.pk, fault)
            return
        table = table.afresh()
    raise Refused(f"This table is {table.status}, so nobody can move.", code="conflict")


def take(referee: Referee, seat: Seat, action: str) -> None:
    if seat.number not in referee.waiting:
        raise Refused("It is not your turn.", code="conflict")
    try:
        referee.act(action, seat.number)
    except IllegalAction as error:
        unlisted = f"{reprlib.repr(action)} is not legal. The game's rules say what it accepts."
        raise Refused(unlisted if referee.game.accepts else str(error), field="action") from None


def _progress(
    referee: Referee, bots: Mapping[int, Program], status: Status = Status.PLAYING
) -> dict[str, Any]:
    """The table's fields for a match as it stands. It has that `status` unless it is over."""
    log, asked = referee.log(), [bots.get(number) for number in referee.waiting]
    fields = {
        "record": pack_log(log | {"held": referee.held}),
        "step": len(referee.steps),
        "waiting_for": referee.waiting,
        "waits_for_bot": any(isinstance(bot, Version) for bot in asked),
        "on_the_clock": any(isinstance(bot, ConnectedBot) for bot in asked),
        "status": status,
    }
    if not (result := log["result"]):
        return fields
    seats = finishes(referee.game, result)
    return fields | {
        "status": Status.FINISHED,
        "winner": result["winner"],
        "places": [seat.place for seat in seats],
        "scores": [seat.score for seat in seats] if "scores" in result else None,
    }


def _if_waiting(table: Table) -> TableQuerySet:
    return Table.objects.filter(pk=table.pk, status=Status.WAITING)


def _change(tables: TableQuerySet, **fields: Any) -> int:
    return _announce(tables, changed=timezone.now(), idle_seconds=0, **fields)


def _announce(tables: TableQuerySet, **fields: Any) -> int:
    """Their pages hear of it at their next look."""
    return tables.update(revision=F("revision") + 1, **fields)
