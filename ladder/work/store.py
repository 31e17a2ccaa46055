"""Storing played pairs, and all that follows from them: tallies, marks, speeds and benching."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction

from bots.analyst import luck_of, worth_finding
from bots.arena import Played
from engine import load_game
from engine.outcome import finishes, seating
from ladder.assignments import results as assignments
from ladder.core.isolation import isolated
from ladder.matches import results
from ladder.matches.models import KINDS_OF_MATCH, Kind, Pair
from ladder.matches.outcomes import Outcome
from ladder.matches.queue import match_seconds
from ladder.matches.results import PlayedPair
from ladder.ratings import tallies
from ladder.ratings.maths.pairs import digest
from ladder.roster import versions
from ladder.submissions import benching, checks


def store(batch: Sequence[tuple[Pair, Sequence[Played]]]) -> None:
    """Pairs that were claimed together. Each counts only while its lease is still this worker's."""
    played = [_read(pair, legs) for pair, legs in batch]
    if played[0].pair.kind == Kind.CHECK:
        _conclude(played[0])
        return
    with transaction.atomic():
        if not (ours := results.finish(played)):
            return
        assignments.store([each for each in ours if each.pair.kind == Kind.MARKING])
        rated = [each for each in ours if each.pair.kind == Kind.LADDER]
        if public := [each for each in ours if each.pair.kind in KINDS_OF_MATCH]:
            matches = results.store_logs(public)
            tallies.count([each.outcome for each in rated])
            results.store_results(public, matches)

    for each in ours:
        for version, seconds in zip(each.pair.lineup, each.seconds, strict=True):
            versions.record_speed(version, seconds, pair_id=each.pair.pk)
    for pair, _, outcome, _ in rated:
        for version, last in zip(pair.lineup, outcome.in_lineup_order[-1], strict=True):
            if last.forfeit:
                benching.bench_if_broken(version)


@transaction.atomic
def _conclude(check: PlayedPair) -> None:
    versions.lock_owner(check.pair.lineup[0].bot.owner)  # always before the owner's pairs
    if results.finish([check]):
        checks.conclude(check)


def _read(pair: Pair, legs: Sequence[Played]) -> PlayedPair:
    game, logs = load_game(pair.game, rules=pair.rules), [played.log for played in legs]
    lucks = []
    # A model that fails must not cost the match: it then counts as a plain result.
    with isolated(f"the luck of a pair of {pair.game}"):
        if _wants_luck(pair):
            lucks = [luck for log in logs if (luck := luck_of(log))]
    measured = len(lucks) == len(logs)
    outcome = Outcome(
        pair.pk,
        pair.game,
        pair.rules,
        lineup=pair.version_ids,
        legs=[finishes(game, log["result"]) for log in logs],
        lucks=[each.luck for each in lucks] if measured else [None] * len(logs),
        digests=[digest(log, seating(pair.version_ids, leg)) for leg, log in enumerate(logs)],
    )
    return PlayedPair(pair, legs, outcome, lucks[0].model if measured else "")


def _wants_luck(pair: Pair) -> bool:
    """By the versions' earlier matches: this pair's own time depends on its dice."""
    if not settings.LUCK or pair.kind not in (Kind.LADDER, Kind.CHALLENGE):
        return False
    game = load_game(pair.game, rules=pair.rules)
    return worth_finding(game, match_seconds(pair.lineup))
