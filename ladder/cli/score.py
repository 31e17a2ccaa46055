"""The running score of a comparison, for the first bot."""

from collections import Counter

from engine.log import FORFEITS
from ladder.cli.pool import Outcome
from ladder.ratings.maths import sequential

_HALF_POINTS = {0: 0, None: 1, 1: 2}  # by who lost


class Score:
    """Takes outcomes in the order of their numbers."""

    def __init__(self) -> None:
        self.wins = self.draws = self.losses = 0
        self.forfeits: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
        self.first_forfeits: dict[int, Outcome] = {}
        self.first_loss: Outcome | None = None
        self._pairs = [0] * 5
        self._unpaired: int | None = None

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses

    def add(self, outcome: Outcome) -> None:
        self.wins += outcome.loser == 1
        self.draws += outcome.loser is None
        self.losses += outcome.loser == 0
        if outcome.loser is not None and outcome.reason in FORFEITS:
            self.forfeits[outcome.loser][outcome.reason] += 1
            self.first_forfeits.setdefault(outcome.loser, outcome)
        elif outcome.loser == 0:
            self.first_loss = self.first_loss or outcome
        if self._unpaired is None:
            self._unpaired = _HALF_POINTS[outcome.loser]
        else:
            self._pairs[self._unpaired + _HALF_POINTS[outcome.loser]] += 1
            self._unpaired = None

    def verdict(self) -> str | None:
        return sequential.verdict(self._pairs)

    def estimate(self) -> sequential.Estimate:
        """A match that is left over counts as half of a pair that went the same way."""
        pairs: list[float] = list(self._pairs)
        if self._unpaired is not None:
            pairs[2 * self._unpaired] += 0.5
        return sequential.elo_difference(pairs)
