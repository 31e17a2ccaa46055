"""Help for a person who plays. It is worked out from a view, so it can tell no secret."""

from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import Any

from engine.telling import percent

from .odds import bust_chance
from .state import VanguardState
from .view import View


def preview(view: View, action: str) -> dict[str, Any] | None:
    """What an advance would do: the dice as it pairs them, the markers, and the next risk."""
    if view["dice"] is None:
        return None
    state = VanguardState.from_view(view, Random(0))  # no hidden rank bears on a marker
    state.apply(action)
    after = state.view(view["seat"])
    columns = [int(word) for word in action.split()[1:]]
    return {
        "dice": paired(view["dice"], columns[0]),
        "sums": columns,
        "markers": [marker for marker in after["markers"] if marker["column"] in columns],
        "risk": percent(bust_chance(after)),
    }


def paired(dice: Sequence[int], column: int) -> list[int]:
    """The four dice, led by two that add up to the column."""
    pair = next(pair for pair in combinations(dice, 2) if sum(pair) == column)
    rest = list(dice)
    for die in pair:
        rest.remove(die)
    return [*pair, *rest]


def stall(view: View, actions: Sequence[str]) -> str | None:
    """The action that keeps a traitor where it is, if each side may have only its traitor left.

    A traitor that arrives costs its side a point, so both may prefer to roll until they bust.
    """
    mine, enemy = (
        [piece for piece in army if piece["status"] == "marching"]
        for army in (view["mine"], view["enemy"])
    )
    stand_off = (
        view["phase"] in ("advance", "decide")
        and [(piece["rank"], piece["turned"]) for piece in mine] == [("traitor", False)]
        and [piece["rank"] for piece in enemy] == [None]
        and view["enemy_hidden"]["traitor"] > 0
    )
    if not stand_off:
        return None
    return "roll" if view["phase"] == "decide" else actions[0]
