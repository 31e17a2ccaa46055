"""What the two environments share: one match after another, taken a decision at a time."""

from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from bots.envs.encoding import Encoding
from engine.log import Log
from engine.plain_story import as_text
from engine.referee import Referee

RENDER_MODES = ["ansi"]


class Episodes:
    def __init__(self, encoding: Encoding, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"The only render_mode is 'ansi', not {render_mode!r}.")
        self.encoding = encoding
        self._renders = render_mode is not None
        self._referee: Referee | None = None

    @property
    def referee(self) -> Referee:
        if self._referee is None:
            raise RuntimeError("No match has begun. Call reset() first.")
        return self._referee

    def feature_space(self) -> "Box[Any]":
        largest = float(np.finfo(np.float32).max) / 4  # so that the range itself is a float32
        return Box(-largest, largest, (self.encoding.size,), np.float32)

    def action_space(self) -> "Discrete[np.int64]":
        return Discrete(len(self.encoding.indexes))

    def begin(self, rng: np.random.Generator) -> Referee:
        self._referee = Referee.resume(self.encoding.game, rng.bytes(8).hex())
        return self._referee

    def take(self, index: SupportsIndex) -> None:
        """Play for the seat that is to act. An illegal action loses, as it does on a ladder."""
        referee, action = self.referee, self.encoding.action(index)
        if referee.actor is None:
            raise RuntimeError("The match is over. Call reset() for another.")
        if action in referee.actions():
            referee.act(action)
        else:
            referee.forfeit(referee.actor, "illegal")

    def features(self, seat: int) -> NDArray[np.float32]:
        return self.encoding.features(self.referee.view(seat))

    def mask(self, seat: int) -> NDArray[np.int8]:
        """Empty unless the seat is to act, since the other's actions would tell its secrets."""
        actions: Sequence[str] = self.referee.actions() if self.referee.actor == seat else ()
        return self.encoding.mask(actions)

    def info(self) -> dict[str, Any]:
        result = self.referee.result
        return {"reason": result.reason} if result else {}

    def render(self, seat: int) -> str | None:
        return as_text(self.encoding.game, self.referee.view(seat)) if self._renders else None

    def log(self) -> Log:
        if not self.referee.result:
            raise RuntimeError("A log holds secrets, so there is none until the match is over.")
        return self.referee.log()
