"""A run of matches in words, whether it was played here or on a site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine.telling import counted
from ladder.cli.terminal import say

ELO, SCORE = ("elo", "elo_low", "elo_high"), ("score", "score_low", "score_high")
LEAD = "lead", "lead_low", "lead_high"  # of one mean score over another


@dataclass
class Record:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def add(self, points: float) -> None:
        self.wins += points == 1
        self.draws += points == 0.5
        self.losses += points == 0

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> float:
        """Of the points, with a draw as half a win."""
        return (self.wins + self.draws / 2) / self.matches

    @property
    def brief(self) -> str:
        return f"+{self.wins} ={self.draws} -{self.losses}"

    def __str__(self) -> str:
        losses = counted(self.losses, "loss", "losses")
        results = f"{counted(self.wins, 'win')}, {counted(self.draws, 'draw')}, {losses}"
        return f"{counted(self.matches, 'match', 'matches')}: {results}"


def figure_and_margin(row: Mapping[str, Any]) -> tuple[str, str]:
    """Of a row of a league or a leaderboard."""
    keys, digits = (SCORE, 2) if row["elo"] is None else (ELO, 0)
    figure, _, high = map(row.get, keys)
    if figure is None:
        return "-", ""
    return f"{figure:.{digits}f}", "" if high is None else f"±{high - figure:.{digits}f}"


def lead_in_words(lead: float, low: float, high: float, *, by_score: bool = False) -> str:
    if by_score:
        return f"Lead {lead:+,.2f} (95% interval {low:+,.2f} to {high:+,.2f})"
    return f"Elo {round(lead):+} (95% interval {round(low):+} to {round(high):+})"


def luck_in_words(name: str, luck: float) -> str:
    effect = f"{'gave' if luck >= 0 else 'cost'} {name} about {abs(luck):.1f} wins"
    return f"The Elo has the luck taken out: chance {effect}."


def verdict_in_words(verdict: str, names: Sequence[str], gain: float | None) -> str:
    """`gain` is None in a game that is ranked by score."""
    first, second = names
    margin = "only slightly" if gain is None else f"by less than {gain:g} Elo"
    return {
        "stronger": f"{first} is stronger than {second}.",
        "not-stronger": f"{first} is not stronger than {second}, or {margin}.",
    }.get(verdict, f"undecided. These matches did not tell {first} and {second} apart.")


def say_repeats(repeats: int) -> None:
    if repeats:
        say(f"{repeats:,} of these repeated an earlier match step for step, and added no evidence.")
