"""Plays many matches on several cores.

Each has a process of its own, since referees that shared an interpreter would wait for one
another, and the bots would be charged for the wait.
"""

import multiprocessing
import os
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from multiprocessing.connection import Connection, wait
from typing import NamedTuple, cast

from bots.analyst import luck_of
from bots.arena import Arena
from bots.bundle import Bundle
from bots.constants import with_constants
from bots.limits import Limits
from bots.named import NamedBot
from engine.faults import GameFault
from engine.game import Origin, UnknownGame
from engine.log import Log, first_mover
from engine.outcome import Finish, finishes
from engine.registry import reopen_game
from ladder.cli.arguments import usable_cores
from ladder.cli.local.conditions import (
    Conditions,
    open_arena,
    play_match,
    should_confine,
    terminated_like_ctrl_c,
)
from ladder.cli.terminal import Failure
from ladder.ratings.maths.pairs import digest


class Side(NamedTuple):
    """One of the pool's bots by its index, with some of its constants replaced."""

    bot: int
    values: tuple[tuple[str, str], ...] = ()


class Fixture(NamedTuple):
    """A match to be played."""

    seats: tuple[Side, ...]
    seed: str
    finds_luck: bool


class PlayedFixture(NamedTuple):
    """A match that was played. `first_mover` is a seat, and `luck` is seat 0's."""

    finishes: Sequence[Finish]
    errors: Sequence[str]  # of each seat, if it forfeited
    reason: str
    first_mover: int | None = None
    luck: float | None = None
    digest: int | None = None
    log: Log | None = None


class _Briefing(NamedTuple):
    """What a process is told once, as it starts."""

    game: Origin
    bundles: list[Bundle]
    limits: Limits
    confined: bool
    keeps_logs: bool


class Pool:
    def __init__(self, pipes: list[Connection]) -> None:
        self._pipes = pipes

    def play(self, fixtures: Iterable[Fixture]) -> Iterator[PlayedFixture]:
        """In the order given: taking quick matches first would bias a test that stops.

        The pool is of no more use unless all of them are taken.
        """
        unplayed = enumerate(fixtures)
        playing: dict[Connection, int] = {}
        early: dict[int, PlayedFixture] = {}

        def hand_out(pipe: Connection) -> None:
            if following := next(unplayed, None):
                playing[pipe], fixture = following
                pipe.send(fixture)

        try:
            for pipe in self._pipes:
                hand_out(pipe)
            due = 0
            while playing:
                for pipe in cast("list[Connection]", wait(playing)):
                    answer = pipe.recv()
                    if isinstance(answer, Failure):
                        raise answer
                    early[playing.pop(pipe)] = answer
                    hand_out(pipe)
                while due in early:
                    yield early.pop(due)
                    due += 1
        except (EOFError, ConnectionError) as error:
            raise _died() from error


@contextmanager
def open_pool(
    conditions: Conditions,
    bots: Sequence[NamedBot],
    *,
    jobs: int | None,
    matches: int,
    keeps_logs: bool = False,
) -> Iterator[Pool]:
    """A pool for at most so many matches. SIGTERM ends it as Ctrl-C does."""
    bundles = [bot.bundle for bot in bots]
    confined = should_confine(unconfined=conditions.unconfined)
    briefing = _Briefing(conditions.game.origin, bundles, conditions.limits, confined, keeps_logs)
    context = multiprocessing.get_context("spawn")
    pipes, processes = [], []
    with terminated_like_ctrl_c():
        try:
            # Ctrl-C reaches every process. The workers inherit this deafness, and are ended below.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                for _ in range(min(jobs or usable_cores(), matches)):
                    ours, theirs = context.Pipe()
                    process = context.Process(target=_work, args=(theirs,))
                    process.start()
                    theirs.close()
                    pipes.append(ours)
                    processes.append(process)
            finally:
                signal.signal(signal.SIGINT, handler)
            try:
                for pipe in pipes:
                    pipe.send(briefing)
            except ConnectionError as error:
                raise _died() from error
            yield Pool(pipes)
        finally:
            for process in processes:
                process.terminate()
            for process in processes:
                process.join()


def _died() -> Failure:
    return Failure("A process that was playing matches died. Try fewer --jobs.")


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each core has a worker of its own
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        briefing: _Briefing = pipe.recv()
        with open_arena(confined=briefing.confined) as arena:
            while True:
                try:
                    pipe.send(_play(arena, briefing, pipe.recv()))
                except (Failure, GameFault, UnknownGame) as failure:
                    pipe.send(Failure(str(failure)))


def _play(arena: Arena, briefing: _Briefing, fixture: Fixture) -> PlayedFixture:
    game = _reopened(briefing.game)
    bundles = [_with_values(briefing.bundles[side.bot], side.values) for side in fixture.seats]
    played = play_match(arena, game, bundles, fixture.seed, briefing.limits)
    log = played.log
    return PlayedFixture(
        finishes=finishes(game, log["result"]),
        errors=[report.error for report in played.reports],
        reason=log["result"]["reason"],
        first_mover=None if game.at_once else first_mover(log),
        luck=found.luck if fixture.finds_luck and (found := luck_of(log)) else None,
        digest=digest(log),
        log=log if briefing.keeps_logs else None,
    )


_reopened = cache(reopen_game)


@lru_cache(maxsize=16)
def _with_values(bundle: Bundle, values: tuple[tuple[str, str], ...]) -> Bundle:
    return with_constants(bundle, dict(values)) if values else bundle
