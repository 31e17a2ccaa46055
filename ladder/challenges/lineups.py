"""Who plays on each seed when two bots are compared. No Django: the command line uses it too."""

from collections.abc import Sequence
from typing import TypeVar

Bot = TypeVar("Bot")


def opponents_place(seed_number: int, seats: int) -> int:
    """Where in the lineup the opponent is. It moves, since a neighbour can be at an advantage."""
    return 1 + seed_number % (seats - 1)


def by_place(bot: Bot, opponent: Bot, filler: Bot, *, seats: int, seed_number: int) -> list[Bot]:
    """Both sit in the same matches, and a house bot fills the other seats."""
    lineup = [bot] + [filler] * (seats - 1)
    lineup[opponents_place(seed_number, seats)] = opponent
    return lineup


def by_score(
    bot: Bot, opponent: Bot, house: Sequence[Bot], *, seats: int, seed_number: int
) -> tuple[list[Bot], list[Bot]]:
    """A lineup for each, against the same rivals. Both of them and the house take turns as those.

    To outscore each other would prove nothing: the bot that does may score least against the rest.
    """
    field = [bot, opponent, *(each for each in house if each not in (bot, opponent))]
    rivals = [field[(seed_number + seat) % len(field)] for seat in range(seats - 1)]
    return [bot, *rivals], [opponent, *rivals]
