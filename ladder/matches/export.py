"""Many matches at once: logs as JSON Lines, and results as CSV."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from rest_framework.request import Request

from engine.log import Log
from ladder.core.spreadsheet import csv_chunks, readable_chunks
from ladder.matches.endings import reason_words
from ladder.matches.listing import MatchFilter
from ladder.matches.logs import logs_of
from ladder.matches.models import Match
from ladder.matches.serializers import MatchSerializer

BATCH = 100
CSV_BATCH = 100
COLUMNS = (
    *("id", "game", "kind", "status", "seat0", "seat1"),
    *("winner", "ending", "steps", "finished"),
)


def log_lines(wanted: MatchFilter, ids: list[int], after: int, limit: int) -> Iterator[bytes]:
    """Each query is short, and none is open while the client reads."""
    left = limit
    for start in range(0, len(ids), BATCH):
        for log in logs_of(ids[start : start + BATCH]):
            left, after = left - 1, log["sequence"]
            yield log_line(log)
    # Retention took some logs meanwhile. A short page would tell the client that it is up to date.
    if left and len(ids) == limit:
        yield from log_lines(wanted, wanted.logged_ids(after=after, limit=left), after, left)


def log_line(log: Log) -> bytes:
    return msgspec.json.encode(log) + b"\n"


def results_csv(request: Request, wanted: MatchFilter, before: int | None) -> Iterator[bytes]:
    """For programs: the API's fields."""
    batches = (
        map(_flat, MatchSerializer(matches, many=True, context={"request": request}).data)
        for matches in _batches(wanted, before)
    )
    return csv_chunks(list(_flat(MatchSerializer.example)), batches)


def results_spreadsheet(wanted: MatchFilter) -> Iterator[bytes]:
    """For people: names, words and times as the pages give them."""
    return readable_chunks(COLUMNS, (map(_in_words, matches) for matches in _batches(wanted, None)))


def _batches(wanted: MatchFilter, before: int | None) -> Iterator[list[Match]]:
    while True:
        page = wanted.page(size=CSV_BATCH, before=before)
        yield page.matches
        if (before := page.next_before) is None:
            return


def _in_words(match: Match) -> dict[str, object]:
    players = [str(player) for player in match.players]
    return {
        "id": match.pk,
        "game": match.game,
        "kind": match.kind,
        "status": match.status,
        "seat0": players[0],
        "seat1": players[1],
        "winner": "" if match.winner is None else players[match.winner],
        "ending": reason_words(match.game, match.reason),
        "steps": match.steps,
        "finished": match.finished,
    }


def _flat(match: Mapping[str, Any]) -> dict[str, object]:
    seats = {
        f"seat{seat}_{name}": value
        for seat, player in enumerate(match["players"])
        for name, value in player.items()
    }
    return {name: value for name, value in match.items() if name != "players"} | seats
