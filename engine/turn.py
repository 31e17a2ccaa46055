"""What a bot is handed at each of its decisions."""

import math
import random
from collections.abc import Callable, Mapping
from typing import Any, cast

from engine.game import Game
from engine.state import State

Event = tuple[int, str]
View = Mapping[str, Any]

UNSEEN = ""
"""From `seen_by`: that seat does not even learn that there was a step."""


class Turn:
    """One decision of one seat. It stays as it was however far the match has moved on.

    `actions` are the legal answers, or some of them in a game with `accepts`. `events` holds
    `(actor, step)` for each step since this seat was last asked, with secrets shown as `?`.
    `time_left` is the seconds on its clock.
    """

    def __init__(
        self,
        game: Game,
        seat: int,
        actions: list[str],
        events: list[Event],
        get_view: Callable[[], View],
        time_left: float = math.inf,
    ) -> None:
        self.game = game.name
        self.seat = seat
        self.actions = actions
        self.events = events
        self.time_left = time_left
        self._rules = game
        self._get_view = get_view
        self._view: View | None = None

    @property
    def view(self) -> View:
        """What this seat may know, as plain JSON data. It is built when first read."""
        if self._view is None:
            self._view = self._get_view()
        return self._view

    def sample_state(self, rng: random.Random | None = None) -> State:
        """A state that agrees with the view, its secrets drawn with `rng` or else `random`.

        Where seats move at once, it takes this seat's action first. In a game that cannot guess
        its secrets, this raises ValueError.
        """
        return self._rules.state_from_view(self.view, rng or cast(random.Random, random))

    def __getstate__(self) -> dict[str, object]:
        """A copy takes the view with it, and not the means to fetch it, which work only once."""
        return vars(self) | {"_view": self.view, "_get_view": None}

    def __repr__(self) -> str:
        return f"Turn(game={self.game!r}, seat={self.seat}, actions={self.actions!r})"
