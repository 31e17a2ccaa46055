"""Where the tactic cards are, and what each seat has worked out about them."""

from dataclasses import dataclass
from random import Random

from .view import View

Pile = list[str]  # alphabetical: nothing is shuffled, since each draw is a chance step


def without(pile: Pile, card: str) -> Pile:
    rest = pile.copy()
    rest.remove(card)
    return rest


@dataclass(slots=True)
class Cards:
    """Never changed once made, so copies of a state share it."""

    pile: Pile
    discards: list[str]  # in the order played
    hands: list[Pile]
    known: list[Pile]  # the part of each hand that the other seat is sure of

    @classmethod
    def undealt(cls, deck: dict[str, int]) -> "Cards":
        pile = [card for card, count in deck.items() for _ in range(count)]
        return cls(pile, [], hands=[[], []], known=[[], []])

    def drawn(self, seat: int, card: str) -> "Cards":
        hands = self.hands.copy()
        hands[seat] = hand = [*hands[seat], card]
        hand.sort()
        if len(self.pile) > 1:
            return Cards(without(self.pile, card), self.discards, hands, self.known)
        # With the pile gone, whatever a seat cannot see must be in the other's hand.
        return Cards(sorted(self.discards), [], hands, known=hands)

    def played(self, seat: int, card: str) -> "Cards":
        hands, known = self.hands.copy(), self.known
        hands[seat] = without(hands[seat], card)
        if card in known[seat]:
            known = known.copy()
            known[seat] = without(known[seat], card)
        return Cards(self.pile, [*self.discards, card], hands, known)


def cards_from_view(view: View, undealt: Cards, rng: Random) -> Cards:
    """Give the enemy its known cards, and draw the rest of its hand from those unseen."""
    hand, sure, discards = [*view["hand"]], [*view["enemy_known"]], [*view["tactic_discards"]]
    unseen = undealt.pile.copy()
    for card in hand + sure + discards:
        unseen.remove(card)
    unknown = view["enemy_hand_size"] - len(sure)
    enemy = sorted(sure + [unseen.pop(rng.randrange(len(unseen))) for _ in range(unknown)])
    if view["seat"]:
        return Cards(unseen, discards, [enemy, hand], known=[sure, []])
    return Cards(unseen, discards, [hand, enemy], known=[[], sure])
