"""A view as numbers for a learner. docs/learning.md lists them.

Trained bots depend on each number and its place, so they are fixed within a rules version.
Nothing here assumes a map or a deck, so a variant has features too.
"""

from .odds import claim_chance
from .view import View
from .world import CARDS

_DECISIONS = ("setup", "place", "play", "claim")
_MOST_DICE = 8  # a larger force counts as this in the odds, which are slow to work out beyond it


def features(view: View) -> list[float]:
    """The round as a whole, then each kind of card, and then each country."""
    claims = [country["claimed_by"] for country in view["countries"].values()]
    numbers = [
        *(float(view["phase"] == phase) for phase in _DECISIONS),
        float(view["mover"] == view["seat"]),
        float(view["leader"] == view["seat"]),
        view["round"] / 100,
        claims.count("mine") / 4,
        claims.count("enemy") / 4,
        view["supply"]["mine"] / 10,
        view["supply"]["enemy"] / 10,
    ]
    for card in CARDS:
        numbers += (
            view["hand"].count(card) / 4,
            view["enemy_known"].count(card) / 4,
            view["tactic_discards"].count(card) / 4,
        )
    pile = view["conflict_pile"]
    for name, country in view["countries"].items():
        mine, enemy = min(country["mine"], _MOST_DICE), min(country["enemy"], _MOST_DICE)
        numbers += (
            country["mine"] / 4,
            country["enemy"] / 4,
            float(country["claimed_by"] == "mine"),
            float(country["claimed_by"] == "enemy"),
            float(name in pile),
            claim_chance(mine, enemy),
            claim_chance(enemy, mine),
        )
    return numbers
