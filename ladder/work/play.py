"""Playing each leg of a claimed pair."""

import time
from dataclasses import replace

from bots.arena import Arena, Played
from engine import load_game
from engine.outcome import seating
from ladder.matches.models import Pair


def play(arena: Arena, pair: Pair) -> list[Played]:
    game = load_game(pair.game, rules=pair.rules)
    bundles = [version.stored_bundle() for version in pair.lineup]
    legs = []
    for leg in range(len(bundles)):
        started = time.monotonic()
        played = arena.play(game, seating(bundles, leg), pair.seed, pair.limits)
        legs.append(_charged(played, time.monotonic() - started))
    return legs


def _charged(played: Played, seconds: float) -> Played:
    """Each bot also pays a share of the time off the clock: unpacking, starting, refereeing."""
    share = max(seconds - sum(report.seconds for report in played.reports), 0) / len(played.reports)
    reports = tuple(replace(report, seconds=report.seconds + share) for report in played.reports)
    return replace(played, reports=reports)
