"""The data that every format shares."""

from dataclasses import dataclass
from typing import NamedTuple


class Pairing(NamedTuple):
    """Two players who meet, or one who has a bye."""

    first: int
    second: int | None = None


@dataclass(frozen=True)
class Result:
    """A decided series or a bye. The wins, draws and losses are the first player's matches."""

    round: int
    position: int
    first: int
    second: int | None
    winner: int | None
    wins: int = 0
    draws: int = 0
    losses: int = 0
    decided_by: str = "play"

    def opponent(self, player: int) -> int | None:
        return self.second if player == self.first else self.first

    def points(self, player: int) -> float:
        """1 for a win, ½ for a level series. A series that both sides forfeit gives nothing."""
        if self.winner is None and self.decided_by == "play":
            return 0.5
        return float(player == self.winner)

    def match_points(self, player: int) -> float:
        return (self.wins if player == self.first else self.losses) + self.draws / 2

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses
