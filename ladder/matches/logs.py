"""Reading what a finished match left behind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import F

from bots.places import in_own_name
from engine.log import Log
from ladder.accounts.models import User
from ladder.matches.models import Match, Seat, StoredLog
from ladder.matches.packing import unpack, unpack_log
from ladder.roster.models import Version


def log_of(match: Match) -> Log | None:
    """The public log. None if the match is unfinished, or if retention has removed its log.

    Costs no query when the match comes from `Match.objects.with_logs()`.
    """
    try:
        stored = match.stored_log.data
    except StoredLog.DoesNotExist:
        return None
    seats = sorted(match.seats.all(), key=lambda seat: seat.number)
    return _public(stored, match, [seat.version for seat in seats])


def logs_of(ids: Sequence[int]) -> Iterator[Log]:
    """The public logs that those matches have, by rising sequence.

    Not by `with_logs`, whose rows point at each other and so wait for the garbage collector.
    """
    players = defaultdict(list)
    for seat in Seat.objects.with_players().filter(match__in=ids):
        players[seat.match_id].append(seat.version)
    logged = Match.objects.filter(pk__in=ids, stored_log__isnull=False).order_by("sequence")
    for match in logged.annotate(stored=F("stored_log__data")):
        yield _public(match.stored, match, players[match.pk])  # type: ignore[attr-defined]


def _public(stored: bytes | memoryview, match: Match, players: list[Version]) -> Log:
    return unpack_log(stored) | {
        "players": [player_of(version) for version in players],
        "id": match.pk,
        "sequence": match.sequence,
        "pair": match.pair_id,
        "kind": match.kind,
        "finished": f"{match.finished:%Y-%m-%dT%H:%M:%S.%fZ}",
    }


def outputs_for(match: Match, reader: User | AnonymousUser) -> dict[int, dict[str, Any]]:
    """For each seat that the reader owns: {"prints": [[step, text], ...], "error": text}."""
    own = [seat for seat in match.seats.all() if seat.version.bot.owner_id == reader.pk]
    kept = match.outputs.filter(seat__in=[seat.number for seat in own])
    stored = dict(kept.values_list("seat", "data"))
    return {seat.number: read_output(stored.get(seat.number), seat.version) for seat in own}


def read_output(stored: bytes | memoryview | None, version: Version) -> dict[str, Any]:
    """A seat's prints and error, which calls the file that played what its author called it."""
    output: dict[str, Any] = unpack(stored) if stored else {"prints": [], "error": ""}
    return output | {"error": in_own_name(output["error"], version.entry)}


def player_of(version: Version) -> dict[str, object]:
    """How a log names a version."""
    return {
        "name": version.bot.name,
        "version": version.number,
        "sha256": version.sha256,
        "owner": version.bot.owner.username,
        "version_id": version.pk,
    }
