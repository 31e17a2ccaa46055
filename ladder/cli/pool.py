"""Plays a run of matches on several cores.

Each has a process of its own, since referees that shared an interpreter would wait for one
another, and the bots would be charged for the wait.
"""

import multiprocessing
import signal
from collections.abc import Generator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import NamedTuple, cast

from bots.arena import Arena
from bots.limits import Limits
from engine import load_game
from ladder.cli.arguments import Entrant
from ladder.cli.local import play_match, terminated_like_ctrl_c
from ladder.cli.terminal import Failure


class Outcome(NamedTuple):
    """`loser` is 0 for the first bot and 1 for the second, whichever seats they had."""

    number: int
    loser: int | None
    reason: str
    error: str


@dataclass(frozen=True)
class Run:
    """Matches numbered from 0. Each even one and the next are a pair: one seed, seats swapped."""

    game: str
    entrants: tuple[Entrant, Entrant]
    seed: str
    limits: Limits
    confined: bool

    def seats(self, number: int) -> tuple[Entrant, ...]:
        return self.entrants[::-1] if number % 2 else self.entrants

    def seed_of(self, number: int) -> str:
        return f"{self.seed}-{number // 2 + 1}"

    def play(self, arena: Arena, number: int) -> Outcome:
        game = load_game(self.game)
        played = play_match(arena, game, self.seats(number), self.seed_of(number), self.limits)
        winner, reason = played.log["result"]["winner"], played.log["result"]["reason"]
        if winner is None:
            return Outcome(number, None, reason, "")
        return Outcome(number, (1 - winner + number) % 2, reason, played.reports[1 - winner].error)


def outcomes(run: Run, matches: int, jobs: int) -> Generator[Outcome, None, None]:
    """In the order of their numbers: taking quick matches first would bias a test that stops."""
    with _workers(min(jobs, matches)) as pipes:
        unplayed = iter(range(matches))
        early: dict[int, Outcome] = {}
        try:
            for pipe in pipes:
                pipe.send(run)
                pipe.send(next(unplayed))
            for number in range(matches):
                while number not in early:
                    for pipe in cast("list[Connection]", wait(pipes)):
                        answer = pipe.recv()
                        if isinstance(answer, Failure):
                            raise answer
                        early[answer.number] = answer
                        if (following := next(unplayed, None)) is not None:
                            pipe.send(following)
                yield early.pop(number)
        except (EOFError, ConnectionError) as error:
            raise Failure("A process that was playing matches died. Try fewer --jobs.") from error


@contextmanager
def _workers(count: int) -> Generator[list[Connection], None, None]:
    context = multiprocessing.get_context("spawn")
    pipes, processes = [], []
    try:
        # Ctrl-C reaches every process. The workers inherit this deafness, and are ended below.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(count):
                ours, theirs = context.Pipe()
                process = context.Process(target=_work, args=(theirs,))
                process.start()
                theirs.close()
                pipes.append(ours)
                processes.append(process)
        finally:
            signal.signal(signal.SIGINT, handler)
        yield pipes
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt), terminated_like_ctrl_c():
        run: Run = pipe.recv()
        with Arena(confined=run.confined) as arena:
            while True:
                try:
                    pipe.send(run.play(arena, pipe.recv()))
                except Failure as failure:
                    pipe.send(failure)
