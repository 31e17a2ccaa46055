"""What a step of an added game costs the referee in the game's own process, and in place."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import engine
from bench.figure import Figure
from engine import Game, apart, open_game
from engine.referee import Referee

MATCHES = 100


def microseconds_a_step(game: Game) -> float:
    Referee(game, "start its process")
    rng, started = Random(1), time.perf_counter()
    players = [lambda turn: rng.choice(turn.actions)] * game.seats
    steps = sum(len(Referee(game, str(seed)).play(players)["steps"]) for seed in range(MATCHES))
    return (time.perf_counter() - started) / steps * 1e6


def measure() -> Iterator[Figure]:
    game = open_game(str(Path(engine.__file__).parent / "examples/pig.py"))
    for where, each in (("in place", game), ("in its own process", apart.guarded(game))):
        yield Figure(f"a refereed step of Pig, {where}", microseconds_a_step(each), "µs")
