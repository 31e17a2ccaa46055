"""Sandboxed `random` against `random`, beside Kaggle's unsandboxed connectx and a bare pipe.

All take turns in short rounds, so that a change in the machine's speed meets them all. Each figure
is the median round, by wall time. Ours includes starting and ending both bots for every match.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from bench import sandbox_loops
from bench.figure import Figure
from bench.playouts import PEERS_PYTHON

ROUNDS = 7


class Loop:
    """A process that runs one of `sandbox_loops` for a round whenever it is called."""

    def __init__(self, stack: ExitStack, python: str, name: str) -> None:
        command = [python, "-P", sandbox_loops.__file__, name]
        self._process = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )
        self()  # A round to warm up in.

    def __call__(self) -> float:
        assert self._process.stdout is not None
        print(file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())


def measure() -> list[Figure]:
    if not PEERS_PYTHON.exists():
        sys.exit("The peers are not installed: `make bench` does that.")
    with ExitStack() as stack:
        kaggle = Loop(stack, str(PEERS_PYTHON), "connectx")
        pipe, ours, second_job, fallback = (
            Loop(stack, sys.executable, name)
            for name in ("pipe", "landlock", "landlock", "bubblewrap")
        )
        threads = stack.enter_context(ThreadPoolExecutor(2))
        rounds = [
            {
                "kaggle": kaggle(),
                "ours": ours(),
                "pipe": pipe(),
                "two": sum(threads.map(Loop.__call__, (ours, second_job))),
                "fallback": fallback(),
            }
            for _ in range(ROUNDS)
        ]

    def rate(name: str) -> float:
        return median(each[name] for each in rounds)

    def ratio(name: str, other: str) -> float:
        return median(each[name] / each[other] for each in rounds)

    return [
        Figure("Kaggle's connectx, no sandbox", rate("kaggle"), "decisions/s"),
        Figure("A 400-byte JSON line there and back, one core", rate("pipe"), "trips/s"),
        Figure("Sandboxed Vanguard, one job", rate("ours"), "decisions/s"),
        Figure("Sandboxed Vanguard, against connectx", ratio("ours", "kaggle"), "×", at_least=15),
        Figure("Sandboxed Vanguard, share of the bare pipe", 100 * ratio("ours", "pipe"), "%"),
        Figure("Sandboxed Vanguard, two jobs", rate("two"), "decisions/s"),
        Figure("Sandboxed Vanguard, one job on bubblewrap", rate("fallback"), "decisions/s"),
    ]
