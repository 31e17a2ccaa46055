"""A table's match: taking moves, storing them, and closing it. Seating is in `services.py`."""

import reprlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.db import transaction

from engine import IllegalAction
from engine.faults import GameFault
from engine.outcome import finishes
from engine.referee import Referee
from ladder.core.errors import Refused
from ladder.faults import services as faults
from ladder.matches.packing import pack_log
from ladder.ratings import placing
from ladder.roster.models import ConnectedBot, Version
from ladder.tables.models import Kind, Program, Seat, Status, Table, TableQuerySet, Visitor

GAME_FAILED = "The table closed, as the game's own code failed. No player is to blame."


def act(table: Table, visitor: Visitor, *, step: int, actions: Sequence[str]) -> None:
    """Play one action, or several in a row, from the step of that number (the first is 0).

    Where seats move at once, each gives the same number.
    """
    seat, refusals = seat_of(table, visitor), []

    def take_all(referee: Referee) -> None:
        if step != (due := referee.steps_known(seat.number)):
            raise Refused(f"The next step is {due}, not {step}.", code="conflict", field="step")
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


def time_out(table: Table, *, because: str) -> None:
    """Stand-ins take over from those who keep other people waiting. Otherwise the table closes."""
    with suppress(Refused, GameFault):
        is_playing = table.status == Status.PLAYING and not table.waits_for_bot
        if is_playing and goes_on_without(table, table.waiting_for):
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
    if not unchanged.change(**progress(referee, table.programs)):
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
        closing.change(closed_because=because, waiting_for=[], **ended)
        Table.objects.filter(rematch__in=ids).announce()


def close_for_fault(table_id: str, fault: GameFault) -> None:
    """Its words may tell a secret of the match, so they are only for staff."""
    faults.note(fault, during="a table")
    close(Table.objects.filter(pk=table_id), because=GAME_FAILED)


@contextmanager
def closing_if_unplayable(table_id: str) -> Iterator[None]:
    """Instead of raising, it closes a table whose rules have gone, or have failed."""
    try:
        yield
    except Refused as refusal:
        close(Table.objects.filter(pk=table_id), because=refusal.message)
    except GameFault as fault:
        close_for_fault(table_id, fault)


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


def goes_on_without(table: Table, numbers: Collection[int]) -> bool:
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


def progress(
    referee: Referee, bots: Mapping[int, Program], status: Status = Status.PLAYING
) -> dict[str, Any]:
    """The table's fields for a match as it stands. It has that `status` unless it is over."""
    log, asked = referee.log(), [bots.get(number) for number in referee.waiting]
    fields = {
        "record": pack_log(log | {"held": referee.held}),
        "step": referee.steps_known(),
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
