"""What the environments share: one match after another, taken a decision at a time."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from bots.envs.encoding import Encoding
from engine.log import Log
from engine.plain_story import as_text
from engine.referee import Referee

RENDER_MODES = ["ansi"]


class Actions(Discrete):
    """Its `sample` also takes the booleans of `action_masks()`, where Gymnasium wants int8."""

    def sample(self, mask: NDArray[Any] | None = None, *args: Any, **options: Any) -> Any:
        if isinstance(mask, np.ndarray) and mask.dtype == np.bool_:
            mask = mask.astype(np.int8)
        return super().sample(mask, *args, **options)


class Episodes:
    def __init__(self, encoding: Encoding, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            # Stable-Baselines3 asks for pictures, and does without them only after a TypeError.
            raise TypeError(f"The only render_mode is 'ansi', not {render_mode!r}.")
        self.encoding = encoding
        self._renders = render_mode is not None
        self._referee: Referee | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A referee holds the rules, which are code, so a copy gets the match's steps instead."""
        referee = self._referee
        if referee is None:
            return vars(self)
        match = referee.seed, referee.steps + referee.held, referee.forfeits, referee.result
        return vars(self) | {"_referee": match}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if state["_referee"]:
            *match, result = state["_referee"]
            self._referee = referee = Referee.resume(self.encoding.game, *match)
            if result and not referee.result:
                referee.forfeit(1 - result.winner, result.reason)

    @property
    def referee(self) -> Referee:
        if self._referee is None:
            raise RuntimeError("No match has begun. Call reset() first.")
        return self._referee

    def feature_space(self) -> "Box[Any]":
        largest = float(np.finfo(np.float32).max) / 4  # so that the range itself is a float32
        return Box(-largest, largest, (self.encoding.size,), np.float32)

    def action_space(self) -> Actions:
        return Actions(len(self.encoding.indexes))

    def begin(self, rng: np.random.Generator) -> Referee:
        self._referee = Referee.resume(self.encoding.game, rng.bytes(8).hex())
        return self._referee

    def take(self, seat: int, index: SupportsIndex) -> None:
        """Play for a seat that is to act. An illegal action forfeits, as it does on a ladder."""
        referee, action = self.referee, self.encoding.action(index)
        self.check_is_on()
        if referee.legal(action, seat) == action:
            referee.act(action, seat)
        else:
            referee.forfeit(seat, "illegal")

    def check_is_on(self) -> None:
        if self.referee.result:
            raise RuntimeError("The match is over. Call reset() for another.")

    def features(self, seat: int) -> NDArray[np.float32]:
        return self.encoding.features(self.referee.view(seat))

    def mask(self, seat: int) -> NDArray[np.int8]:
        """Empty unless the seat is to act, since another's actions would tell its secrets."""
        referee = self.referee
        return self.encoding.mask(
            referee.actions(seat), lambda action: referee.legal(action, seat) == action
        )

    def rewards(self) -> list[float]:
        if not self.referee.result:
            return [0.0] * self.encoding.game.seats
        return self.encoding.rewards(self.log()["result"])

    def info(self, seat: int) -> dict[str, Any]:
        result = self.referee.result
        return {"reason": self.referee.forfeits.get(seat, result.reason)} if result else {}

    def render(self, seat: int) -> str | None:
        return as_text(self.encoding.game, self.referee.view(seat)) if self._renders else None

    def log(self) -> Log:
        if not self.referee.result:
            raise RuntimeError("A log holds secrets, so there is none until the match is over.")
        return self.referee.log()
