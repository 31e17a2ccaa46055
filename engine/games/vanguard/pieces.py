"""What happens in one column: marching, duels and arrival."""

from functools import cache
from typing import Literal, NamedTuple

from .facts import POWERS

Status = Literal["marching", "arrived", "dead"]


class Piece(NamedTuple):
    owner: int
    rank: str
    progress: int = 0
    status: Status = "marching"
    revealed: bool = False
    turned: bool = False


# The pieces of one column: seat 0's and then seat 1's, or a captor and then its turned traitor.
Lane = tuple[Piece, ...]


def march(lane: Lane, length: int, seat: int, gain: int) -> Lane:
    """The column after that seat stops with its marker `gain` spaces ahead."""
    one, other = lane
    if one.owner == other.owner:  # a captor and its traitor march together
        return _forward(one, gain, length), _forward(other, gain, length)
    meet = one.progress + other.progress + gain == length + 1
    if meet and one.status == other.status == "marching":
        if seat:
            return _duel(one, other._replace(progress=other.progress + gain), length)
        return _duel(one._replace(progress=one.progress + gain), other, length)
    return (one, _forward(other, gain, length)) if seat else (_forward(one, gain, length), other)


def room(lane: Lane, length: int, seat: int) -> int:
    """The spaces ahead of the seat's rear marching piece; 0 if it has none here."""
    rear = length
    for piece in lane:
        if piece.owner == seat and piece.status == "marching" and piece.progress < rear:
            rear = piece.progress
    return length - rear


@cache
def _forward(piece: Piece, spaces: int, length: int) -> Piece:
    if piece.progress + spaces >= length:
        return piece._replace(progress=length, status="arrived")
    return piece._replace(progress=piece.progress + spaces)


@cache
def _duel(one: Piece, other: Piece, length: int) -> Lane:
    one, other = one._replace(revealed=True), other._replace(revealed=True)
    lead = POWERS[one.rank] - POWERS[other.rank]
    if lead == 0:
        return one._replace(status="dead"), other._replace(status="dead")
    winner, loser = (one, other) if lead > 0 else (other, one)
    advanced = _forward(winner, abs(lead), length)
    if loser.rank == "traitor":
        turned = loser._replace(owner=winner.owner, progress=0, turned=True)
        return advanced, _forward(turned, winner.progress, length)
    dead = loser._replace(status="dead")
    return (advanced, dead) if lead > 0 else (dead, advanced)
