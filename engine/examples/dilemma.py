"""A game for Escalera with moves at once, ranked by score. Change it a little at a time."""

from typing import Any

from engine import SimultaneousState, simple_game

ROUNDS = 50
ACTIONS = ("cooperate", "defect")
PAY = {  # for my action and the other's
    ("cooperate", "cooperate"): 3,
    ("cooperate", "defect"): 0,
    ("defect", "cooperate"): 5,
    ("defect", "defect"): 1,
}


class Dilemma(SimultaneousState):
    """Fifty rounds of the Prisoner's Dilemma: score as much as you can, whatever the other does.

    In each round, both choose `cooperate` or `defect` at the same time. If both cooperate, each
    gets 3 points, and if both defect, 1. Otherwise the defector gets 5 and the other nothing.

    In the view, `rounds` has both seats' actions for each round so far, and `points` their totals.
    """

    # The text above is the game's rules page, and its first paragraph is the summary.

    def __init__(self) -> None:
        # Keep the whole position in attributes: numbers, text, lists, and dicts with text keys.
        # Bots see them all in turn.view, but never what the other has chosen in this round.
        self.rounds: list[list[str]] = []
        self.points = [0, 0]

    def legal_actions(self, seat: int) -> list[str]:
        """What a seat may do in this round."""
        return list(ACTIONS)

    def play(self, actions: dict[int, str]) -> None:
        """Carry out a whole round, {seat: action}."""
        self.rounds.append([actions[0], actions[1]])
        self.points[0] += PAY[actions[0], actions[1]]
        self.points[1] += PAY[actions[1], actions[0]]
        if len(self.rounds) == ROUNDS:
            self.end(scores=self.points)


def words(before: dict[str, Any], actions: dict[int, str], after: dict[str, Any]) -> str:
    """A round as the replay tells it. It puts each player's name in place of {0} and {1}."""
    return " ".join(
        f"{{{seat}}} {action}s and gets {PAY[action, actions[1 - seat]]}."
        for seat, action in actions.items()
    )


def text(view: dict[str, Any]) -> str:
    """A position as the replay shows it: each seat's points, and its last twenty actions."""
    lines = [f"Round {len(view['rounds'])} of {ROUNDS}"]
    for seat, points in enumerate(view["points"]):
        letters = "".join(actions[seat][0].upper() for actions in view["rounds"][-20:])
        lines += ["", f"{{{seat}}} has {points} points", letters.ljust(20, ".")]
    return "\n".join(lines)


def features(view: dict[str, Any]) -> list[float]:
    """For training a bot, with all_actions: the time left, and who defected in the last round."""
    seat, last = view["seat"], view["rounds"][-1] if view["rounds"] else ["", ""]
    return [1 - len(view["rounds"]) / ROUNDS, last[seat] == "defect", last[1 - seat] == "defect"]


# Ranked by score, a bot is judged by its own points, and not by whether it beat the other.
# A bot that crashes gets worst_score. Raise `rules` by one whenever you change how it plays.
GAME = simple_game(
    Dilemma,
    name="dilemma",
    rules=1,
    ranked_by="score",
    worst_score=0,
    words=words,
    text=text,
    features=features,
    all_actions=ACTIONS,
)
