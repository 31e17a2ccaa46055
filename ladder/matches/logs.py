"""Reading what a finished match left behind."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db.models import F
from django.http import Http404

from bots.places import in_own_name
from engine import IllegalAction
from engine.log import BadLog, Log
from ladder.accounts import may
from ladder.core.errors import Refused
from ladder.matches.models import Match, StoredLog
from ladder.matches.packing import unpack, unpack_log


def log_of(match: Match) -> Log | None:
    """The public log. None if the match is unfinished, or if retention has removed its log."""
    try:
        return _public(match.stored_log.data, match)
    except StoredLog.DoesNotExist:
        return None


def log_or_404(match: Match) -> Log:
    if (log := log_of(match)) is None:
        raise Http404
    return log


def logs_of(ids: Sequence[int]) -> Iterator[Log]:
    """The public logs that those matches have, by rising sequence.

    Not by `with_logs`, whose rows point at each other and so wait for the garbage collector.
    """
    logged = Match.objects.filter(pk__in=ids, stored_log__isnull=False).order_by("sequence")
    for match in logged.annotate(stored=F("stored_log__data")).with_players():
        yield _public(match.stored, match)  # type: ignore[attr-defined]


def _public(stored: bytes | memoryview, match: Match) -> Log:
    return unpack_log(stored) | {
        "players": [player.in_log() for player in match.players],
        "id": match.pk,
        "sequence": match.sequence,
        "pair": match.pair_id,
        "kind": match.kind,
        "finished": f"{match.finished:%Y-%m-%dT%H:%M:%S.%fZ}",
    }


@contextmanager
def lost_rules_explained() -> Iterator[None]:
    """For whatever replays a stored log."""
    try:
        yield
    except (BadLog, IllegalAction) as error:
        message = f"This site no longer has the rules that this match was played under. {error}"
        raise Refused(message, code="conflict") from error


def own_seats(match: Match, reader: may.Anyone) -> list[int]:
    owners = may.owners_for(reader)
    return [seat for seat, player in enumerate(match.players) if player.owner_id in owners]


def outputs_for(match: Match, reader: may.Anyone) -> dict[int, dict[str, Any]]:
    """For each seat that the reader owns: {"prints": [[step, text], ...], "error": text}."""
    own = own_seats(match, reader)
    stored = dict(match.outputs.filter(seat__in=own).values_list("seat", "data"))
    return {seat: read_output(stored.get(seat), match.players[seat].entry) for seat in own}


def read_output(stored: bytes | memoryview | None, entry: str) -> dict[str, Any]:
    """A seat's prints and error, which calls the file that played `entry`, as its author did."""
    output: dict[str, Any] = unpack(stored) if stored else {"prints": [], "error": ""}
    return output | {"error": in_own_name(output["error"], entry)}
