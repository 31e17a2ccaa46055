"""The game of eight seats that bench/sandbox_shapes.py times."""

from engine import SimultaneousState, simple_game

SEATS, ROUNDS = 8, 50


class LoneBid(SimultaneousState):
    """Fifty rounds of sealed bids. The lowest that nobody else has made wins a point."""

    def __init__(self) -> None:
        self.round = 0
        self.points = [0] * SEATS

    def legal_actions(self, seat: int) -> list[str]:
        return [f"bid {number}" for number in range(10)]

    def play(self, actions: dict[int, str]) -> None:
        bids = [*actions.values()]
        if lone := [bid for bid in bids if bids.count(bid) == 1]:
            self.points[bids.index(min(lone))] += 1
        self.round += 1
        if self.round == ROUNDS:
            self.end(scores=self.points)


GAME = simple_game(LoneBid, name="lone-bid", seats=SEATS, ranked_by="score", worst_score=0)
