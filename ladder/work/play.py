"""Playing one claimed pair, and storing all that follows from it."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from django.conf import settings
from django.db import transaction

from bots.analyst import luck_of, worth_finding
from bots.arena import Arena, Played
from bots.bundle import Bundle
from engine import load_game
from ladder.core.isolation import isolated
from ladder.matches import results
from ladder.matches.models import Kind, Pair, luck_of_pair
from ladder.matches.queue import OVERHEAD_SECONDS
from ladder.ratings.maths.pairs import digest
from ladder.ratings.services import count_pair
from ladder.roster import versions
from ladder.roster.models import Code, Version
from ladder.submissions import benching, checks

SMALL_BUNDLE = 256 * 1024

logger = logging.getLogger(__name__)


def play(arena: Arena, pair: Pair) -> list[Played]:
    game = load_game(pair.game, rules=pair.rules)
    bundles = [_bundle(pair.first), _bundle(pair.second)]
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


def store(pair: Pair, legs: Sequence[Played]) -> None:
    """One transaction, which counts only while the lease is still this worker's."""
    findings = _findings(pair, legs)
    with transaction.atomic():
        if pair.kind == Kind.CHECK:
            versions.lock_owner(pair.first.bot.owner)  # always before the owner's pairs
        if not results.finish(pair, legs):
            logger.info("pair=%s is no longer ours, so its result is dropped", pair.pk)
            return
        if pair.kind == Kind.CHECK:
            checks.conclude(pair, legs)
            return
        match_ids = results.store_logs(pair, legs)
        if pair.kind == Kind.LADDER:
            count_pair(
                game=pair.game,
                rules=pair.rules,
                versions=(pair.first_id, pair.second_id),
                winners=[_winner(pair, leg, played) for leg, played in enumerate(legs)],
                luck=luck_of_pair([found.luck for found in findings]),
                digests=[found.digest for found in findings],
            )
        results.store_results(match_ids, [played.log for played in legs], findings)

    versions.record_speed(pair.first, pair.first_seconds / len(legs))
    versions.record_speed(pair.second, pair.second_seconds / len(legs))
    if pair.kind == Kind.LADDER:
        for version, report in zip(pair.seating(1), legs[1].reports, strict=True):
            if report.error:
                benching.bench_if_broken(version)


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
    seconds = (pair.first.seconds or 0) + (pair.second.seconds or 0) + OVERHEAD_SECONDS
    return worth_finding(load_game(pair.game, rules=pair.rules), seconds)


def _winner(pair: Pair, leg: int, played: Played) -> int | None:
    seat: int | None = played.log["result"]["winner"]
    return None if seat is None else pair.seating(leg)[seat].pk


def _bundle(version: Version) -> Bundle:
    return _small_bundle(version.sha256) or Code.objects.get(pk=version.sha256).bundle()


@lru_cache(maxsize=128)
def _small_bundle(sha256: str) -> Bundle | None:
    """Most bots are a few kilobytes and stay in memory. A large one is fetched for each pair."""
    bundle = Code.objects.get(pk=sha256).bundle()
    return bundle if sum(map(len, bundle.files.values())) <= SMALL_BUNDLE else None
