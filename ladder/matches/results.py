"""Storing a played pair: `finish`, `store_logs` and `store_results`, in one transaction."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from bots.arena import Played
from engine import CHANCE
from engine.log import FORFEITS, Log
from ladder.matches import counters, leases
from ladder.matches.models import Match, Output, Pair, Status, StoredLog
from ladder.matches.packing import pack, pack_log

logger = logging.getLogger(__name__)


class Findings(NamedTuple):
    """What ratings need to know of a match besides its winner. `Match` explains each."""

    digest: int | None = None
    luck: float | None = None
    luck_model: str = ""


def finish(pair: Pair, legs: Sequence[Played]) -> bool:
    """Record the pair's score. False if its lease is lost: store nothing then."""
    # The first version has seat 0 in leg 0, and seat 1 in leg 1.
    winners = [played.log["result"]["winner"] for played in legs]
    pair.wins = sum(winner == leg for leg, winner in enumerate(winners))
    pair.draws = winners.count(None)
    pair.losses = len(legs) - pair.wins - pair.draws
    pair.first_seconds = sum(played.reports[leg].seconds for leg, played in enumerate(legs))
    pair.second_seconds = sum(played.reports[1 - leg].seconds for leg, played in enumerate(legs))
    score = ("wins", "draws", "losses", "first_seconds", "second_seconds")
    return bool(
        leases.held(pair).update(
            status=Status.FINISHED,
            lease=None,
            lease_expires=None,
            **{field: getattr(pair, field) for field in score},
        )
    )


def store_logs(pair: Pair, legs: Sequence[Played]) -> list[int]:
    """Store both logs and what the bots printed. Returns the ids of the two matches."""
    ids = list(Match.objects.filter(pair_id=pair.pk).order_by("leg").values_list("id", flat=True))
    StoredLog.objects.bulk_create(
        StoredLog(match_id=ids[leg], data=pack_log(played.log)) for leg, played in enumerate(legs)
    )
    Output.objects.bulk_create(
        Output(
            match_id=ids[leg],
            seat=seat,
            version=pair.seating(leg)[seat],
            data=pack({"prints": report.prints, "error": report.error}),
        )
        for leg, played in enumerate(legs)
        for seat, report in enumerate(played.reports)
        if report.prints or report.error
    )
    return ids


def store_results(ids: Sequence[int], logs: Sequence[Log], findings: Sequence[Findings]) -> None:
    """Number the matches and store how they ended. This must come last in the transaction.

    The counter's row stays locked until the commit, so sequences are in the order of commits.
    Every other worker waits meanwhile, which is why this is plain SQL: the ORM is far slower.
    """
    rows = [_columns(log) | found._asdict() for log, found in zip(logs, findings, strict=True)]
    changes = ", ".join(f"{column} = %s" for column in [*rows[0], "sequence", "finished"])
    before = counters.add(counters.MATCHES, len(ids)) - len(ids)
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        for leg, (match_id, row) in enumerate(zip(ids, rows, strict=True)):
            values = [*row.values(), before + leg + 1, now, match_id]
            cursor.execute(f"UPDATE matches_match SET {changes} WHERE id = %s", values)
            if row["reason"] in FORFEITS:
                counters.add(counters.forfeits(row["reason"]))
            said = "match=%s winner=%s reason=%s", match_id, row["winner"], row["reason"]
            transaction.on_commit(partial(logger.info, *said))


def _columns(log: Log) -> dict[str, Any]:
    result = log["result"]
    return {
        "status": Status.FINISHED.value,
        "winner": result["winner"],
        "reason": result["reason"],
        "detail": result.get("detail") or "",
        "steps": len(log["steps"]),
        "first_mover": _first_mover(log),
    }


def _first_mover(log: Log) -> int | None:
    """A game that draws lots for the first move spells that step `first SEAT`."""
    for step in log["steps"]:
        if step["actor"] == CHANCE and step["action"] in ("first 0", "first 1"):
            return int(step["action"][-1])
    return next((step["actor"] for step in log["steps"] if step["actor"] != CHANCE), None)
