"""A Nine Nations bot to start from. It beats `random`. Can you make it beat `greedy`?

Watch it play a match, change one thing, and see over many matches whether it got stronger.
Whatever you print is kept for you, beside the step at which you printed it.
"""

import random

from engine import Turn
from engine.games.nine_nations import claim_chance


def act(turn: Turn) -> str:
    """Called at each of your decisions. Return one of the strings in turn.actions."""
    # To place a unit, turn.actions is like ["place alba", "place brava", ...].
    # To play a card, it is like ["march alba brava 2", "reinforce alba", "strike duna", ...].
    # Take the best by our measure, and let chance choose between equals.
    return max(turn.actions, key=lambda action: (worth(turn, action), random.random()))


def worth(turn: Turn, action: str) -> float:
    """How much an action raises our chances of claiming countries."""
    match action.split():
        case ["place" | "reinforce", country]:
            return gain(turn, country, mine=+1)
        case ["march" | "airlift", country, to, units]:
            return gain(turn, country, mine=-int(units)) + gain(turn, to, mine=+int(units))
        case ["strike", country]:
            return gain(turn, country, enemy=-1)
        case _:
            return 0.0  # "repel alba brava" and "subvert alba" are left for you to weigh


def gain(turn: Turn, country: str, mine: int = 0, enemy: int = 0) -> float:
    """What so many more units in a country add to our chance of claiming it."""
    # turn.view is a dict of all that your seat may know.
    # A country in it is like {"mine": 2, "enemy": 1, "claimed_by": None}.
    now = turn.view["countries"][country]
    after = claim_chance(now["mine"] + mine, now["enemy"] + enemy)
    return after - claim_chance(now["mine"], now["enemy"])


# Ideas:
# - Only a country in turn.view["conflict_pile"] can be fought over this round.
# - Spoil the enemy's chances too: claim_chance(enemy, mine) gives them.
# - turn.sample_state() is a whole state, the enemy's hand guessed, on which to try out actions.
