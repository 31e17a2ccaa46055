"""A series: what its matches add up to, when it is over, and who has won it."""

from collections.abc import Mapping, Sequence, Set
from itertools import combinations
from statistics import fmean
from typing import Literal, NamedTuple

from engine.outcome import Finish

# A level series of a knock-out goes on, a pair at a time, for at most this many.
EXTRA_PAIRS = 3


class Pairing(NamedTuple):
    """Two players who meet, or one who has a bye."""

    first: int
    second: int | None = None


class Tally(NamedTuple):
    """The finished matches of a series. Each list is in the order of its players."""

    matches: int = 0
    ahead: Sequence[Sequence[int]] = ()
    """In how many matches each finished ahead of each other."""
    scores: Sequence[float | None] = ()
    """The mean of each one's scores that count."""
    all_scores: Sequence[float | None] = ()
    """The same, with those that it made against a stand-in."""

    @classmethod
    def of(cls, matches: Sequence[Sequence[Finish]]) -> "Tally":
        """From the finish of each player in each match."""
        players = list(zip(*matches, strict=True))
        return cls(
            matches=len(matches),
            ahead=[[_times_ahead(one, other) for other in players] for one in players],
            scores=[_mean_score([each for each in own if each.counts]) for own in players],
            all_scores=[_mean_score(own) for own in players],
        )

    def between(self, one: int, other: int) -> tuple[int, int, int]:
        """The wins, draws and losses of the player at one index against that at another."""
        if not self.matches:
            return 0, 0, 0
        wins, losses = self.ahead[one][other], self.ahead[other][one]
        return wins, self.matches - wins - losses, losses

    def match_points(self, one: int) -> float:
        """Each match gives the share of the others that it finished ahead of, a tie as half."""
        duels = [self.between(one, other) for other in range(len(self.ahead)) if other != one]
        return fmean(wins + draws / 2 for wins, draws, _ in duels) if duels else 0


def _times_ahead(one: Sequence[Finish], other: Sequence[Finish]) -> int:
    return sum(ours.place < theirs.place for ours, theirs in zip(one, other, strict=True))


def _mean_score(finishes: Sequence[Finish]) -> float | None:
    scores = [finish.score for finish in finishes if finish.score is not None]
    return fmean(scores) if scores else None


class Result(NamedTuple):
    """How two players of a series did against each other, or a bye. The figures are the first's."""

    round: int
    position: int
    first: int
    second: int | None
    winner: int | None
    wins: int = 0
    draws: int = 0
    losses: int = 0
    decided_by: str = "play"
    weight: float = 1

    def opponent(self, player: int) -> int | None:
        return self.second if player == self.first else self.first

    def points(self, player: int) -> float:
        """1 for a win, ½ if it is level. A series that both sides forfeit gives nothing."""
        if self.winner is None and self.decided_by == "play":
            return 0.5
        return float(player == self.winner)

    def match_points(self, player: int) -> float:
        return (self.wins if player == self.first else self.losses) + self.draws / 2

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses


def leader(first: int, second: int | None, wins: int, losses: int) -> int | None:
    return None if wins == losses else first if wins > losses else second


class Decided(NamedTuple):
    """A series that is over, or a bye. In a knock-out, its winners are those who go on."""

    round: int
    position: int
    players: Sequence[int]
    winners: Sequence[int]
    by: str = "play"
    tally: Tally = Tally()

    def results(self) -> list[Result]:
        """One for each two of its players, weighed so that the series gives each up to 1 point."""
        place = self.round, self.position
        if len(self.players) == 1:
            return [Result(*place, self.players[0], None, self._winner(), decided_by=self.by)]
        results, weight = [], 1 / (len(self.players) - 1)
        is_played_heat = len(self.players) > 2 and self.by != "forfeit"
        for (one, first), (other, second) in combinations(enumerate(self.players), 2):
            wins, _, losses = record = self.tally.between(one, other)
            winner = leader(first, second, wins, losses) if is_played_heat else self._winner()
            results.append(Result(*place, first, second, winner, *record, self.by, weight))
        return results

    def _winner(self) -> int | None:
        return self.winners[0] if self.winners else None


def results_of(played: Sequence[Decided]) -> list[Result]:
    return [result for series in played for result in series.results()]


class Decision(NamedTuple):
    winners: list[int]
    by: Literal["play", "seed", "forfeit", "bye"]


def bye(player: int, *, disabled: Set[int], knockout: bool) -> Decision:
    return Decision([player] if knockout or player not in disabled else [], "bye")


def decide(
    points: Mapping[int, float], *, to_play: int, disabled: Set[int], go_on: int
) -> Decision | None:
    """From each player's match points. None while it needs more pairs.

    `to_play` is the series' length less the pairs played, so it is below zero in extra pairs.
    `go_on` is how many winners a knock-out needs of it, and 0 in other formats.
    """
    order, cut = sorted(points, key=lambda player: (-points[player], player)), go_on or 1
    is_level = len(order) > cut and points[order[cut - 1]] == points[order[cut]]
    left = [player for player in order if player not in disabled]
    if to_play <= 0:
        if not is_level:
            return Decision(order[:cut], "play")
        if not go_on:
            return Decision([], "play")
        if to_play <= -EXTRA_PAIRS and left == order:
            return Decision(order[:cut], "seed")
    if left != order:
        # A bracket needs a winner even if all are disabled. It will forfeit its next series.
        return Decision(left or sorted(order)[:go_on], "forfeit")
    return None
