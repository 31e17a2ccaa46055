"""The loops that bench/sandbox.py times, each in a process of its own.

For each line of input, this runs the named loop for a round and prints its rate. The peers' Python
runs this file too, so each loop imports what only it needs.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from itertools import count
from pathlib import Path

ROUND_SECONDS = 1.0

CONNECTX_AGENT = """
import random

def act(observation, configuration):
    return random.choice([c for c in range(configuration.columns) if observation.board[c] == 0])
"""


def connectx() -> Iterator[int]:
    with redirect_stdout(sys.stderr):
        from kaggle_environments import make  # type: ignore[import-not-found]

    with tempfile.TemporaryDirectory() as folder:
        agent = Path(folder, "agent.py")
        agent.write_text(CONNECTX_AGENT)
        while True:
            steps = make("connectx").run([str(agent), str(agent)])
            assert all(seat.status == "DONE" for seat in steps[-1])
            yield len(steps) - 1


def sandboxed(kind: str, name: str = "vanguard") -> Iterator[int]:
    from bots.arena import Arena
    from bots.house import house_bundle
    from engine import CHANCE, load_game

    game, bot = load_game(name), house_bundle(name, "random")
    with Arena(kind=kind) as arena:
        for seed in count():
            log = arena.play(game, [bot, bot], str(seed)).log
            assert log["result"]["reason"] in game.reasons
            yield sum(step["actor"] != CHANCE for step in log["steps"])


def pipe() -> Iterator[int]:
    from msgspec import json

    assert sys.platform == "linux"
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    (their_end, asks), (answers, their_answers) = os.pipe(), os.pipe()
    if os.fork() == 0:
        os.close(asks)
        while line := os.read(their_end, 4096):
            os.write(their_answers, json.encode(json.decode(line)) + b"\n")
        os._exit(0)
    message = {"actions": ["advance 10 12"] * 24}
    while True:
        for _ in range(1000):
            os.write(asks, json.encode(message) + b"\n")
            json.decode(os.read(answers, 4096))
        yield 1000


LOOPS: dict[str, Callable[[], Iterator[int]]] = {
    "connectx": connectx,
    "landlock": partial(sandboxed, "landlock"),
    "nine-nations": partial(sandboxed, "landlock", "nine-nations"),
    "bubblewrap": partial(sandboxed, "bubblewrap"),
    "pipe": pipe,
}

if __name__ == "__main__":
    loop = LOOPS[sys.argv[1]]()
    for _ in sys.stdin:
        done, started = 0, time.perf_counter()
        while (lasted := time.perf_counter() - started) < ROUND_SECONDS:
            done += next(loop)
        print(done / lasted, flush=True)
