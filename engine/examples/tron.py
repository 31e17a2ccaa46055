"""A game for Escalera in which four seats move at once. Change it a little at a time."""

from typing import Any

from engine import CHANCE, SimultaneousState, simple_game

SIZE, SEATS = 13, 4
WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Tron(SimultaneousState):
    """Four riders leave walls behind them, and the last one riding wins.

    In each round, all riders go one cell `up`, `down`, `left` or `right` at the same time.
    A rider crashes at the edge, at any wall, or in a cell that another enters too.
    The others are placed by how long they lasted.

    In the view, `heads` has each rider's row and column, and `riding` the seats that are left.
    A cell of `grid` has the seat whose wall is there, or None.
    """

    # The text above is the game's rules page, and its first paragraph is the summary.

    def __init__(self) -> None:
        # Keep the whole position in attributes: numbers, text, lists, and dicts with text keys.
        # Bots see them all in turn.view. A list of rows called self.grid is drawn as a board.
        self.grid: list[list[int | None]] = [[None] * SIZE for _ in range(SIZE)]
        self.heads = [[0, 0] for _ in range(SEATS)]
        self.riding = list(range(SEATS))
        self.lasted = [0] * SEATS
        self.actor = CHANCE  # chance chooses the start, so that matches differ

    def outcomes(self) -> list[str]:
        """What chance may do, each as likely: seat 0's cell, in the top left quarter."""
        quarter = range(1, SIZE // 2)
        return [f"start {row} {column}" for row in quarter for column in quarter]

    def legal_actions(self, seat: int) -> list[str]:
        """What a seat may do in this round. With nothing to do, it sits the round out."""
        return list(WAYS) if seat in self.riding else []

    def play(self, actions: dict[int, str]) -> None:
        """Carry out a whole round, {seat: action}, or else {CHANCE: outcome}."""
        if CHANCE in actions:
            row, column = map(int, actions[CHANCE].split()[1:])
            for seat in range(SEATS):
                self.move(seat, row, column)
                row, column = column, SIZE - 1 - row  # the same cell, a quarter turn on
            return
        goals = {seat: self.ahead(seat, way) for seat, way in actions.items()}
        for seat, goal in goals.items():
            if self.is_free(*goal) and list(goals.values()).count(goal) == 1:
                self.move(seat, *goal)
                self.lasted[seat] += 1
            else:
                self.riding.remove(seat)
        if len(self.riding) < 2:
            self.end(scores=self.lasted)  # the highest is first, and equals share a place

    def ahead(self, seat: int, way: str) -> tuple[int, int]:
        (row, column), (down, right) = self.heads[seat], WAYS[way]
        return row + down, column + right

    def is_free(self, row: int, column: int) -> bool:
        return 0 <= row < SIZE and 0 <= column < SIZE and self.grid[row][column] is None

    def move(self, seat: int, row: int, column: int) -> None:
        self.heads[seat] = [row, column]
        self.grid[row][column] = seat


def words(before: dict[str, Any], actions: dict[int, str], after: dict[str, Any]) -> str:
    """A round as the replay tells it. It puts each player's name in place of {0}, {1} and so on."""
    if CHANCE in actions:
        return "The riders take their places."
    return " ".join(
        f"{{{seat}}} goes {way}{'' if seat in after['riding'] else ' and crashes'}."
        for seat, way in actions.items()
    )


def features(view: dict[str, Any]) -> list[float]:
    """For training a bot, with all_actions: the walls, then each head, this seat's first."""
    walls = [float(cell is not None) for row in view["grid"] for cell in row]
    heads = view["heads"][view["seat"] :] + view["heads"][: view["seat"]]
    return walls + [place / SIZE for head in heads for place in head]


# Once a site has played this game, raise `rules` by one whenever you change how it plays.
GAME = simple_game(
    Tron, name="tron", rules=1, seats=SEATS, words=words, features=features, all_actions=(*WAYS,)
)
