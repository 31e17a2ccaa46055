"""One slot playing games of two, four and eight seats: its speed, and its memory at the peak.

Speed is the median round by wall time, with the start and the end of every bot. Memory is that of
the referee, the fork server and the bots together, with each shared page counted once. Only root
may read a confined bot's memory, so for anyone else that figure is left out.
"""

import os
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import engine
from bench.figure import Figure
from bots.arena import Arena
from bots.bundle import Bundle
from engine import CHANCE, open_game
from tests.support.processes import family

ROUNDS, ROUND_SECONDS = 7, 1.0

_RANDOM = b"""\
import random

def act(turn):
    return random.choice(turn.actions)
"""
# A rider that goes at random crashes within a few rounds.
_AVOIDS_WALLS = b"""\
import random

def act(turn):
    state = turn.sample_state()
    free = [way for way in turn.actions if state.is_free(*state.ahead(turn.seat, way))]
    return random.choice(free or turn.actions)
"""
_GAMES = {
    "Vanguard, two seats": ("vanguard", _RANDOM),
    "Tron, four seats": (str(Path(engine.__file__).parent / "examples" / "tron.py"), _AVOIDS_WALLS),
    "Sealed bids, eight seats": (str(Path(__file__).with_name("sandbox_eight.py")), _RANDOM),
}


def _megabytes() -> float:
    total = 0
    for pid in family(os.getpid()):
        with suppress(OSError, IndexError):  # It has just ended.
            total += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return total / 1024


def _slot(source: str, code: bytes) -> list[Figure]:
    game, seeds = open_game(source), map(str, count())
    bots = [Bundle({"bot.py": code})] * game.seats

    def play_a_round() -> tuple[float, float]:
        decisions, matches, started = 0, 0, time.perf_counter()
        while (lasted := time.perf_counter() - started) < ROUND_SECONDS:
            played = arena.play(game, bots, next(seeds))
            assert not any(report.error for report in played.reports)
            decisions += sum(step["actor"] != CHANCE for step in played.log["steps"])
            matches += 1
        return decisions / lasted, matches / lasted

    with Arena() as arena, ThreadPoolExecutor(1) as thread:
        play_a_round()  # to warm up in
        decisions, matches = zip(*(play_a_round() for _ in range(ROUNDS)), strict=True)
        watched, peak = thread.submit(play_a_round), 0.0
        while not watched.done():
            peak = max(peak, _megabytes())
        watched.result()
    return [
        Figure("decisions", median(decisions), "/s"),
        Figure("matches", median(matches), "/s"),
        *([Figure("memory of the slot", peak, "MB")] if os.geteuid() == 0 else []),
    ]


def measure() -> list[Figure]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        return [
            figure.of(name)
            for name, terms in _GAMES.items()
            for figure in fresh.submit(_slot, *terms).result()
        ]
