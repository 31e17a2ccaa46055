"""What one seat may know of a table. Nothing else about a match in play leaves the site."""

from typing import Any

from ladder.matches.logs import read_output
from ladder.tables import services
from ladder.tables.models import Seat, Status, Table
from ladder.tables.visitors import Visitor
from ladder.viewer.data import replay_data

Json = dict[str, Any]


def decision(table: Table, seat: Seat) -> Json:
    """The seat's view and its legal actions, as a bot would have them."""
    referee = table.referee()
    return {
        "seat": seat.number,
        "view": referee.view(seat.number),
        "actions": referee.actions() if _is_asked(table, seat) else [],
    }


def page_state(table: Table, seat: Seat, *, start: int) -> Json:
    """What the page draws, with the seat's frames from number `start` on."""
    referee, asked = table.referee(), _is_asked(table, seat)
    actions = referee.actions() if asked else []
    preview, view = referee.game.preview, referee.view(seat.number)
    start = min(start, table.step + 1)
    return {
        "revision": table.revision,
        "status": table.status,
        "closed_because": table.closed_because,
        "against_bot": table.bot_seat is not None,
        "rematch_offered": _rematch_offered(table, seat),
        "seat": seat.number,
        "actor": table.actor,
        "step": table.step,
        "moves": services.moves_of(seat, referee),
        "actions": actions,
        "previews": {action: preview(view, action) for action in actions} if preview else {},
        "stand_off": asked and services.stalling_action(referee) is not None,
        "holding": seat.holding,
        "start": start,
        "match": replay_data(table.log(), seat=seat.number, start=start),
    }


def summary(table: Table, visitor: Visitor) -> Json:
    """A row in the list of the visitor's own tables."""
    own = table.seat_of(visitor)
    number = own.number if own else None
    if table.status == Status.FINISHED:
        standing = "draw" if table.winner is None else "won" if table.winner == number else "lost"
    elif table.status == Status.WAITING:
        standing = "waiting"
    else:
        standing = "your move" if table.actor == number else "their move"
    rival = next((seat for seat in table.seats.all() if seat != own), "a friend")
    return {"table": table, "rival": rival, "standing": standing}


def reports(table: Table, visitor: Visitor) -> dict[int, Json]:
    """What a bot printed at a finished table, if the visitor owns it."""
    if table.status != Status.FINISHED or not visitor.user:
        return {}
    own = table.seats.filter(version__bot__owner=visitor.user, output__isnull=False)
    return {
        seat.number: read_output(seat.output, seat.version.entry)
        for seat in own.select_related("version")
        if seat.version
    }


def _is_asked(table: Table, seat: Seat) -> bool:
    return table.status == Status.PLAYING and table.actor == seat.number


def _rematch_offered(table: Table, seat: Seat) -> bool:
    """Seats are swapped in a rematch, so the other player waits there in this seat's number."""
    waiting = {"table__previous": table, "table__status": Status.WAITING, "number": seat.number}
    return table.status == Status.FINISHED and Seat.objects.filter(**waiting).exists()
