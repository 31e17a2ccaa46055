"""What one bot gives away over many matches, grouped into habits that its author can act on."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from bots.analyst.review import LEAST_LOSS, Analysis
from engine import Game, apart
from engine.faults import raised_by
from engine.log import Log, game_of
from engine.outcome import FORFEITS
from engine.telling import with_names
from engine.turn import View

_STAGES = ("early in a match", "in the middle of a match", "late in a match")


class Mistake(NamedTuple):
    loss: float
    match: int
    step: int
    """From 1, as a replay counts."""
    seat: int
    action: str
    best: str
    situations: tuple[str, ...]
    best_in_words: str = ""
    preview: object = None
    """Of the best action, for the game's drawing."""


class Habit(NamedTuple):
    title: str
    cost: float
    """The chance of winning that it gives away in an average match."""
    mistakes: list[Mistake]
    """The worst first."""


@dataclass
class Habits:
    """Sums over the matches that were added, all from the bot's own side."""

    matches: int = 0
    score: float = 0.0
    luck: float = 0.0
    forfeits: int = 0
    mistakes: list[Mistake] = field(default_factory=list)

    def add(self, match: int, log: Log, analysis: Analysis, seat: int) -> None:
        """Count a match in which the bot had that seat. `match` is any number to find it by."""
        self.matches += 1
        self.score += 1 - analysis["score"] if seat else analysis["score"]
        self.luck += -analysis["luck"] if seat else analysis["luck"]
        self.forfeits += log["result"]["reason"] in FORFEITS and log["result"]["winner"] != seat
        self.mistakes += apart.with_log(_mistakes, log, analysis, match, seat)

    def costliest(self, most: int = 5) -> list[Habit]:
        """A mistake that fits several situations counts once, for the costliest of them."""
        found: list[Habit] = []
        left = sorted(self.mistakes, reverse=True)
        while left and len(found) < most:
            fitting = defaultdict(list)
            for mistake in left:
                for title in mistake.situations:
                    fitting[title].append(mistake)
            habits = (Habit(title, self._cost(each), each) for title, each in fitting.items())
            found.append(max(habits, key=lambda habit: habit.cost))
            left = [mistake for mistake in left if found[-1].title not in mistake.situations]
        return found

    def _cost(self, mistakes: list[Mistake]) -> float:
        """A rival can hand chances back to be lost again, but a match is lost only once."""
        lost: dict[tuple[int, int], float] = defaultdict(float)
        for mistake in mistakes:
            lost[mistake.match, mistake.seat] += mistake.loss
        return sum(min(each, 1) for each in lost.values()) / self.matches


def _mistakes(log: Log, analysis: Analysis, match: int, seat: int) -> list[Mistake]:
    game, steps, found = game_of(log), log["steps"], []
    state = game.new_state()
    for index, (step, row) in enumerate(zip(steps, analysis["steps"], strict=True)):
        if step["actor"] == seat and row["loss"] >= LEAST_LOSS:
            made, better = step["action"], row["best"]
            named = _named_by(game, state.view(seat), made, better) if game.situations else ()
            named = named or (_plain_name(made, better, index / len(steps)),)
            told = _about_the_bot(row.get("better", ""), seat), row.get("preview")
            found.append(Mistake(row["loss"], match, index + 1, seat, made, better, named, *told))
        state.apply(step["action"])
    return found


def _about_the_bot(words: str, seat: int) -> str:
    words = with_names(words, ["its rival", "the bot"] if seat else ["the bot", "its rival"])
    return words[:1].upper() + words[1:]


def _named_by(game: Game, view: View, made: str, better: str) -> tuple[str, ...]:
    assert game.situations
    try:
        names = game.situations(view, made, better) or ()
        return (names,) if isinstance(names, str) else tuple(dict.fromkeys(map(str, names)))
    except Exception as error:
        raise raised_by(game, error) from error


def _plain_name(made: str, better: str, share_played: float) -> str:
    """By the words that the two actions begin with, or else by how far the match has come."""
    verb, better_verb = (action.partition(" ")[0] for action in (made, better))
    stage = _STAGES[int(share_played * len(_STAGES))]
    if not (verb.isalpha() and better_verb.isalpha()):  # such as a cell or a number
        return f"Picks the wrong move {stage}"
    if verb == better_verb:
        return f"Picks the wrong “{verb}” {stage}"
    return f"Plays “{verb}” where “{better_verb}” is better"
