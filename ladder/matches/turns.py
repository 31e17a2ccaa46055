"""What a bot saw at a step of a replay, for its author."""

from collections.abc import Collection

from django.http import HttpRequest, JsonResponse

from bots.turns import decision_at, step_of
from engine.log import Log
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.core.queries import id_in, seat_in
from ladder.matches.logs import log_of, own_seats
from ladder.matches.models import Match


def own_log(reader: User, pk: int, seat: int) -> Log:
    """The log of a match in which the reader's bot had that seat."""
    match = Match.objects.with_logs().filter(pk=pk).first()
    if not (match and seat in own_seats(match, reader)):
        raise Refused("No bot of yours had that seat in that match.", code="not_found")
    if (log := log_of(match)) is None:
        raise Refused("That match has no log.", code="gone")
    return log


def turn_answer(request: HttpRequest, log: Log, seats: Collection[int]) -> JsonResponse:
    """For turn.js. The address names a `frame`, and the `seat` whose replay that is of."""
    seen_by = seat_in(request, len(log["players"]))
    asked = [seat for seat in seats if seat == seen_by] or seats
    found = decision_at(log, asked, id_in(request, "frame") or 0, seen_by)
    if found is None:
        return JsonResponse({"refusal": "Your bot made no decision in this match."}, status=404)
    return JsonResponse(
        {
            "index": found.at,
            "step": step_of(log, found),
            "seat": found.turn.seat,
            "action": found.action,
            "turn": found.fields_as_python(),
        }
    )
