"""Storing a played pair."""

import logging
from collections.abc import Sequence

from django.utils import timezone

from bots.arena import Played
from engine import CHANCE
from engine.log import FORFEITS, Log
from ladder.matches import counters, leases
from ladder.matches.models import Match, Output, Pair, Status, StoredLog
from ladder.matches.packing import pack, pack_log

logger = logging.getLogger(__name__)


def finish(pair: Pair, legs: Sequence[Played]) -> bool:
    """Record the pair's score, in a transaction. False if its lease is lost: store nothing then."""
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


def store_matches(pair: Pair, legs: Sequence[Played]) -> None:
    """Store both matches. This must come last in the transaction that finished the pair."""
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
    # The counter's row stays locked until the commit, so sequences are in the order of commits.
    before = counters.add(counters.MATCHES, len(legs)) - len(legs)
    for leg, played in enumerate(legs):
        _store_result(ids[leg], played.log, sequence=before + leg + 1)


def _store_result(match_id: int, log: Log, *, sequence: int) -> None:
    result = log["result"]
    Match.objects.filter(pk=match_id).update(
        status=Status.FINISHED,
        sequence=sequence,
        finished=timezone.now(),
        winner=result["winner"],
        reason=result["reason"],
        detail=result.get("detail") or "",
        steps=len(log["steps"]),
        first_mover=_first_mover(log),
    )
    if result["reason"] in FORFEITS:
        counters.add(counters.forfeits(result["reason"]))
    logger.info("match=%s winner=%s reason=%s", match_id, result["winner"], result["reason"])


def _first_mover(log: Log) -> int | None:
    """A game that draws lots for the first move spells that step `first SEAT`."""
    for step in log["steps"]:
        if step["actor"] == CHANCE and step["action"].startswith("first "):
            return int(step["action"].split()[1])
    return None
