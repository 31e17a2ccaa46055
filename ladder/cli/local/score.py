"""The running score between two bots, and the words for it."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bots.named import NamedBot
from engine.log import FORFEITS
from ladder.cli.local.conditions import Conditions
from ladder.cli.local.series import Pair, Pairing
from ladder.cli.terminal import counted, say
from ladder.ratings.maths.sequential import Evidence


@dataclass
class Record:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def add(self, seat: int, winner: int | None) -> None:
        self.wins += winner == seat
        self.draws += winner is None
        self.losses += winner == 1 - seat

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


class Loss(NamedTuple):
    """A match that can be played again. `first_seat` is that of the pairing's first side."""

    pairing: Pairing
    first_seat: int
    error: str

    def command(self, conditions: Conditions, bots: Sequence[NamedBot]) -> str:
        sides = self.pairing.seats(self.first_seat)
        seated = [bots[side.bot].with_values(dict(side.values)).argument for side in sides]
        return conditions.play_command(seated, self.pairing.seed)


class Score:
    """For the first side of each pair. A test must add pairs in the order of their seeds."""

    def __init__(self) -> None:
        self.total = Record()
        self.by_seat = (Record(), Record())
        self.moving_first, self.moving_second = Record(), Record()
        self.by_ending: defaultdict[str, Record] = defaultdict(Record)
        self.evidence = Evidence()
        self.first_loss: Loss | None = None

    def add(self, pair: Pair) -> None:
        self.evidence.add(pair.result, weight=len(pair.outcomes) / 2)
        for seat, outcome in enumerate(pair.outcomes):
            records = [self.total, self.by_seat[seat], self.by_ending[outcome.reason]]
            if outcome.first_mover is not None:
                is_first = outcome.first_mover == seat
                records.append(self.moving_first if is_first else self.moving_second)
            for record in records:
                record.add(seat, outcome.winner)
            if outcome.winner == 1 - seat and outcome.reason not in FORFEITS:
                self.first_loss = self.first_loss or Loss(pair.pairing, seat, "")

    @property
    def luck(self) -> float | None:
        """The points that the dice gave the first side, if that is taken out of its lead."""
        return round(self.evidence.luck, 2) if self.evidence.uses_luck else None

    @property
    def repeats(self) -> int:
        return round(self.evidence.repeats)

    def lead(self) -> dict[str, float]:
        figures = (round(figure, 1) for figure in self.evidence.estimate())
        return dict(zip(("elo", "elo_low", "elo_high"), figures, strict=True))

    def lead_in_words(self) -> str:
        return lead_in_words(*self.evidence.estimate())

    def say_lead(self, name: str) -> None:
        say(f"Score {self.total.share:.1%}. {self.lead_in_words()}.")
        if self.luck is not None:
            say(f"{luck_in_words(name, self.luck)} --raw leaves it in.")
        say_repeats(self.repeats)


class Forfeits:
    """For each bot of a run, how often it failed and why, and the first time that it did."""

    def __init__(self) -> None:
        self.reasons: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self.first: dict[int, Loss] = {}

    def add(self, pair: Pair) -> None:
        for seat, outcome in enumerate(pair.outcomes):
            if outcome.winner is not None and outcome.reason in FORFEITS:
                bot = pair.pairing.seats(seat)[1 - outcome.winner].bot
                self.reasons[bot][outcome.reason] += 1
                self.first.setdefault(bot, Loss(pair.pairing, seat, outcome.error))

    def say(self, conditions: Conditions, bots: Sequence[NamedBot], names: Sequence[str]) -> None:
        for bot, loss in sorted(self.first.items()):
            reasons = self.reasons[bot]
            kinds = ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common())
            say(
                f"\n{names[bot]} lost {reasons.total():,} of these by forfeit ({kinds}). The first:"
            )
            say(textwrap.indent(bots[bot].in_own_name(loss.error), "    "))
            say(f"To see it: {loss.command(conditions, bots)}")


def lead_in_words(elo: float, low: float, high: float) -> str:
    return f"Elo {round(elo):+} (95% interval {round(low):+} to {round(high):+})"


def luck_in_words(name: str, luck: float) -> str:
    effect = f"{'gave' if luck >= 0 else 'cost'} {name} about {abs(luck):.1f} wins"
    return f"The Elo has the luck taken out: chance {effect}."


def verdict_in_words(verdict: str, names: Sequence[str], gain: float) -> str:
    first, second = names
    return {
        "stronger": f"{first} is stronger than {second}.",
        "not-stronger": f"{first} is not stronger than {second}, or by less than {gain:g} Elo.",
    }.get(verdict, f"undecided. These matches did not tell {first} and {second} apart.")


def say_repeats(repeats: int) -> None:
    if repeats:
        say(f"{repeats:,} of these repeated an earlier match step for step, and added no evidence.")
