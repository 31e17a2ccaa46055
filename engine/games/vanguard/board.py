"""The pieces of both armies between turns, and who wins with them."""

from collections.abc import Sequence

from engine.games.vanguard.facts import COLUMNS, LENGTHS, POWERS
from engine.games.vanguard.orders import FITS
from engine.games.vanguard.pieces import Lane, Piece, march, room
from engine.state import Result


class Board:
    """Never changed once made, so copies of a state share it.

    `room[seat][column]` is the spaces ahead of that seat's rear marching piece, and `bits[seat]`
    says the same in the bits of `orders`: it is 0 when the seat has no marching piece.
    """

    __slots__ = ("bits", "lanes", "room")

    def __init__(
        self, lanes: dict[int, Lane], room: Sequence[dict[int, int]], bits: Sequence[int]
    ) -> None:
        self.lanes = lanes
        self.room = room
        self.bits = bits

    @classmethod
    def of(cls, lanes: dict[int, Lane]) -> "Board":
        rooms = [{c: room(lanes[c], LENGTHS[c], seat) for c in COLUMNS} for seat in (0, 1)]
        return cls(lanes, rooms, [sum(FITS[c][left[c]] for c in COLUMNS) for left in rooms])

    def placed(self, column: int, piece: Piece) -> "Board":
        """The board with one more piece at its gate, whose room is counted from the start."""
        lanes = self.lanes.copy()
        lanes[column] += (piece,)
        return Board(lanes, self.room, self.bits)

    def stopped(self, seat: int, markers: dict[int, int]) -> "Board":
        """The board after the seat's pieces move up to markers with so many spaces left."""
        lanes, rooms, bits = self.lanes.copy(), [*self.room], [*self.bits]
        ahead = rooms[seat] = rooms[seat].copy()
        for column, left in markers.items():
            length, fits = LENGTHS[column], FITS[column]
            lane = lanes[column] = march(lanes[column], length, seat, ahead[column] - left)
            if lane[0].revealed:  # a duel, now or earlier, may have changed either army
                left = room(lane, length, seat)
                was, now = rooms[1 - seat][column], room(lane, length, 1 - seat)
                if now != was:
                    rooms[1 - seat] = {**rooms[1 - seat], column: now}
                    bits[1 - seat] += fits[now] - fits[was]
            bits[seat] += fits[left] - fits[ahead[column]]
            ahead[column] = left
        return Board(lanes, rooms, bits)

    def judge(self, detail: str | None) -> Result:
        """The result: the first line of the score on which the seats differ decides."""
        first, second = self._score(0), self._score(1)
        for reason in first:
            if first[reason] != second[reason]:
                return Result(0 if first[reason] > second[reason] else 1, reason, detail)
        return Result(None, "tie", detail)

    def _score(self, seat: int) -> dict[str, int]:
        arrived = [
            piece
            for lane in self.lanes.values()
            for piece in lane
            if piece.owner == seat and piece.status == "arrived"
        ]
        powers = [1 if piece.turned else POWERS[piece.rank] for piece in arrived]
        return {
            "general": powers.count(POWERS["general"]),
            "points": sum(powers),
            "officers": sum(power for power in powers if power > POWERS["soldier"]),
            "pieces": len(powers),
        }


EMPTY = Board(dict.fromkeys(COLUMNS, ()), [LENGTHS] * 2, [sum(FITS[c][-1] for c in COLUMNS)] * 2)
