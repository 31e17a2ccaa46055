"""Sandboxed `random` against `random`, beside Kaggle's unsandboxed connectx and a bare pipe.

All take turns in short rounds, so that a change in the machine's speed meets them all. Each figure
is the median round, by wall time. Ours includes starting and ending both bots for every match.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from bench import sandbox_loops
from bench.figure import Figure
from bench.playouts import PEERS_PYTHON

ROUNDS = 15
LAST_RELEASE = "2c0c8c7"  # 1.1.0


class Loop:
    """A process that runs one of `sandbox_loops` for a round whenever it is called."""

    def __init__(self, stack: ExitStack, python: str, name: str, **variables: str) -> None:
        command, pipe = [python, "-P", sandbox_loops.__file__, name], subprocess.PIPE
        self._process = stack.enter_context(
            subprocess.Popen(
                command, stdin=pipe, stdout=pipe, env=os.environ | variables, text=True
            )
        )
        self()  # A round to warm up in.

    def __call__(self) -> float:
        assert self._process.stdout is not None
        print(file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())


def _last_release(stack: ExitStack) -> str:
    """A folder with its code, from this clone's history."""
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    git = ["git", "-C", str(Path(__file__).parents[1]), "archive", LAST_RELEASE, "bots", "engine"]
    subprocess.run(["tar", "-xC", folder], input=subprocess.check_output(git), check=True)
    return folder


def measure() -> list[Figure]:
    if not PEERS_PYTHON.exists():
        sys.exit("The peers are not installed: `make bench` does that.")
    with ExitStack() as stack:
        kaggle = Loop(stack, str(PEERS_PYTHON), "connectx")
        pipe, ours, second_job, fallback, nations = (
            Loop(stack, sys.executable, name)
            for name in ("pipe", "landlock", "landlock", "bubblewrap", "nine-nations")
        )
        release = _last_release(stack)
        before, nations_before = (
            Loop(stack, sys.executable, name, PYTHONPATH=release)
            for name in ("landlock", "nine-nations")
        )
        threads = stack.enter_context(ThreadPoolExecutor(2))
        rounds = [
            {
                "kaggle": kaggle(),
                "ours": ours(),
                "before": before(),
                "nations": nations(),
                "nations before": nations_before(),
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
        Figure("Sandboxed Vanguard, against 1.1.0", ratio("ours", "before"), "×", at_least=0.85),
        Figure(
            "Sandboxed Nine Nations, against 1.1.0",
            ratio("nations", "nations before"),
            "×",
            at_least=0.85,
        ),
        Figure("Sandboxed Vanguard, against connectx", ratio("ours", "kaggle"), "×", at_least=15),
        Figure("Sandboxed Vanguard, share of the bare pipe", 100 * ratio("ours", "pipe"), "%"),
        Figure("Sandboxed Vanguard, two jobs", rate("two"), "decisions/s"),
        Figure("Sandboxed Vanguard, one job on bubblewrap", rate("fallback"), "decisions/s"),
    ]
