"""A game for Escalera. It plays as it is, so change it a little at a time into your own.

The manual's page "Adding a game" explains the rest: words, a drawing and house bots.
"""

from engine import CHANCE, SimpleState, simple_game

GOAL = 50


class Rules(SimpleState):
    """Roll a die as often as you dare, and be the first to bank 50 points.

    On your turn, `roll` or `hold`. Each roll adds to the points at stake, but a 1 loses them
    and ends your turn. Holding banks them and ends your turn.
    """

    # The text above is the game's rules page, and its first paragraph is the summary.

    def __init__(self) -> None:
        # Keep the whole position in attributes: numbers, text, lists, and dicts with text keys.
        # Bots see them all in turn.view. A list of rows called self.grid is drawn as a board.
        self.scores = [0, 0]
        self.at_stake = 0
        self.roller = 0
        self.actor = 0  # who acts next: seat 0, seat 1, or CHANCE

    def legal_actions(self) -> list[str]:
        """What the seat self.actor may do now."""
        return ["roll", "hold"] if self.at_stake else ["roll"]

    def outcomes(self) -> list[str]:
        """What chance may do now, each as likely. Remove this if your game has no chance."""
        return [f"die {face}" for face in range(1, 7)]

    def play(self, step: str) -> None:
        """Carry out one of those actions or outcomes. Never use `random` here."""
        if step == "roll":
            self.actor = CHANCE
        elif step == "hold":
            self.scores[self.roller] += self.at_stake
            if self.scores[self.roller] >= GOAL:
                self.end(winner=self.roller)  # winner=None would be a draw
            self.pass_the_die()
        elif step == "die 1":
            self.pass_the_die()
        else:
            self.at_stake += int(step.split()[1])
            self.actor = self.roller

    def pass_the_die(self) -> None:
        self.at_stake = 0
        self.actor = self.roller = 1 - self.roller


# Once a site has played this game, raise `rules` by one whenever you change how it plays.
GAME = simple_game(Rules, name="pig", rules=1)
