"""What one seat may know of a table. Nothing else about a match in play leaves the site."""

from typing import Any, NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal

from engine.registry import find_game
from ladder.accounts import may
from ladder.matches.logs import read_output
from ladder.tables import playing
from ladder.tables.models import Seat, Status, Table, Visitor
from ladder.viewer.data import replay_data

Json = dict[str, Any]


class Verdict(NamedTuple):
    """How a seat finished, for a badge and as it is said to that seat."""

    badge: str
    verdict: str


def decision(table: Table, seat: Seat) -> Json:
    """The seat's view and its legal actions, as a bot would have them."""
    referee = table.referee()
    return {
        "seat": seat.number,
        "step": referee.steps_known(seat.number),
        "view": referee.view(seat.number),
        "actions": referee.actions(seat.number) if _is_asked(table, seat) else [],
    }


def page_state(table: Table, seat: Seat, *, start: int) -> Json:
    """What the page draws, with the seat's frames from number `start` on."""
    referee, asked = table.referee(), _is_asked(table, seat)
    actions = referee.actions(seat.number) if asked else []
    preview, view = referee.game.preview, referee.view(seat.number)
    held = (step["action"] for step in referee.held if step["actor"] == seat.number)
    waiting_for = table.waiting_for if table.status == Status.PLAYING else []
    finished = table.seats.all() if table.status == Status.FINISHED else []
    step = referee.steps_known(seat.number)
    start = min(start, step + 1)
    return {
        "revision": table.revision,
        "status": table.status,
        "closed_because": table.closed_because,
        "people": [each.number for each in table.people],
        "rematch_from": [each.number for each in rematch_from(table, seat)],
        "seat": seat.number,
        # Who else is in a round may be a secret, which a bot would not know as it chooses.
        "waiting_for": [seat.number] if asked else waiting_for,
        "step": step,
        "moves": playing.moves_of(seat, referee),
        "actions": actions,
        "previews": {action: preview(view, action) for action in actions} if preview else {},
        "accepts": referee.game.accepts is not None,
        "chosen": next(held, None),
        "stand_off": asked and playing.stalling_action(referee, seat) is not None,
        "holding": seat.holding,
        "left": seat.left,
        "outcomes": [verdict_on(table, each)._asdict() for each in finished],
        "start": start,
        "match": replay_data(table.log(), seat=seat.number, start=start),
    }


def summary(table: Table, visitor: Visitor) -> Json:
    """A row in the list of the visitor's own tables."""
    own = playing.seat_of(table, visitor)
    rivals = [str(seat) for seat in table.seats.all() if seat != own]
    return {
        "table": table,
        "rivals": ", ".join(dict.fromkeys(rivals)),
        "standing": _standing(table, own),
    }


def offers(visitor: Visitor) -> list[Table]:
    """The visitor's finished tables whose rematch is waiting for them."""
    asked = Table.objects.of(visitor).filter(rematch__status=Status.WAITING)
    return [*asked.exclude(rematch__in=Table.objects.of(visitor)).with_seats().defer("record")]


def rematch_from(table: Table, seat: Seat) -> list[Seat]:
    """The other people of a finished table who are waiting at its rematch."""
    if table.status != Status.FINISHED:
        return []
    offered = Table.objects.filter(previous=table, status=Status.WAITING).with_seats().first()
    if offered is None or offered.seat_of(seat.visitor):
        return []
    return [each for each in table.people if offered.seat_of(each.visitor)]


def verdict_on(table: Table, seat: Seat) -> Verdict:
    places, game = table.places, find_game(table.game, table.rules)
    if game and game.ranked_by == "score" and table.scores:
        scored = f"scored {round(table.scores[seat.number], 4):,}".removesuffix(".0")
        return Verdict(scored, f"You {scored}.")
    if table.winner == seat.number:
        return Verdict("won", "You won!")
    if len(places) == 2:
        return Verdict("draw", "A draw.") if table.winner is None else Verdict("lost", "You lost.")
    place = places[seat.number]
    came = f"{'joint ' if places.count(place) > 1 else ''}{ordinal(place)}"
    return Verdict(came, f"You came {came} of {len(places)}.")


def reports(table: Table, visitor: Visitor) -> dict[int, Json]:
    """What a bot printed at a finished table, if the visitor owns it."""
    if table.status != Status.FINISHED or not visitor.user:
        return {}
    own = table.seats.filter(version__bot__owner__in=may.owners_for(visitor.user))
    rows = own.exclude(output=None).values_list("number", "output", "version__entry")
    return {number: read_output(output, entry) for number, output, entry in rows}


def _is_asked(table: Table, seat: Seat) -> bool:
    return table.status == Status.PLAYING and seat.number in table.waiting_for


def _standing(table: Table, seat: Seat) -> str:
    if table.status == Status.FINISHED:
        return verdict_on(table, seat).badge
    if table.status == Status.PLAYING:
        return "left" if seat.left else "your move" if _is_asked(table, seat) else "their move"
    return "waiting" if table.status == Status.WAITING else "closed"
