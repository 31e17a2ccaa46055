from engine import SimultaneousState, simple_game


class Auction(SimultaneousState):
    """Three prizes of 50, each for the highest sealed bid that nobody else has made."""

    def __init__(self):
        self.sales, self.gains = [], [0] * 8

    def legal_actions(self, seat):
        return ["bid 0", "bid 10", "bid 20"]

    def play(self, actions):
        bids = [int(action.removeprefix("bid ")) for action in actions.values()]
        self.sales.append(bids)
        if lone := [bid for bid in bids if bids.count(bid) == 1]:
            self.gains[bids.index(max(lone))] += 50 - max(lone)
        if len(self.sales) == 3:
            self.end(scores=self.gains)


def accepts(state, seat, action):
    return action.startswith("bid ") and 0 <= int(action.removeprefix("bid ")) < 100


GAME = simple_game(
    Auction, name="auction", seats=8, ranked_by="score", worst_score=-150, accepts=accepts
)
