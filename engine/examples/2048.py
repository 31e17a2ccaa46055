"""A game for Escalera with one seat, ranked by score. Change it a little at a time."""

from typing import Any

from engine import CHANCE, SimpleState, simple_game

SIZE, MOST_MOVES = 4, 2000
CELLS = [(row, column) for row in range(SIZE) for column in range(SIZE)]
ROWS = [[(row, column) for column in range(SIZE)] for row in range(SIZE)]
COLUMNS = [[(row, column) for row in range(SIZE)] for column in range(SIZE)]
LINES = {  # for each way, the lines of cells, from the wall that the tiles slide towards
    "left": ROWS,
    "right": [line[::-1] for line in ROWS],
    "up": COLUMNS,
    "down": [line[::-1] for line in COLUMNS],
}

Grid = list[list[int | None]]


class Tiles(SimpleState):
    """Slide the tiles, merge equal ones, and score as much as you can before the board is full.

    `left`, `right`, `up` and `down` slide every tile as far as it goes. Two equal tiles that meet
    become their sum, which you score. Then a 2, or one time in ten a 4, appears in an empty cell.
    The match ends when nothing can slide, or after 2,000 moves.
    """

    # The text above is the game's rules page, and its first paragraph is the summary.

    max_steps = 2 * MOST_MOVES + 2  # a move and a new tile are a step each

    def __init__(self) -> None:
        # Keep the whole position in attributes: numbers, text, lists, and dicts with text keys.
        # Bots see them all in turn.view. A list of rows called self.grid is drawn as a board.
        self.grid: Grid = [[None] * SIZE for _ in range(SIZE)]
        self.score = 0
        self.moves = 0
        self.actor = CHANCE  # who acts next: seat 0, or CHANCE

    def legal_actions(self) -> list[str]:
        """What the seat may do now."""
        return [way for way in LINES if slide(self.grid, way)[0] != self.grid]

    def outcomes(self) -> dict[str, int]:
        """What chance may do now, each with its weight."""
        empty = [f"{row} {column}" for row, column in CELLS if self.grid[row][column] is None]
        return {f"tile {cell} {tile}": odds for cell in empty for tile, odds in [(2, 9), (4, 1)]}

    def play(self, step: str) -> None:
        """Carry out one of those actions or outcomes. Never use `random` here."""
        if step in LINES:
            self.grid, gain = slide(self.grid, step)
            self.score, self.moves, self.actor = self.score + gain, self.moves + 1, CHANCE
            return
        row, column, tile = map(int, step.split()[1:])
        self.grid[row][column] = tile
        self.actor = CHANCE if self.steps_played == 0 else 0  # a match starts with two tiles
        if self.moves == MOST_MOVES or not self.legal_actions():
            self.end(scores=[self.score])


def slide(grid: Grid, way: str) -> tuple[Grid, int]:
    """The grid after a move, and what the move scores."""
    after: Grid = [[None] * SIZE for _ in range(SIZE)]
    gain = 0
    for line in LINES[way]:
        tiles = [tile for row, column in line if (tile := grid[row][column])]
        for row, column in line:
            if len(tiles) > 1 and tiles[0] == tiles[1]:
                tiles[:2] = [2 * tiles[0]]
                gain += tiles[0]
            after[row][column] = tiles.pop(0) if tiles else None
    return after, gain


def words(before: dict[str, Any], step: str, after: dict[str, Any]) -> str:
    """A step as the replay tells it. It puts the player's name in place of {0}."""
    if step in LINES:
        return f"{{0}} slides {step}, and has {after['score']} points."
    return f"A {step.split()[-1]} appears."


def features(view: dict[str, Any]) -> list[float]:
    """For training a bot, with all_actions: the size of each cell's tile."""
    return [(tile or 0).bit_length() / 12 for row in view["grid"] for tile in row]


# With one seat, bots are ranked by their mean score. One that crashes gets worst_score.
# Once a site has played this game, raise `rules` by one whenever you change how it plays.
GAME = simple_game(
    Tiles,
    name="twenty48",
    rules=1,
    seats=1,
    worst_score=0,
    words=words,
    features=features,
    all_actions=tuple(LINES),
)
