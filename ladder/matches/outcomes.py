"""What finished pairs say about their versions, for ratings, challenges and tournaments."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.outcome import Finish, seating
from ladder.matches.models import MatchQuerySet


class Outcome(NamedTuple):
    pair: int
    game: str
    rules: int
    lineup: Sequence[int]
    """Versions' ids."""
    legs: Sequence[Sequence[Finish]]
    """For each leg, the finish of each seat."""
    lucks: Sequence[float | None]
    """For each leg, the points that chance gave seat 0, if that was measured."""
    digests: Sequence[int | None]

    @property
    def in_lineup_order(self) -> list[list[Finish]]:
        """For each leg, the finish of each of the lineup."""
        return [seating(seats, -leg) for leg, seats in enumerate(self.legs)]

    @property
    def luck(self) -> float | None:
        """That of the first of the lineup. Only a game of two seats has any."""
        known = [luck for luck in self.lucks if luck is not None]
        return known[0] - known[1] if len(known) == 2 else None


def outcomes(matches: MatchQuerySet) -> Iterator[Outcome]:
    """From all the matches of some finished pairs, in an order that keeps each pair's together."""
    rows = matches.values_list(
        *("pair", "game", "pair__rules", "leg", "luck", "digest", "seats__number"),
        *("seats__version", "seats__place", "seats__score", "seats__forfeit", "seats__counts"),
        named=True,
    )
    for (pair, game, rules), its_rows in groupby(rows, key=lambda row: row[:3]):
        seats = sorted(its_rows, key=lambda row: (row.leg, row.seats__number))
        legs = [list(leg) for _, leg in groupby(seats, key=lambda row: row.leg)]
        yield Outcome(
            pair,
            game,
            rules,
            lineup=[seat.seats__version for seat in legs[0]],
            legs=[[Finish(*seat[-4:]) for seat in leg] for leg in legs],
            lucks=[leg[0].luck for leg in legs],
            digests=[leg[0].digest for leg in legs],
        )
