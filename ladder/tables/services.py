"""Opening a table, sitting down at it, playing and leaving."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from engine import IllegalAction
from engine.referee import Referee
from engine.registry import load_game
from ladder.core.errors import Refused
from ladder.core.validation import check_offered
from ladder.matches.packing import pack_log
from ladder.roster.models import Version
from ladder.tables import opponents, quotas
from ladder.tables.models import Seat, Status, Table, TableQuerySet
from ladder.tables.visitors import Visitor


@transaction.atomic
def open_table(
    visitor: Visitor, *, game: str, opponent: Version | None = None, previous: Table | None = None
) -> Table:
    """Without an opponent it waits for a friend. A rematch of `previous` swaps the seats."""
    check_offered(game)
    offered = load_game(game)
    if opponent and not opponents.open_to(visitor, game).filter(pk=opponent.pk).exists():
        raise Refused(opponents.who_may_be_played(visitor, offered), field="opponent")
    quotas.lock_seating()
    _close_unplayable(visitor)
    quotas.check_site()
    quotas.check_visitor(visitor)

    referee = Referee.resume(offered, new_seed(), opening=False)
    progress = _progress(referee)
    if not opponent:
        progress["status"] = Status.WAITING
    table = Table.objects.create(
        game=game,
        rules=offered.rules,
        bot_limits=asdict(settings.MATCH_LIMITS),
        previous=previous,
        **progress,
    )
    number = 1 - _seat(previous, visitor).number if previous else 0
    _sit(table, number, visitor)
    if opponent:
        table.seats.create(number=1 - number, version=opponent)
    return table


def find_or_open_table(visitor: Visitor, *, game: str, opponent: Version | None) -> Table:
    """Pressing Play again leads back to a like table at which the visitor has not moved yet."""
    for table in Table.objects.of(visitor).open().filter(game=game, previous=None).with_seats():
        bot = table.bot_seat
        is_alike = (
            bot.version == opponent if bot else not opponent and table.status == Status.WAITING
        )
        with suppress(Refused):
            if is_alike and not moves_of(_seat(table, visitor), table.referee()):
                return table
    return open_table(visitor, game=game, opponent=opponent)


def new_seed() -> str:
    return secrets.token_hex(16)


@transaction.atomic
def join(table: Table, visitor: Visitor) -> None:
    """Take the free seat. Someone who has a seat already keeps it."""
    quotas.lock_seating()
    if table.seats.of(visitor).exists():
        return
    if table.previous and not table.previous.seat_of(visitor):
        raise Refused("This table is a rematch, and is kept for its two players.", code="forbidden")
    waiting = Table.objects.filter(pk=table.pk, status=Status.WAITING)
    if not _change(waiting, status=Status.PLAYING):
        raise Refused("This table has no free seat.", code="conflict")
    quotas.check_visitor(visitor)
    _sit(table, 1 - table.seats.get().number, visitor)


@transaction.atomic
def rematch(table: Table, visitor: Visitor) -> Table:
    """The first to ask opens the next table, and the other player joins it by asking too."""
    _seat(table, visitor)
    if table.status != Status.FINISHED:
        raise Refused("A rematch follows a finished match.", code="conflict")
    quotas.lock_seating()
    asked = Table.objects.filter(previous=table)
    asked.filter(status=Status.ABANDONED).update(previous=None)
    if following := asked.first():
        join(following, visitor)
        return following
    opponent = table.bot_seat.version if table.bot_seat else None
    _change(Table.objects.filter(pk=table.pk))
    return open_table(visitor, game=table.game, opponent=opponent, previous=table)


def act(table: Table, visitor: Visitor, *, step: int, actions: Sequence[str]) -> None:
    """Play one action, or several in a row, from the step of that number (the first is 0)."""
    seat = _seat(table, visitor)
    _check_playing(table)
    if step != table.step:
        raise Refused(f"The next step is {table.step}, not {step}.", code="conflict", field="step")
    referee = table.referee()
    try:
        for action in actions:
            if referee.actor != seat.number:
                raise Refused("It is not your turn.", code="conflict")
            referee.act(action)
    except IllegalAction as error:
        raise Refused(str(error), field="action") from None
    finally:
        # The actions before a refused one stand, or a refusal would be a free look at the dice.
        if len(referee.steps) > step and not record(table, referee):
            raise Refused(f"Step {step} has just been played.", code="conflict", field="step")


@transaction.atomic
def hold_back(table: Table, visitor: Visitor) -> None:
    """From now on the site takes this seat's steps in a stand-off."""
    seat = _seat(table, visitor)
    _check_playing(table)
    referee = table.referee()
    if referee.actor != seat.number or not stalling_action(referee):
        raise Refused("You have no stand-off to hold back in.", code="conflict")
    seat.holding = True
    seat.save(update_fields=["holding"])
    if not record(table, referee):
        raise Refused("The table has moved on.", code="conflict")


