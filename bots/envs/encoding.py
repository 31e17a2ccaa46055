"""A game's views, actions and results as the arrays and numbers that a learner takes."""

import operator
from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from engine import Game, open_game
from engine.turn import View


class Encoding:
    def __init__(self, game: str | Game) -> None:
        self.game = game if isinstance(game, Game) else open_game(game)
        if self.game.features is None or not self.game.all_actions:
            raise ValueError(
                f"To be learned, {self.game.name} needs both `features` and `all_actions`. "
                "The manual's page on adding a game says how to give it those."
            )
        self._features = self.game.features
        self.indexes = {action: index for index, action in enumerate(self.game.all_actions)}
        self.size = len(self._features(self.game.new_state().view(0)))

    def features(self, view: View) -> NDArray[np.float32]:
        return np.array(self._features(view), dtype=np.float32)

    def mask(self, actions: Iterable[str]) -> NDArray[np.int8]:
        mask = np.zeros(len(self.indexes), dtype=np.int8)
        mask[[self.indexes[action] for action in actions]] = 1
        return mask

    def action(self, index: SupportsIndex) -> str:
        if not 0 <= operator.index(index) < len(self.indexes):
            raise ValueError(f"An action is from 0 to {len(self.indexes) - 1}, not {index}.")
        return self.game.all_actions[index]


def reward(seat: int, winner: int | None) -> float:
    """What a finished match is worth to a seat."""
    return 0.0 if winner is None else 1.0 if winner == seat else -1.0
