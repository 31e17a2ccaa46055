"""Where the tactic cards are, and what each seat has worked out about them."""

from random import Random
from typing import NamedTuple

from engine.games.nine_nations.facts import DECK
from engine.games.nine_nations.view import View

Pile = tuple[str, ...]  # alphabetical: nothing is shuffled, since each draw is a chance step


def without(pile: Pile, card: str) -> Pile:
    """The pile less one card of that kind, if it has one."""
    if card not in pile:
        return pile
    at = pile.index(card)
    return pile[:at] + pile[at + 1 :]


def _swap(pair: tuple[Pile, Pile], seat: int, pile: Pile) -> tuple[Pile, Pile]:
    return (pair[0], pile) if seat else (pile, pair[1])


class Cards(NamedTuple):
    pile: Pile = tuple(card for card, count in DECK.items() for _ in range(count))
    discards: Pile = ()  # in the order played
    hands: tuple[Pile, Pile] = ((), ())
    known: tuple[Pile, Pile] = ((), ())  # the part of each hand that the other seat is sure of

    def drawn(self, seat: int, card: str) -> "Cards":
        pile, discards, hands, known = self
        hands = _swap(hands, seat, tuple(sorted((*hands[seat], card))))
        if len(pile) > 1:
            return Cards(without(pile, card), discards, hands, known)
        # With the pile gone, whatever a seat cannot see must be in the other's hand.
        return Cards(tuple(sorted(discards)), (), hands, hands)

    def played(self, seat: int, card: str) -> "Cards":
        pile, discards, hands, known = self
        if card in known[seat]:
            known = _swap(known, seat, without(known[seat], card))
        return Cards(pile, (*discards, card), _swap(hands, seat, without(hands[seat], card)), known)

    @classmethod
    def from_view(cls, view: View, rng: Random) -> "Cards":
        """Give the enemy its known cards, and draw the rest of its hand from those unseen."""
        hand, known = tuple(view["hand"]), tuple(view["enemy_known"])
        unseen = [*cls().pile]
        for card in (*hand, *known, *view["tactic_discards"]):
            unseen.remove(card)
        guessed = [
            unseen.pop(rng.randrange(len(unseen)))
            for _ in range(view["enemy_hand_size"] - len(known))
        ]
        enemy = 1 - view["seat"]
        return cls(
            pile=tuple(unseen),
            discards=tuple(view["tactic_discards"]),
            hands=_swap((hand, hand), enemy, tuple(sorted((*known, *guessed)))),
            known=_swap(((), ()), enemy, known),
        )
