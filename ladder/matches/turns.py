"""What a bot saw at a step of a replay, for its author."""

from collections.abc import Collection

from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control

from bots.turns import decision_at, step_of
from engine.log import Log
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.core.queries import id_in, seat_in
from ladder.matches.logs import log_of, lost_rules_explained
from ladder.matches.models import Match


@cache_control(private=True, no_cache=True)
def turn(request: HttpRequest, pk: int) -> JsonResponse:
    """Of the reader's own bots. Where there are several, `of` may choose a seat."""
    match, chosen = get_object_or_404(Match.objects.with_logs(), pk=pk), id_in(request, "of")
    seats = [seat for seat in own_seats(match, request.user) if chosen in (None, seat)]
    if not (seats and (log := log_of(match))):
        raise Http404
    with lost_rules_explained():
        return turn_answer(request, log, seats)


def own_seats(match: Match, reader: User | AnonymousUser) -> list[int]:
    owners = may.owners_for(reader)
    return [seat for seat, player in enumerate(match.players) if player.owner_id in owners]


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
