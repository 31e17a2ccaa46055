"""How long the slowest round of a 512-entry tournament takes to pair."""

import random
import time
from collections.abc import Callable, Sequence

from bench.figure import Figure
from ladder.tournaments.rules import knockout, swiss
from ladder.tournaments.rules.series import Pairing, Result

PLAYERS = 512


def measure() -> list[Figure]:
    rounds = swiss.usual_rounds(PLAYERS)
    slowest = {
        "Swiss, 512 entries": _slowest(lambda _, past: swiss.pair(PLAYERS, past), rounds, 0.1),
        "Swiss, 511 entries": _slowest(lambda _, past: swiss.pair(PLAYERS - 1, past), rounds, 0.1),
        "double elimination, 512 entries": _slowest(
            lambda round, past: knockout.pair(PLAYERS, 2, round, past), 2 * rounds, 0
        ),
    }
    return [
        Figure(f"Pairing the slowest round: {name}", seconds, "s", at_most=5)
        for name, seconds in slowest.items()
    ]


def _slowest(
    pair: Callable[[int, Sequence[Result]], list[Pairing]], rounds: int, level: float
) -> float:
    """Processor time. That share of the series end level, and a coin decides the rest."""
    rng = random.Random(0)
    results: list[Result] = []
    seconds = []
    for round in range(1, rounds + 1):
        started = time.process_time()
        pairings = pair(round, results)
        seconds.append(time.process_time() - started)
        for position, (first, second) in enumerate(pairings):
            winner = (
                None if second and rng.random() < level else rng.choice([first, second or first])
            )
            results.append(Result(round, position, first, second, winner))
    return max(seconds)
