"""How quickly the local commands start, and how quickly an upload is read or refused."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from bench.figure import Figure
from bots.bundle import Bundle
from bots.house import starter_source
from bots.uploads import BadUpload, read_upload

RUNS = 9


def measure() -> list[Figure]:
    """Each figure is a median of wall times."""
    with tempfile.TemporaryDirectory() as folder:
        log = str(Path(folder, "match.json"))
        match = _seconds(
            partial(_run, "play", "vanguard", "greedy", "random", "--seed", "bench", "--log", log)
        )
        verify = _seconds(partial(_run, "verify", log))
    start = _seconds(partial(_run, "play", "--help"))
    starter = _seconds(partial(_read, starter_source("vanguard").encode()))
    oversized = _seconds(partial(_read, Bundle({"bot.py": bytes(200 << 20)}).pack()))
    return [
        Figure("`escalera play --help`", start, "s", at_most=0.5),
        Figure("`escalera verify` on one log", verify, "s", at_most=0.5),
        Figure("`escalera play`: a whole sandboxed match, told", match, "s"),
        Figure("Reading the starter as an upload", starter * 1000, "ms"),
        Figure("Refusing a zip that unpacks to 200 MB", oversized * 1000, "ms"),
    ]


def _run(*arguments: str) -> None:
    command = [sys.executable, "-m", "ladder.cli", *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def _read(data: bytes) -> None:
    with suppress(BadUpload):
        read_upload("upload", data)


def _seconds(work: Callable[[], None]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)
