"""Playing a claimed pair, and storing all that follows from it."""

import time
from collections.abc import Sequence
from dataclasses import replace

from django.conf import settings
from django.db import transaction

from bots.analyst import luck_of, worth_finding
from bots.arena import Arena, Played
from engine import load_game
from ladder.core.isolation import isolated
from ladder.matches import results
from ladder.matches.models import Kind, Pair, luck_of_pair
from ladder.matches.queue import match_seconds
from ladder.matches.results import PlayedPair
from ladder.ratings import tallies
from ladder.ratings.maths.pairs import digest
from ladder.roster import versions
from ladder.submissions import benching, checks


def play(arena: Arena, pair: Pair) -> list[Played]:
    game = load_game(pair.game, rules=pair.rules)
    bundles = [pair.first.stored_bundle(), pair.second.stored_bundle()]
    legs = []
    for seated in (bundles, bundles[::-1]):
        started = time.monotonic()
        played = arena.play(game, seated, pair.seed, pair.limits)
        legs.append(_charged(played, time.monotonic() - started))
    return legs


def _charged(played: Played, seconds: float) -> Played:
    """Each bot also pays for half of the time off the clock: unpacking, starting, refereeing."""
    share = max(seconds - sum(report.seconds for report in played.reports), 0) / 2
    first, second = (replace(report, seconds=report.seconds + share) for report in played.reports)
    return replace(played, reports=(first, second))


def store(batch: Sequence[tuple[Pair, Sequence[Played]]]) -> None:
    """Pairs that were claimed together. Each counts only while its lease is still this worker's."""
    played = [PlayedPair(pair, legs, _findings(pair, legs)) for pair, legs in batch]
    if played[0].pair.kind == Kind.CHECK:
        _conclude(played[0])
        return
    with transaction.atomic():
        if not (ours := results.finish(played)):
            return
        rows = results.store_logs(ours)
        rated = [each for each in ours if each.pair.kind == Kind.LADDER]
        tallies.count([_for_its_tally(each) for each in rated])
        results.store_results(rows)

    for pair, legs, _ in ours:
        versions.record_speed(pair.first, pair.first_seconds / len(legs), pair_id=pair.pk)
        versions.record_speed(pair.second, pair.second_seconds / len(legs), pair_id=pair.pk)
    for pair, legs, _ in rated:
        for version, report in zip(pair.seating(1), legs[1].reports, strict=True):
            if report.error:
                benching.bench_if_broken(version)


@transaction.atomic
def _conclude(check: PlayedPair) -> None:
    versions.lock_owner(check.pair.first.bot.owner)  # always before the owner's pairs
    if results.finish([check]):
        checks.conclude(check.pair, check.legs)


def _for_its_tally(played: PlayedPair) -> tallies.RatedPair:
    pair, _, findings = played
    return tallies.RatedPair(
        game=pair.game,
        versions=(pair.first_id, pair.second_id),
        winners=played.winners,
        rules=pair.rules,
        luck=luck_of_pair([found.luck for found in findings]),
        digests=[found.digest for found in findings],
    )


def _findings(pair: Pair, legs: Sequence[Played]) -> list[results.Findings]:
    findings = [
        results.Findings(digest(played.log, [version.pk for version in pair.seating(leg)]))
        for leg, played in enumerate(legs)
    ]
    # A model that fails must not cost the match: it then counts as a plain result.
    with isolated(f"the luck of a pair of {pair.game}"):
        if _wants_luck(pair):
            lucks = [luck_of(played.log) for played in legs]
            findings = [
                found._replace(luck=luck.luck, luck_model=luck.model) if luck else found
                for found, luck in zip(findings, lucks, strict=True)
            ]
    return findings


def _wants_luck(pair: Pair) -> bool:
    """By the versions' earlier matches: this pair's own time depends on its dice."""
    if not settings.LUCK or pair.kind not in (Kind.LADDER, Kind.CHALLENGE):
        return False
    game = load_game(pair.game, rules=pair.rules)
    return worth_finding(game, match_seconds(pair.first, pair.second))
