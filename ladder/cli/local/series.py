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
        self._game = game
        self._play_matches = play_matches
        self._may_find_luck = not raw and game.value_model is not None
        self._matches = 0
        self._seconds = 0.0
        self._courses: set[tuple[tuple[Side, Side], int]] = set()

    def play(self, pairings: Iterable[Pairing]) -> Iterator[Pair]:
        """In the order given.

        Whether luck is worth finding is decided from the time of earlier pairs, since a match's
        own length depends on its dice. So the very first pair is played alone.
        """
        pairings = iter(pairings)
        if self._may_find_luck and not self._matches:
            yield from self._play(islice(pairings, 1), finds_luck=False)
        yield from self._play(pairings, finds_luck=self._is_luck_worth_finding())

    def _is_luck_worth_finding(self) -> bool:
        if not (self._may_find_luck and self._matches):
            return False
        from bots.analyst import worth_finding  # which loads numpy

        return worth_finding(self._game, self._seconds / self._matches)

    def _play(self, pairings: Iterable[Pairing], *, finds_luck: bool) -> Iterator[Pair]:
        to_play, to_gather = tee(pairings)
        outcomes = self._play_matches(
            Fixture(pairing.seats(seat), pairing.seed, finds_luck)
            for pairing in to_play
            for seat in range(pairing.matches)
        )
        for pairing in to_gather:
            played = tuple(islice(outcomes, pairing.matches))
            self._matches += len(played)
            self._seconds += sum(outcome.seconds for outcome in played)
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
