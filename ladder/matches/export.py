"""Many matches at once: logs as JSON Lines, and results as CSV."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from rest_framework.request import Request

from engine.log import Log
from engine.outcome import Finish
from ladder.core.spreadsheet import csv_chunks, readable_chunks
from ladder.matches.endings import reason_words
from ladder.matches.listing import MatchFilter, MatchPage
from ladder.matches.logs import logs_of
from ladder.matches.models import Match
from ladder.matches.serializers import MatchSerializer, SeatSerializer

BATCH = 100
CSV_BATCH = 100

# A match leaves the cells of seats that it lacks empty.
Row = defaultdict[str, object]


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
    batches, seats = _batches(wanted, before), range(wanted.most_seats())
    columns = [
        *(name for name in MatchSerializer.example if name not in ("players", "finishes")),
        *(f"seat{seat}_{name}" for seat in seats for name in SeatSerializer.example),
        *(f"seat{seat}_{name}" for seat in seats for name in Finish._fields),
    ]
    shown = (MatchSerializer(each, many=True, context={"request": request}) for each in batches)
    yield from csv_chunks(columns, (map(_flat, each.data) for each in shown))


def results_spreadsheet(wanted: MatchFilter) -> Iterator[bytes]:
    """For people: names, words and times as the pages give them."""
    batches, seats = _batches(wanted, None), range(wanted.most_seats())
    columns = [
        *("id", "game", "kind", "status"),
        *(f"seat{seat}" for seat in seats),
        *("winner", "ending", "steps", "finished"),
        *(f"seat{seat}_{name}" for seat in seats for name in ("place", "score", "forfeit")),
    ]
    yield from readable_chunks(columns, (map(_in_words, matches) for matches in batches))


def _batches(wanted: MatchFilter, before: int | None) -> Iterator[list[Match]]:
    """The first is read at once, so that no match with more seats can join them later."""
    first = wanted.page(size=CSV_BATCH, before=before)
    return _from_page(wanted, first)


def _from_page(wanted: MatchFilter, page: MatchPage) -> Iterator[list[Match]]:
    yield page.matches
    while page.next_before is not None:
        page = wanted.page(size=CSV_BATCH, before=page.next_before)
        yield page.matches


def _in_words(match: Match) -> Row:
    row: Row = defaultdict(str, _by_seat(finish._asdict() for finish in match.finishes))
    row |= {f"seat{seat}": str(player) for seat, player in enumerate(match.players)}
    return row | {
        "id": match.pk,
        "game": match.game,
        "kind": match.kind,
        "status": match.status,
        "winner": "" if match.winner is None else row[f"seat{match.winner}"],
        "ending": reason_words(match.game, match.reason),
        "steps": match.steps,
        "finished": match.finished,
    }


def _flat(match: Mapping[str, Any]) -> Row:
    return defaultdict(str, {**match, **_by_seat(match["players"]), **_by_seat(match["finishes"])})


def _by_seat(seats: Iterable[Mapping[str, object]]) -> dict[str, object]:
    return {
        f"seat{n}_{name}": value for n, seat in enumerate(seats) for name, value in seat.items()
    }
