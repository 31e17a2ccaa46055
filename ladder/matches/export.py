"""Many matches at once: logs as JSON Lines, and results as CSV."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from rest_framework.request import Request

from ladder.core.spreadsheet import csv_chunks
from ladder.matches.listing import MatchFilter
from ladder.matches.logs import log_of
from ladder.matches.models import Match
from ladder.matches.serializers import MatchSerializer

BATCH = 100
CSV_BATCH = 500

LOGGED = Match.objects.with_players().select_related("stored_log")


def log_lines(wanted: MatchFilter, ids: list[int], limit: int) -> Iterator[bytes]:
    """Each query is short, and none is open while the client reads."""
    left, after = limit, 0
    for start in range(0, len(ids), BATCH):
        for match in LOGGED.filter(pk__in=ids[start : start + BATCH]).order_by("sequence"):
            after = match.sequence or after
            if line := log_line(match):
                left -= 1
                yield line
    # Retention took some logs meanwhile. A short page would tell the client that it is up to date.
    if left and len(ids) == limit:
        yield from log_lines(wanted, wanted.logged_ids(after=after, limit=left), left)


def log_line(match: Match) -> bytes:
    log = log_of(match)
    return b"" if log is None else msgspec.json.encode(log) + b"\n"


def results_csv(request: Request, wanted: MatchFilter, before: int | None) -> Iterator[bytes]:
    def batches(before: int | None) -> Iterator[list[dict[str, object]]]:
        while True:
            page = wanted.page(size=CSV_BATCH, before=before)
            rows = MatchSerializer(page.matches, many=True, context={"request": request}).data
            yield [_flat(row) for row in rows]
            if (before := page.next_before) is None:
                return

    return csv_chunks(list(_flat(MatchSerializer.example)), batches(before))


def _flat(match: Mapping[str, Any]) -> dict[str, object]:
    seats = {
        f"seat{seat}_{name}": value
        for seat, player in enumerate(match["players"])
        for name, value in player.items()
    }
    return {name: value for name, value in match.items() if name != "players"} | seats
