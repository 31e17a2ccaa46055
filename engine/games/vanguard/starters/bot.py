"""A Vanguard bot to start from. It beats `random`. Can you make it beat `greedy`?

Watch it play a match, change one thing, and see over many matches whether it got stronger.
Whatever you print is kept for you, beside the step at which you printed it.
"""

import random

from engine import Turn
from engine.games.vanguard import POWERS, bust_chance


def act(turn: Turn) -> str:
    """Called at each of your decisions. Return one of the strings in turn.actions."""
    phase = turn.view["phase"]  # turn.view is a dict of all that your seat may know

    if phase == "setup":
        # turn.actions is like ["place 2 general", "place 2 captain", ...]: a column at a time.
        # Keep some chance in your set-up, since rivals can read it from your finished matches.
        return random.choice(turn.actions)

    if phase == "advance":
        # You rolled turn.view["dice"]. turn.actions is like ["advance 4 10", "advance 7 7"].
        return max(turn.actions, key=lambda action: worth(turn, action))

    # The phase is "decide": "roll" again, or "stop" and move your pieces up to their markers.
    # A marker is like {"column": 7, "progress": 6, "gain": 2}. A bust loses every gain.
    at_stake = sum(marker["gain"] for marker in turn.view["markers"])
    return "roll" if at_stake < 3 and bust_chance(turn.view) < 0.25 else "stop"


def worth(turn: Turn, action: str) -> int:
    """How much we like an advance: strong pieces first, above all the general."""
    columns = [int(word) for word in action.split()[1:]]
    total = 0
    # A piece is like {"column": 7, "rank": "general", "progress": 4, "status": "marching", ...}.
    for piece in turn.view["mine"]:
        total += columns.count(piece["column"]) * POWERS[piece["rank"]]
    return total


# Ideas:
# - A space is worth more in a short column: engine.games.vanguard.LENGTHS has their lengths.
# - Which columns suit the general? The middle ones come up most, but are the longest.
# - You duel if you stop where your progress and the enemy's add up to LENGTHS[column] + 1.
#   turn.view["enemy"] lists its pieces, and turn.view["enemy_hidden"] the ranks still unseen.
# - The match ends once either army has nobody marching. When is that good for you?
