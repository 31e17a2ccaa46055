"""Storing played pairs: `finish`, `store_logs` and `store_results`, in one transaction."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from bots.arena import Played
from engine.log import FORFEITS, Log, first_mover
from ladder.core import sql
from ladder.matches import counters, leases
from ladder.matches.models import Match, Output, Pair, Status, StoredLog
from ladder.matches.packing import pack, pack_log

logger = logging.getLogger(__name__)


class Findings(NamedTuple):
    """What ratings need to know of a match besides its winner. `Match` explains each."""

    digest: int | None = None
    luck: float | None = None
    luck_model: str = ""


class PlayedPair(NamedTuple):
    """The first version has seat 0 in leg 0, and seat 1 in leg 1."""

    pair: Pair
    legs: Sequence[Played]
    findings: Sequence[Findings]

    @property
    def winners(self) -> list[int | None]:
        """The id of the version that won each leg, or None for a draw."""
        seats = (played.log["result"]["winner"] for played in self.legs)
        return [
            None if seat is None else self.pair.seating(leg)[seat].pk
            for leg, seat in enumerate(seats)
        ]


def finish(batch: Sequence[PlayedPair]) -> list[PlayedPair]:
    """Record the pairs' scores. Returns those that were still ours: store no others."""
    ours = leases.held([each.pair for each in batch]).lock()
    rows = {}
    for pair, legs, _ in batch:
        if pair.pk in ours:
            ended = {"status": Status.FINISHED.value, "lease": None, "lease_expires": None}
            rows[pair.pk] = ended | _score(pair, legs)
        else:
            logger.info("pair=%s is no longer ours, so its result is dropped", pair.pk)
    sql.update(Pair, rows)
    return [each for each in batch if each.pair.pk in ours]


def store_logs(batch: Sequence[PlayedPair]) -> dict[int, dict[str, Any]]:
    """Store the logs and what the bots printed. Returns each match's result, by its id."""
    matches = Match.objects.filter(pair_id__in=[each.pair.pk for each in batch])
    ids = {(pair, leg): pk for pair, leg, pk in matches.values_list("pair_id", "leg", "id")}
    logs, outputs, rows = [], [], {}
    for pair, legs, findings in batch:
        for leg, played in enumerate(legs):
            pk = ids[pair.pk, leg]
            rows[pk] = _columns(played.log) | findings[leg]._asdict()
            logs.append(StoredLog(match_id=pk, data=pack_log(played.log)))
            for seat, report in enumerate(played.reports):
                if report.prints or report.error:
                    data = pack({"prints": report.prints, "error": report.error})
                    version = pair.seating(leg)[seat]
                    outputs.append(Output(match_id=pk, seat=seat, version=version, data=data))
    StoredLog.objects.bulk_create(logs)
    Output.objects.bulk_create(outputs)
    return rows


def store_results(rows: dict[int, dict[str, Any]]) -> None:
    """Number the matches and store how they ended. This must come last in the transaction.

    The counter's row stays locked until the commit, so sequences are in the order of commits.
    """
    before = counters.add(counters.MATCHES, len(rows)) - len(rows)
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    for sequence, (pk, row) in enumerate(rows.items(), start=before + 1):
        row |= {"sequence": sequence, "finished": now}
        if row["reason"] in FORFEITS:
            counters.add(counters.forfeits(row["reason"]))
        said = "match=%s winner=%s reason=%s", pk, row["winner"], row["reason"]
        transaction.on_commit(partial(logger.info, *said))
    sql.update(Match, rows)


def _score(pair: Pair, legs: Sequence[Played]) -> dict[str, Any]:
    winners = [played.log["result"]["winner"] for played in legs]
    pair.wins = sum(winner == leg for leg, winner in enumerate(winners))
    pair.draws = winners.count(None)
    pair.losses = len(legs) - pair.wins - pair.draws
    pair.first_seconds = sum(played.reports[leg].seconds for leg, played in enumerate(legs))
    pair.second_seconds = sum(played.reports[1 - leg].seconds for leg, played in enumerate(legs))
    columns = "wins", "draws", "losses", "first_seconds", "second_seconds"
    return {column: getattr(pair, column) for column in columns}


def _columns(log: Log) -> dict[str, Any]:
    result = log["result"]
    return {
        "status": Status.FINISHED.value,
        "winner": result["winner"],
        "reason": result["reason"],
        "detail": result.get("detail") or "",
        "steps": len(log["steps"]),
        "first_mover": first_mover(log),
    }
