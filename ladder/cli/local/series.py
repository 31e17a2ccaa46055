"""Seeds played by local bots in each of their seats, with their luck, repeats and forfeits."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, tee
from typing import NamedTuple

from bots.named import NamedBot
from engine import Game
from engine.outcome import seating
from engine.telling import counted
from ladder.cli.local.conditions import Conditions
from ladder.cli.local.pool import Fixture, PlayedFixture, Side
from ladder.cli.terminal import say
from ladder.ratings.maths.pairs import Seed

PlayMatches = Callable[[Iterable[Fixture]], Iterator[PlayedFixture]]


class Pairing(NamedTuple):
    """So many matches with one seed, between which the lineup moves on by a seat."""

    lineup: tuple[Side, ...]
    seed: str
    matches: int

    def seats(self, leg: int) -> tuple[Side, ...]:
        return tuple(seating(self.lineup, leg))

    def seat_of(self, at: int, leg: int) -> int:
        """Where that one of the lineup sits."""
        return seating(range(len(self.lineup)), leg).index(at)


class Pair(NamedTuple):
    """A pairing once it has been played. `outcomes` go by seat, and `seed` by the lineup."""

    pairing: Pairing
    outcomes: tuple[PlayedFixture, ...]
    seed: Seed


class Series:
    """All the pairs of one command. With `raw`, it never looks for their luck."""

    def __init__(self, game: Game, play_matches: PlayMatches, *, raw: bool) -> None:
        self._play_matches = play_matches
        self._finds_luck = not raw and game.has_chance and game.value_model is not None
        self._courses: set[tuple[tuple[Side, ...], int]] = set()

    def play(self, pairings: Iterable[Pairing]) -> Iterator[Pair]:
        """In the order given."""
        to_play, to_gather = tee(pairings)
        outcomes = self._play_matches(
            Fixture(pairing.seats(leg), pairing.seed, self._finds_luck)
            for pairing in to_play
            for leg in range(pairing.matches)
        )
        for pairing in to_gather:
            played = tuple(islice(outcomes, pairing.matches))
            yield Pair(pairing, played, self._seed(pairing, played))

    def _seed(self, pairing: Pairing, outcomes: tuple[PlayedFixture, ...]) -> Seed:
        legs, repeats, lucks = [], 0, []
        for leg, outcome in enumerate(outcomes):
            seats = [pairing.seat_of(at, leg) for at in range(len(pairing.lineup))]
            legs.append(tuple(outcome.finishes[seat] for seat in seats))
            if outcome.luck is not None:
                lucks.append(-outcome.luck if seats[0] else outcome.luck)
            if outcome.digest is not None:
                course = pairing.seats(leg), outcome.digest
                repeats += course in self._courses
                self._courses.add(course)
        bots = tuple(side.bot for side in pairing.lineup)
        return Seed(bots, tuple(legs), sum(lucks) if lucks else None, repeats)


class Loss(NamedTuple):
    """A match that can be played again."""

    pairing: Pairing
    leg: int
    seat: int
    error: str = ""

    def command(self, conditions: Conditions, bots: Sequence[NamedBot]) -> str:
        sides = self.pairing.seats(self.leg)
        seated = [bots[side.bot].with_values(dict(side.values)).argument for side in sides]
        return conditions.play_command(seated, self.pairing.seed)


class Forfeits:
    """For each bot of a run, how often it failed and why, and the first time that it did."""

    def __init__(self) -> None:
        self.reasons: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self.first: dict[int, Loss] = {}

    def add(self, pair: Pair) -> None:
        for leg, outcome in enumerate(pair.outcomes):
            seats = zip(pair.pairing.seats(leg), outcome.finishes, outcome.errors, strict=True)
            for seat, (side, finish, error) in enumerate(seats):
                if finish.forfeit:
                    self.reasons[side.bot][finish.forfeit] += 1
                    self.first.setdefault(side.bot, Loss(pair.pairing, leg, seat, error))

    def say(self, conditions: Conditions, bots: Sequence[NamedBot], names: Sequence[str]) -> None:
        for bot, loss in sorted(self.first.items()):
            reasons = self.reasons[bot]
            kinds = ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common())
            times = counted(reasons.total(), "time")
            say(f"\n{names[bot]} forfeited {times} ({kinds}). The first:")
            say(textwrap.indent(bots[bot].in_own_name(loss.error), "    "))
            say(f"To see it: {loss.command(conditions, bots)}")