def resign(table: Table, visitor: Visitor) -> None:
    """A table at which the visitor has not moved yet just closes. Asking twice does no harm."""
    seat = _seat(table, visitor)
    while table.status == Status.PLAYING and moves_of(seat, referee := table.referee()):
        referee.resign(seat.number)
        if record(table, referee):
            return
        table.refresh_from_db()
    close(Table.objects.filter(pk=table.pk), because="A player left before their first move.")


def moves_of(seat: Seat, referee: Referee) -> int:
    return sum(step["actor"] == seat.number for step in referee.steps)


def stalling_action(referee: Referee) -> str | None:
    """What holds back for the seat that is to act, if this is a stand-off."""
    if referee.actor is None or referee.game.stall is None:
        return None
    return referee.game.stall(referee.view(referee.actor), referee.actions())


def record(table: Table, referee: Referee) -> bool:
    """Store what was played since the table was read, unless something else was stored first."""
    holding = {seat.number for seat in table.seats.all() if seat.holding}
    while referee.actor in holding and (action := stalling_action(referee)):
        referee.act(action)
    # One conditional update: of two tabs, or two lanes, only one can play a step.
    unchanged = Table.objects.filter(pk=table.pk, status=Status.PLAYING, step=table.step)
    return bool(_change(unchanged, **_progress(referee)))


def close(tables: TableQuerySet, *, because: str) -> None:
    """Those that are open end with no result, and their seeds stay secret."""
    _change(tables.open(), status=Status.ABANDONED, actor=None, closed_because=because)


def _close_unplayable(visitor: Visitor) -> None:
    """A table whose rules have gone or changed cannot be left, and must not use up the quota."""
    for table in Table.objects.of(visitor).open():
        try:
            table.referee()
        except Refused as refusal:
            close(Table.objects.filter(pk=table.pk), because=refusal.message)


def _seat(table: Table, visitor: Visitor) -> Seat:
    seat = table.seat_of(visitor)
    if seat is None:
        raise Refused("You have no seat at this table.", code="forbidden")
    return seat


def _sit(table: Table, number: int, visitor: Visitor) -> None:
    table.seats.create(
        number=number, user=visitor.user, guest=visitor.guest, address=visitor.address
    )


def _check_playing(table: Table) -> None:
    if table.status != Status.PLAYING:
        raise Refused(f"This table is {table.status}, so nobody can move.", code="conflict")


def _progress(referee: Referee) -> dict[str, Any]:
    return {
        "record": pack_log(referee.log()),
        "step": len(referee.steps),
        "actor": referee.actor,
        "status": Status.FINISHED if referee.result else Status.PLAYING,
        "winner": referee.result and referee.result.winner,
    }


def _change(tables: TableQuerySet, **fields: Any) -> int:
    return tables.update(revision=F("revision") + 1, changed=timezone.now(), **fields)
