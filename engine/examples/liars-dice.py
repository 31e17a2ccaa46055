"""A game for Escalera with three seats and secrets. Change it a little at a time."""

from itertools import product
from typing import Any

from engine import CHANCE, SimpleState, simple_game

SEATS, DICE = 3, 3


class LiarsDice(SimpleState):
    """Bid on dice that you cannot see, call the others' bluffs, and be the last with any dice.

    All roll three dice in secret. `bid 2 5` says that at least two of all the dice are fives.
    In turn, bid more dice, or as many of a higher face, or call `liar`. The cups are then
    lifted, whoever was wrong loses a die, and all roll again. The seat after the loser begins.
    """

    def __init__(self) -> None:
        self.left = [DICE] * SEATS  # how many dice each seat has
        self.cups: list[str] = []  # each seat's dice as they are rolled, such as "256"
        self.lifted: list[str] = []  # the cups at the last call
        self.bids: list[list[int]] = []  # each as [seat, count, face]
        self.lasted = [0] * SEATS  # how many calls each seat has survived
        self.speaker = 0  # who bids next
        self.actor = CHANCE  # who acts next: a seat, or CHANCE

    def view(self, seat: int) -> dict[str, Any]:
        """What a seat knows: every attribute, but of the cups only its own."""
        cups = [cup if owner == seat else "?" * len(cup) for owner, cup in enumerate(self.cups)]
        return super().view(seat) | {"cups": cups}

    def seen_by(self, seat: int, step: str) -> str:
        """A seat is told of every step too, so hide the others' rolls there as well."""
        return "roll ?" if self.actor == CHANCE and seat != len(self.cups) else step

    def outcomes(self) -> list[str]:
        """Every roll of the next cup, each as likely."""
        rolls = product("123456", repeat=self.left[len(self.cups)])
        return [f"roll {''.join(sorted(dice))}" for dice in rolls]

    def legal_actions(self) -> list[str]:
        _, *last = self.bids[-1] if self.bids else (0, 0, 0)
        bids = product(range(1, sum(self.left) + 1), range(1, 7))
        higher = [f"bid {count} {face}" for count, face in bids if [count, face] > last]
        return ["liar", *higher] if self.bids else higher

    def play(self, step: str) -> None:
        kind, *numbers = step.split()
        if kind == "roll":
            self.cups.append(numbers[0])
        elif kind == "bid":
            self.bids.append([self.speaker, int(numbers[0]), int(numbers[1])])
            self.speaker = self.next_after(self.speaker)
        else:
            self.lift_the_cups()
        while len(self.cups) < SEATS and self.left[len(self.cups)] == 0:
            self.cups.append("")  # a seat that is out rolls nothing
        self.actor = CHANCE if len(self.cups) < SEATS else self.speaker

    def lift_the_cups(self) -> None:
        bidder, count, face = self.bids[-1]
        loser = self.speaker if "".join(self.cups).count(str(face)) >= count else bidder
        self.left[loser] -= 1
        self.lasted = [calls + (self.left[seat] > 0) for seat, calls in enumerate(self.lasted)]
        self.lifted, self.cups, self.bids, self.speaker = self.cups, [], [], self.next_after(loser)
        if self.left.count(0) == SEATS - 1:
            self.end(scores=self.lasted)  # whoever lasted longer has the better place

    def next_after(self, seat: int) -> int:
        seat = (seat + 1) % SEATS
        return seat if self.left[seat] else self.next_after(seat)


def words(before: dict[str, Any], step: str, after: dict[str, Any]) -> str:
    """A step as the replay tells it. It puts each player's name in place of {0}, {1} and {2}."""
    kind, *numbers = step.split()
    if kind == "roll":
        return f"{{{len(before['cups'])}}} rolls {' '.join(numbers[0]).replace('?', 'in secret')}."
    if kind == "bid":
        return f"{{{before['actor']}}} bids {numbers[0]} of face {numbers[1]}."
    _, count, face = before["bids"][-1]
    found = f"The bid was {count}, and the cups hold {''.join(after['lifted']).count(str(face))}"
    loser = next(seat for seat in range(SEATS) if after["left"][seat] < before["left"][seat])
    return f"{{{before['actor']}}} calls liar. {found}: {{{loser}}} loses a die."


def text(view: dict[str, Any]) -> str:
    """A position as one seat sees it: a paragraph that all share, and then its own cup."""
    left = [f"{{{seat}}} has {dice} of {DICE} dice" for seat, dice in enumerate(view["left"])]
    bid = "{{{}}} bids {} of face {}".format(*view["bids"][-1]) if view["bids"] else "No bid yet"
    cups = view["cups"] if any(view["cups"]) else view["lifted"]  # after a call, what was found
    cup = "".join(cups[view["seat"] : view["seat"] + 1])
    return "\n".join([*left, bid, "", f"The cup of {{{view['seat']}}}: {' '.join(cup)}"])


# Once a site has played this game, raise `rules` by one whenever you change how it plays.
GAME = simple_game(LiarsDice, name="liars-dice", rules=1, seats=SEATS, words=words, text=text)
