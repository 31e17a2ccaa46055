"""What a seat sees, typed for editors. nine-nations.md explains each key."""

from typing import Literal, TypedDict

Phase = Literal[
    "first", "setup", "deal", "place", "play", "draw", "conflict", "battle", "claim", "over"
]


class CountryView(TypedDict):
    mine: int
    enemy: int
    claimed_by: Literal["mine", "enemy"] | None


class SupplyView(TypedDict):
    mine: int
    enemy: int


class View(TypedDict):
    seat: int
    phase: Phase
    mover: int | None
    leader: int | None
    round: int
    countries: dict[str, CountryView]
    supply: SupplyView
    hand: list[str]
    enemy_hand_size: int
    enemy_known: list[str]
    tactic_discards: list[str]
    conflict_pile: list[str]
    conflict_discards: list[str]
    conflict: str | None
    dice: list[int] | None
