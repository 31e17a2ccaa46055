"""The timed loops of `bench.playouts`. As a script, it times OpenSpiel in the peers' own venv."""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from random import Random
from typing import Any

SECONDS = 0.25
COPIES = 10_000
MID_MATCH = 80  # steps


def rate(work: Callable[[], int]) -> float:
    """Things done in a second of processor time. `work` does some, and says how many."""
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        done += work()
    return done / spent


def copy_rate(copy: Callable[[], object]) -> float:
    def copy_many() -> int:
        for _ in range(COPIES):
            copy()
        return COPIES

    return rate(copy_many)


def play_open_spiel(state: Any, rng: Random, limit: int = sys.maxsize) -> int:
    """Take random steps, one call to learn who acts and two to act, as we do for our games."""
    steps = 0
    while steps < limit and (player := state.current_player()) >= -1:
        if player == -1:
            outcomes, weights = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(rng.choices(outcomes, weights)[0])
        else:
            state.apply_action(rng.choice(state.legal_actions()))
        steps += 1
    return steps


def time_open_spiel(name: str) -> dict[str, float]:
    if name.startswith("python_"):
        import_module(f"open_spiel.python.games.{name.removeprefix('python_')}")
    game, rng = import_module("pyspiel").load_game(name), Random(0)
    middle = game.new_initial_state()
    play_open_spiel(middle, rng, MID_MATCH)
    return {
        "steps": rate(lambda: play_open_spiel(game.new_initial_state(), rng)),
        "copies": copy_rate(middle.clone),
    }


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(time_open_spiel(line.strip())), flush=True)
