"""What the analyst costs, on matches of `expert` against itself, and what `master` does."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from bench.figure import Figure
from bench.house import play
from bots.analyst import analyse, luck_of

MOST_MILLISECONDS = {"nine-nations": 10, "vanguard": 30}
MATCHES = 40


def measure() -> Iterator[Figure]:
    for game, most in MOST_MILLISECONDS.items():
        logs = [play(game, ["expert"] * 2, str(seed)) for seed in range(MATCHES)]
        luck = _seconds_each([partial(luck_of, log) for log in logs])
        whole = _seconds_each([partial(analyse, log) for log in logs[:8]])
        master = _seconds_each([partial(play, game, ["master", "greedy"], s) for s in "abcdefgh"])
        yield Figure("finding a match's luck", 1000 * luck, "ms", at_most=most).of(game)
        yield Figure("a whole analysis", whole, "s").of(game)
        yield Figure("a match of master against greedy", master, "s").of(game)


def _seconds_each(jobs: list[Callable[[], object]]) -> float:
    """The mean processor time, once the model is loaded."""
    jobs[-1]()
    started = time.process_time()
    for job in jobs:
        job()
    return (time.process_time() - started) / len(jobs)
