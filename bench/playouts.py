"""Random playouts and copies through the public interface, beside OpenSpiel's from Python.

The games take turns in short rounds, so that a change in the machine's speed meets them all.
Each figure is the median round, by processor time. The peers play other games than ours.
"""

import json
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median

from bench import playout_loops
from bench.figure import Figure
from bench.playout_loops import MID_MATCH, copy_rate, rate
from engine import CHANCE, GAMES, State, load_game

PEERS_PYTHON = Path(__file__).parent.parent / ".venv/peers/bin/python"
PEERS = {
    "backgammon": "C++ backgammon",
    "pig": "C++ pig",
    "python_block_dominoes": "Python block dominoes",
}
STEP_TARGETS = {"vanguard": 4, "nine-nations": 2}
ROUNDS = 9

Rates = dict[str, float]


def play(state: State, rng: Random, limit: int = sys.maxsize) -> int:
    steps = 0
    while steps < limit and (actor := state.actor) is not None:
        state.apply(state.sample(rng) if actor == CHANCE else rng.choice(state.actions()))
        steps += 1
    return steps


def time_ours(name: str, rng: Random) -> Rates:
    game = load_game(name)
    middle = game.new_state()
    play(middle, rng, MID_MATCH)
    return {"steps": rate(lambda: play(game.new_state(), rng)), "copies": copy_rate(middle.copy)}


def time_all() -> list[dict[str, Rates]]:
    if not PEERS_PYTHON.exists():
        sys.exit("The peers are not installed: `make bench` does that.")
    rng, rounds = Random(0), []
    command = [str(PEERS_PYTHON), "-P", playout_loops.__file__]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        assert peer.stdout is not None
        for _ in range(ROUNDS):
            rates = {name: time_ours(name, rng) for name in GAMES}
            for name in PEERS:
                print(name, file=peer.stdin, flush=True)
                rates[name] = json.loads(peer.stdout.readline())
            rounds.append(rates)
    return rounds


def measure() -> list[Figure]:
    rounds = time_all()
    titles = {name: f"OpenSpiel's {title}" for name, title in PEERS.items()}
    titles |= {name: load_game(name).title for name in GAMES}
    figures = []
    for what, names, targets in (
        ("steps", [*titles], STEP_TARGETS),
        ("copies", ["backgammon", *GAMES], dict.fromkeys(GAMES, 2)),
    ):
        for name in names:
            label = f"{titles[name]}, {'random playouts' if what == 'steps' else 'mid-match copy'}"
            figures.append(Figure(label, median(r[name][what] for r in rounds), f"{what}/s"))
            if name in GAMES:
                ratio = median(r[name][what] / r["backgammon"][what] for r in rounds)
                figures.append(
                    Figure(f"{label}, against backgammon", ratio, "×", targets.get(name))
                )
    return figures
