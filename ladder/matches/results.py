"""Storing played pairs: `finish`, `store_logs` and `store_results`, in one transaction.

They are apart since a check needs only the first, and tallies are counted before the last.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from bots.arena import Played
from engine.log import first_mover
from engine.outcome import Finish, points, seating
from ladder.matches import counters, leases
from ladder.matches.models import Match, Output, Pair, Seat, Status, StoredLog
from ladder.matches.outcomes import Outcome
from ladder.matches.packing import pack, pack_log

RESULT_COLUMNS = (
    *("status", "sequence", "finished", "winner", "reason", "detail", "steps", "first_mover"),
    *("digest", "luck", "luck_model"),
)

logger = logging.getLogger(__name__)


class PlayedPair(NamedTuple):
    pair: Pair
    legs: Sequence[Played]
    outcome: Outcome
    luck_model: str = ""

    @property
    def seconds(self) -> list[float]:
        """What a match took each of the lineup."""
        legs = (seating(played.reports, -leg) for leg, played in enumerate(self.legs))
        return [sum(each.seconds for each in own) / len(own) for own in zip(*legs, strict=True)]


def finish(batch: Sequence[PlayedPair]) -> list[PlayedPair]:
    """Close the pairs. Returns those that were still ours: store no others."""
    ours = leases.held([each.pair for each in batch]).lock()
    by_record = defaultdict(list)
    for pair, _, outcome, _ in batch:
        if pair.pk in ours:
            legs = outcome.in_lineup_order
            met = [points(leg[0], leg[pair.opponent]) for leg in legs if len(leg) > 1]
            by_record[met.count(1), met.count(0.5), met.count(0)].append(pair.pk)
        else:
            logger.info("pair=%s is no longer ours, so its result is dropped", pair.pk)
    for (wins, draws, losses), ids in by_record.items():
        alike = Pair.with_secret.filter(pk__in=ids)
        alike.release(status=Status.FINISHED, wins=wins, draws=draws, losses=losses)
    return [each for each in batch if each.pair.pk in ours]


def store_logs(batch: Sequence[PlayedPair]) -> list[Match]:
    """Store the logs, the seats' finishes and what the bots printed. Returns unsaved results."""
    seats = Seat.objects.filter(match__pair__in=[each.pair.pk for each in batch])
    rows = seats.values_list("match__pair", "match__leg", "number", "match", "id")
    match_ids = {(pair, leg): match for pair, leg, _, match, _ in rows}
    seat_ids = {(match, number): pk for _, _, number, match, pk in rows}
    matches, logs, outputs = [], [], []
    by_finish: dict[Finish, list[int]] = defaultdict(list)
    for each in batch:
        for leg, played in enumerate(each.legs):
            pk = match_ids[each.pair.pk, leg]
            matches.append(_result(pk, each, leg))
            logs.append(StoredLog(match_id=pk, data=pack_log(played.log)))
            for seat, report in enumerate(played.reports):
                by_finish[each.outcome.legs[leg][seat]].append(seat_ids[pk, seat])
                if report.prints or report.error:
                    data = pack({"prints": report.prints, "error": report.error})
                    version = each.pair.seating(leg)[seat]
                    outputs.append(Output(match_id=pk, seat=seat, version=version, data=data))
    StoredLog.objects.bulk_create(logs)
    Output.objects.bulk_create(outputs)
    for shared, alike in by_finish.items():
        Seat.objects.filter(pk__in=alike).update(**shared._asdict())
    return matches


def store_results(batch: Sequence[PlayedPair], matches: Sequence[Match]) -> None:
    """Number the matches and store how they ended. This must come last in the transaction.

    The counter's row stays locked until the commit, so sequences are in the order of commits.
    """
    counters.add(counters.MATCHES, len(matches))
    first, now = counters.read(counters.MATCHES) - len(matches) + 1, timezone.now()
    for sequence, match in enumerate(matches, start=first):
        match.sequence, match.finished = sequence, now
        said = "match=%s winner=%s reason=%s", match.pk, match.winner, match.reason
        transaction.on_commit(partial(logger.info, *said))
    # The rows exist, but `bulk_update` takes many times as long to build its statement.
    Match.objects.bulk_create(
        matches, update_conflicts=True, unique_fields=["id"], update_fields=RESULT_COLUMNS
    )
    seats = (seat for each in batch for leg in each.outcome.legs for seat in leg)
    for reason, count in Counter(seat.forfeit for seat in seats if seat.forfeit).items():
        counters.add(counters.forfeits(reason), count)


def _result(pk: int, played: PlayedPair, leg: int) -> Match:
    pair, log = played.pair, played.legs[leg].log
    return Match(
        id=pk,
        pair_id=pair.pk,
        leg=leg,
        game=pair.game,
        kind=pair.kind,
        status=Status.FINISHED,
        winner=log["result"]["winner"],
        reason=log["result"]["reason"],
        detail=log["result"].get("detail") or "",
        steps=len(log["steps"]),
        first_mover=first_mover(log),
        digest=played.outcome.digests[leg],
        luck=played.outcome.lucks[leg],
        luck_model=played.luck_model,
    )
