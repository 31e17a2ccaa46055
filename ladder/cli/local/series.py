"""Pairs of matches between local bots, as evidence: with their luck, and with repeats marked."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, tee
from typing import NamedTuple

from engine import Game
from ladder.cli.local.pool import Fixture, Outcome, Side
from ladder.ratings.maths.pairs import PairResult

PlayMatches = Callable[[Iterable[Fixture]], Iterator[Outcome]]


class Pairing(NamedTuple):
    """Two matches with one seed, in which `first` has seat 0 and then seat 1. Or only the one."""

    first: Side
    second: Side
    seed: str
    matches: int = 2

    def seats(self, first_seat: int) -> tuple[Side, Side]:
        return (self.second, self.first) if first_seat else (self.first, self.second)


class Pair(NamedTuple):
    """`outcomes` are in the order of the first side's seat. A lone match is doubled in `result`."""

    pairing: Pairing
    outcomes: tuple[Outcome, ...]
    result: PairResult


class Series:
    """All the pairs of one command. With `raw`, it never looks for their luck."""

    def __init__(self, game: Game, play_matches: PlayMatches, *, raw: bool) -> None:
        self._play_matches = play_matches
        self._finds_luck = not raw and game.has_chance and game.value_model is not None
        self._courses: set[tuple[tuple[Side, Side], int]] = set()

    def play(self, pairings: Iterable[Pairing]) -> Iterator[Pair]:
        """In the order given."""
        to_play, to_gather = tee(pairings)
        outcomes = self._play_matches(
            Fixture(pairing.seats(seat), pairing.seed, self._finds_luck)
            for pairing in to_play
            for seat in range(pairing.matches)
        )
        for pairing in to_gather:
            played = tuple(islice(outcomes, pairing.matches))
            yield Pair(pairing, played, self._result(pairing, played))

    def _result(self, pairing: Pairing, outcomes: tuple[Outcome, ...]) -> PairResult:
        points, repeats, lucks = 0.0, 0, []
        for seat, outcome in enumerate(outcomes):
            points += 0.5 if outcome.winner is None else outcome.winner == seat
            if outcome.luck is not None:
                lucks.append(-outcome.luck if seat else outcome.luck)
            if outcome.digest is not None:
                course = pairing.seats(seat), outcome.digest
                repeats += course in self._courses
                self._courses.add(course)
        scale = 2 // len(outcomes)
        return PairResult(scale * points, scale * sum(lucks) if lucks else None, scale * repeats)
