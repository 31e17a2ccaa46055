"""The pieces of both armies between turns, and who wins with them."""

from engine.state import Result

from .facts import COLUMNS, LENGTHS, POWERS
from .markers import Markers
from .pieces import Lane, Piece, march, room


class Board:
    """Never changed once made, so copies of a state share it.

    `no_markers[seat]` is how that seat begins a turn on this board.
    """

    __slots__ = ("lanes", "no_markers")

    def __init__(self, lanes: dict[int, Lane], no_markers: list[Markers]) -> None:
        self.lanes = lanes
        self.no_markers = no_markers

    @classmethod
    def of(cls, lanes: dict[int, Lane]) -> "Board":
        rooms = [{c: room(lanes[c], LENGTHS[c], seat) for c in COLUMNS} for seat in (0, 1)]
        return cls(lanes, [*map(Markers.none_placed, rooms)])

    def placed(self, column: int, piece: Piece) -> "Board":
        """The board with one more piece at its gate, whose room is counted from the start."""
        lanes = self.lanes.copy()
        lanes[column] += (piece,)
        return Board(lanes, self.no_markers)

    def stopped(self, seat: int, markers: Markers) -> "Board":
        """The board after the seat's pieces move up to its markers."""
        lanes, no_markers = self.lanes.copy(), self.no_markers.copy()
        no_markers[seat] = markers.lifted()
        for column, left in markers.spaces_left.items():
            length, was = LENGTHS[column], lanes[column]
            lane = lanes[column] = march(was, length, seat, markers.room[column] - left)
            if lane[0].revealed and not was[0].revealed:  # a duel may have changed either army
                for side in (0, 1):
                    after_duel = no_markers[side].room | {column: room(lane, length, side)}
                    no_markers[side] = Markers.none_placed(after_duel)
        return Board(lanes, no_markers)

    def both_march(self) -> bool:
        """Whether each seat still has a marching piece."""
        first, second = self.no_markers
        return first.bits != 0 and second.bits != 0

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


EMPTY = Board(dict.fromkeys(COLUMNS, ()), [Markers.none_placed(LENGTHS)] * 2)
