"""A game's views, actions and results as the arrays and numbers that a learner takes."""

import operator
from collections.abc import Callable, Iterable
from os import PathLike, fspath
from statistics import fmean
from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from engine import Game, open_game
from engine.log import Log
from engine.outcome import finishes, points
from engine.registry import find_game
from engine.turn import View


class Encoding:
    def __init__(self, game: str | PathLike[str] | Game) -> None:
        self.game = game if isinstance(game, Game) else open_game(fspath(game))
        if self.game.features is None or not self.game.all_actions:
            raise ValueError(
                f"To be learned, {self.game.name} needs both `features` and `all_actions`. "
                "The manual's page on adding a game says how to give it those."
            )
        self.source = self.game.origin.source if find_game(self.game.name) is self.game else game
        """What gives this game again: its source, unless the caller built it."""
        self._features = self.game.features
        self.indexes = {action: index for index, action in enumerate(self.game.all_actions)}
        self.size = len(self._features(self.game.new_state().view(0)))

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type["Encoding"], tuple[str | PathLike[str] | Game]]:
        return Encoding, (self.source,)

    def features(self, view: View) -> NDArray[np.float32]:
        return np.array(self._features(view), dtype=np.float32)

    def mask(self, listed: Iterable[str], is_accepted: Callable[[str], bool]) -> NDArray[np.int8]:
        mask = np.zeros(len(self.indexes), dtype=np.int8)
        mask[[self.indexes[action] for action in listed]] = 1
        if self.game.accepts and mask.any():
            mask[[index for action, index in self.indexes.items() if is_accepted(action)]] = 1
        return mask

    def action(self, index: SupportsIndex) -> str:
        if not 0 <= operator.index(index) < len(self.indexes):
            raise ValueError(f"An action is from 0 to {len(self.indexes) - 1}, not {index}.")
        return self.game.all_actions[index]

    def rewards(self, result: Log) -> list[float]:
        """What a finished match is worth to each seat: its score, or from -1 for last to 1."""
        seats = finishes(self.game, result)
        if self.game.ranked_by == "score":
            return [float(finish.score or 0) for finish in seats]
        return [
            2 * fmean(points(finish, other) for other in seats[:seat] + seats[seat + 1 :]) - 1
            for seat, finish in enumerate(seats)
        ]
