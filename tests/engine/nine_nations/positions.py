"""Nine Nations positions, written as in the margin of a rule book."""

from random import Random

from engine import load_game
from engine.games.nine_nations import COUNTRIES

NINE_NATIONS = load_game("nine-nations")


def position(phase, hand="march march march", view=None, **countries):
    """Seat 0 leads and is the mover. A country is (seat 0's units, seat 1's), or who claimed it."""
    seen = {}
    for name in COUNTRIES:
        there = countries.get(name, (0, 0))
        claimed_by = {0: "mine", 1: "enemy"}.get(there)
        mine, enemy = (0, 0) if claimed_by else there
        seen[name] = {"mine": mine, "enemy": enemy, "claimed_by": claimed_by}
    start = NINE_NATIONS.new_state().view(0) | {
        "phase": phase,
        "mover": 0,
        "leader": 0,
        "round": 1,
        "countries": seen,
        "hand": hand.split(),
        "enemy_hand_size": 3,
        "conflict_pile": [name for name in COUNTRIES if not seen[name]["claimed_by"]],
    }
    return NINE_NATIONS.state_from_view(start | (view or {}), Random(0))


def units(state):
    """(seat 0's units, seat 1's) in each country that has any."""
    countries = state.view(0)["countries"].items()
    return {name: (c["mine"], c["enemy"]) for name, c in countries if c["mine"] or c["enemy"]}


def claims(state):
    countries = state.view(0)["countries"].items()
    return {name: int(c["claimed_by"] == "enemy") for name, c in countries if c["claimed_by"]}
