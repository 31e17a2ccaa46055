"""The map and the deck, which world.json holds, and the numbers in the rules."""

import json
from pathlib import Path

_WORLD = json.loads(Path(__file__).with_name("world.json").read_bytes())

UNITS: int = _WORLD["units"]
COUNTRIES: tuple[str, ...] = tuple(sorted(_WORLD["countries"]))
BORDERS: tuple[tuple[str, str], ...] = tuple((a, b) for a, b in _WORLD["borders"])
NEIGHBOURS = {
    here: tuple(there for there in COUNTRIES if {(here, there), (there, here)} & {*BORDERS})
    for here in COUNTRIES
}
DECK: dict[str, int] = dict(sorted(_WORLD["deck"].items()))

OPENING_UNITS = 4
HAND = 3
TO_CLAIM_UNOPPOSED = 3
TO_CLAIM_AFTER_BATTLE = 2
TO_WIN = 4
MAX_ROUNDS = 200
