"""What one bot gives away over many matches, by kind of decision."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bots.analyst.model import model_of
from bots.analyst.review import Analysis
from engine.log import Log, game_of
from engine.outcome import FORFEITS

WORST_KEPT = 3
SLIGHT = 0.01  # a smaller loss is within the judge's own error, so it is no example


class Moment(NamedTuple):
    loss: float
    match: int
    step: int
    """From 1, as a replay counts."""
    action: str
    best: str


@dataclass
class Habit:
    """One kind of decision, with what was lost on it and the worst cases."""

    title: str
    decisions: int = 0
    loss: float = 0.0
    worst: list[Moment] = field(default_factory=list)


@dataclass
class Habits:
    """Sums over the matches that were added, all from the bot's own side."""

    matches: int = 0
    score: float = 0.0
    luck: float = 0.0
    forfeits: int = 0
    by_kind: dict[str, Habit] = field(default_factory=dict)

    def add(self, match: int, log: Log, analysis: Analysis, seat: int) -> None:
        """Count a match in which the bot had that seat. `match` is any number to find it by."""
        model = model_of(game_of(log))
        titles = model.kinds if model else {}
        self.matches += 1
        self.score += 1 - analysis["score"] if seat else analysis["score"]
        self.luck += -analysis["luck"] if seat else analysis["luck"]
        self.forfeits += log["result"]["reason"] in FORFEITS and log["result"]["winner"] != seat
        for number, (step, row) in enumerate(zip(log["steps"], analysis["steps"], strict=True), 1):
            if step["actor"] != seat:
                continue
            habit = self.by_kind.setdefault(
                row["kind"], Habit(titles.get(row["kind"], row["kind"]))
            )
            habit.decisions += 1
            habit.loss += row["loss"]
            if row["loss"] >= SLIGHT:
                moment = Moment(row["loss"], match, number, step["action"], row["best"])
                habit.worst = sorted([*habit.worst, moment], reverse=True)[:WORST_KEPT]

    @property
    def loss(self) -> float:
        return sum(habit.loss for habit in self.by_kind.values())

    def costliest_first(self) -> list[Habit]:
        return sorted(self.by_kind.values(), key=lambda habit: -habit.loss)
