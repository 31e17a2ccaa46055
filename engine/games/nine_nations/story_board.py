"""The board that a story of Nine Nations shows, and who is ahead on it."""

from collections.abc import Iterator
from math import tanh
from typing import NamedTuple

from .odds import chance_to_claim
from .view import View

_PROSPECT = 0.5  # the worth of a country that its conflict card would win, against 1 for a claim
_CLEAR_LEAD = 2.5


class Country(NamedTuple):
    units: tuple[int, int]
    claimed_by: int | None


class Board(NamedTuple):
    """Pairs go by seat. A hidden card is None; `unseen` counts the cards that may come next."""

    phase: str
    mover: int | None
    leader: int | None
    round: int
    countries: dict[str, Country]
    supply: tuple[int, int]
    hands: list[list[str | None]]
    unseen: dict[str, int]
    conflict_pile: list[str]
    conflict: str | None
    dice: list[int] | None

    def claims(self, seat: int) -> int:
        return sum(country.claimed_by == seat for country in self.countries.values())


def board(deck: dict[str, int], views: Iterator[View], before: Board | None) -> Board:
    view = next(views)
    seat = view["seat"]

    def by_seat(mine: int, enemy: int) -> tuple[int, int]:
        return (enemy, mine) if seat else (mine, enemy)

    owners = {"mine": seat, "enemy": 1 - seat, None: None}
    countries = {
        name: Country(by_seat(country["mine"], country["enemy"]), owners[country["claimed_by"]])
        for name, country in view["countries"].items()
    }
    hidden = [None] * (view["enemy_hand_size"] - len(view["enemy_known"]))
    hands: list[list[str | None]] = [[*view["enemy_known"], *hidden]] * 2
    for each in (view, *views):
        hands[each["seat"]] = [*each["hand"]]
    seen = [*hands[0], *hands[1], *view["tactic_discards"]]
    return Board(
        view["phase"],
        view["mover"],
        view["leader"],
        view["round"],
        countries,
        by_seat(view["supply"]["mine"], view["supply"]["enemy"]),
        hands,
        {card: count - seen.count(card) for card, count in deck.items()},
        view["conflict_pile"],
        view["conflict"],
        view["dice"],
    )


def lead(board: Board) -> float:
    total = 0.0
    for (first, second), claimed_by in board.countries.values():
        if claimed_by is None:
            total += _PROSPECT * (chance_to_claim(first, second) - chance_to_claim(second, first))
        else:
            total += -1 if claimed_by else 1
    return tanh(total / _CLEAR_LEAD)
