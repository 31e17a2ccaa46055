"""Plays Nine Nations by the exact odds of each battle and of where the next conflicts fall.

It scores the map country by country, and plans a turn's unit and card together, against the
replies that the enemy's possible cards allow. Self-play tuned the numbers.
"""

import random
from collections import Counter
from functools import cache

from engine import Turn
from engine.games.nine_nations import DECK, battle_odds, claim_chance

UNIT = 0.025  # a unit on the map, against 1 for a claim
DRIFT = 0.35  # the chance that a side's force in a country grows by one in a round
PATIENCE, HURRY = 0.9, 0.07  # a round's discount, and its fall with each claim of the side ahead
REPLY = 0.8  # the share that counts of the enemy's best reply
PLENTY = 7  # units in one country
SHORTLIST = 4  # the actions whose replies are weighed

Forces = dict[str, tuple[int, int]]  # my units and the enemy's, in each open country


def act(turn: Turn) -> str:
    plan = Plan(turn)
    actions = random.sample(turn.actions, len(turn.actions))  # so that chance picks among equals
    if turn.view["phase"] != "place":
        return plan.best(plan.forces, actions)[1]
    state = turn.sample_state()

    def with_best_card(place: str) -> float:
        after = state.copy()
        after.apply(place)
        return plan.best(plan.forces | changes(plan.forces, place), after.actions())[0]

    return max(actions, key=with_best_card)


@cache
def conflict(mine: int, enemy: int, rounds: int) -> float:
    """What a conflict is worth to me after some rounds, in which either side may bring more."""
    mine, enemy = min(mine, PLENTY), min(enemy, PLENTY)
    if rounds:
        more = conflict(mine + 1, enemy, rounds - 1) + conflict(mine, enemy + 1, rounds - 1)
        return DRIFT * more + (1 - 2 * DRIFT) * conflict(mine, enemy, rounds - 1)
    claims = claim_chance(mine, enemy) - claim_chance(enemy, mine)
    if not (mine and enemy):
        return claims or UNIT * (mine - enemy)
    ends = battle_odds(mine, enemy)
    return claims + UNIT * (ends.get((1, 0), 0) - ends.get((0, 1), 0))


@cache
def words(action: str) -> tuple[str, str, str, int]:
    card, country, to, units = [*action.split(), "", ""][:4]
    return card, country, to, int(units or 0)


def changes(forces: Forces, action: str) -> Forces:
    """The countries that an action changes."""
    card, country, to, units = words(action)
    if card == "discard":
        return {}
    mine, enemy = forces[country]
    if card == "repel":
        pushed = min(2, enemy)
        return {country: (mine, enemy - pushed), to: (forces[to][0], forces[to][1] + pushed)}
    if to:
        return {country: (mine - units, enemy), to: (forces[to][0] + units, forces[to][1])}
    return {country: (mine + (card != "strike"), enemy - (card in ("strike", "subvert")))}


def chances_of_holding(turn: Turn) -> dict[str, float]:
    """For each kind of card, the chance that the enemy has one."""
    known = turn.view["enemy_known"]
    unseen = Counter(DECK) - Counter(turn.view["hand"] + turn.view["tactic_discards"] + known)
    lacks = {card: float(card not in known) for card in DECK}
    for drawn in range(turn.view["enemy_hand_size"] - len(known)):
        for card in DECK:
            lacks[card] *= max(0, 1 - unseen[card] / (unseen.total() - drawn))
    return {card: 1 - chance for card, chance in lacks.items()}


class Plan:
    """What the map is worth at one decision."""

    def __init__(self, turn: Turn) -> None:
        view = turn.view
        countries = view["countries"].items()
        self.forces = {
            name: (c["mine"], c["enemy"]) for name, c in countries if not c["claimed_by"]
        }
        claims = Counter(c["claimed_by"] for _, c in countries)
        self.patience = PATIENCE - HURRY * max(claims["mine"], claims["enemy"])
        self.pile = view["conflict_pile"]
        self.last_word = view["phase"] in ("place", "play") and view["leader"] != turn.seat
        self.holds = chances_of_holding(turn)
        self.worth, self.threat = cache(self._worth), cache(self._threat)

    def _worth(self, in_pile: bool, mine: int, enemy: int) -> float:
        """A country's worth, averaged over the rounds in which its conflict may come."""
        pile, units = len(self.pile), UNIT * (mine - enemy)
        waits = range(pile) if in_pile else range(pile, pile + len(self.forces))
        gains = [self.patience**n * (conflict(mine, enemy, min(n, 4)) - units) for n in waits]
        return units + sum(gains) / len(gains)

    def _threat(self, mine: int, enemy: int) -> float:
        """What the enemy can expect to gain in a country of the pile with a unit and a card."""
        placed = enemy + 1
        replies = {
            "airlift": (mine, placed + 2),
            "march": (mine, placed + 1),
            "reinforce": (mine, placed + 1),
            "repel": (max(0, mine - 2), placed),
            "strike": (max(0, mine - 1), placed),
            "subvert": (0, placed + 1) if mine == 1 else (mine, placed),
        }
        expected, lacks_better = 0.0, 1.0
        for worth, card in sorted((self.worth(True, *left), c) for c, left in replies.items()):
            expected += lacks_better * self.holds[card] * worth
            lacks_better *= 1 - self.holds[card]
        expected += lacks_better * self.worth(True, mine, placed)
        return self.worth(True, mine, enemy) - expected

    def best(self, forces: Forces, actions: list[str]) -> tuple[float, str]:
        """The score that the best of these actions leaves, and that action."""
        now = {name: self.worth(name in self.pile, *units) for name, units in forces.items()}
        scores = dict.fromkeys(actions, sum(now.values()))
        for action in actions:
            for name, units in changes(forces, action).items():
                scores[action] += self.worth(name in self.pile, *units) - now[name]
        shortlist = sorted(actions, key=scores.__getitem__, reverse=True)[:SHORTLIST]
        if not self.last_word:
            for action in shortlist:
                after = forces | changes(forces, action)
                scores[action] -= REPLY * max([self.threat(*after[name]) for name in self.pile])
        action = max(shortlist, key=scores.__getitem__)
        return scores[action], action
