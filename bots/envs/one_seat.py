"""A game as a Gymnasium environment, in which the caller plays one seat against a bot."""

import os
import sys
import warnings
import weakref
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from bots.arena import Arena, SeatedBot
from bots.envs.encoding import Encoding, reward
from bots.envs.episodes import RENDER_MODES, Episodes
from bots.house import pinned_bot
from bots.limits import Limits
from bots.named import find_bot
from engine import Game
from engine.log import Log
from engine.referee import Forfeit, Player, Referee
from engine.registry import find_game
from engine.turn import View

Features = NDArray[np.float32]

_TRIES_TO_BEGIN = 100


class OneSeatEnv(gymnasium.Env[Features, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}

    def __init__(
        self,
        encoding: Encoding,
        opponent: str | os.PathLike[str] | Player | None,
        seat: int | None,
        unconfined: bool,
        render_mode: str | None,
    ) -> None:
        if seat not in (0, 1, None):
            raise ValueError(f"A seat is 0 or 1, not {seat!r}.")
        self.game = encoding.game
        self.seat = seat or 0
        self._draws_seats = seat is None
        self._episodes = Episodes(encoding, render_mode)
        self._opponent = (
            _Function(opponent)
            if callable(opponent)
            else _Bot(self.game, os.fspath(opponent or pinned_bot(self.game.name)), unconfined)
        )
        weakref.finalize(self, self._opponent.close)
        self.render_mode = render_mode
        self.observation_space = self._episodes.feature_space()
        self.action_space = self._episodes.action_space()
        is_loaded = find_game(self.game.name) is self.game  # and not one that the caller built
        self.spec = EnvSpec(
            f"escalera/{self.game.name}-v{self.game.rules}",
            "bots.envs:gymnasium_env",
            kwargs={
                "game": self.game.origin.source if is_loaded else self.game,
                "opponent": opponent,
                "seat": seat,
                "unconfined": unconfined,
                "render_mode": render_mode,
            },
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        super().reset(seed=seed)
        # A match can end before this seat's first decision, and an episode cannot.
        for _ in range(_TRIES_TO_BEGIN):
            if self._draws_seats:
                self.seat = int(self.np_random.integers(2))
            referee = self._episodes.begin(self.np_random)
            self._opponent.sit_down(referee, 1 - self.seat)
            self._let_the_opponent_play()
            if not referee.result:
                return self._episodes.features(self.seat), {}
        raise RuntimeError("Every match ends before your first decision. Does the opponent fail?")

    def step(self, action: SupportsIndex) -> tuple[Features, float, bool, bool, dict[str, Any]]:
        episodes = self._episodes
        episodes.take(action)
        self._let_the_opponent_play()
        result = episodes.referee.result
        earned = reward(self.seat, result.winner) if result else 0.0
        return episodes.features(self.seat), earned, result is not None, False, episodes.info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        return self._episodes.mask(self.seat).view(np.bool_)

    def view(self) -> View:
        """What the observation is made from."""
        return self._episodes.referee.view(self.seat)

    def log(self) -> Log:
        """The log of the match that has just ended."""
        return self._episodes.log()

    def render(self) -> Any:
        return self._episodes.render(self.seat)

    def close(self) -> None:
        self._opponent.close()

    def _let_the_opponent_play(self) -> None:
        referee = self._episodes.referee
        while referee.actor == 1 - self.seat:
            self._opponent.act(referee)


class _Function:
    """An opponent in this process. Its errors are the caller's own, so they pass through."""

    def __init__(self, act: Player) -> None:
        self._act = act

    def sit_down(self, referee: Referee, seat: int) -> None:
        pass

    def act(self, referee: Referee) -> None:
        referee.act(self._act(referee.turn()))

    def close(self) -> None:
        pass


class _Bot:
    """An opponent as on a ladder: a new process for each match, with the usual limits."""

    def __init__(self, game: Game, argument: str, unconfined: bool) -> None:
        self._bot = find_bot(game.name, argument)
        for notice in self._bot.notices:
            warnings.warn(notice, stacklevel=4)
        if sys.platform != "linux" and not unconfined:
            warnings.warn("The sandbox needs Linux, so the opponent runs unconfined.", stacklevel=4)
        self._arena = Arena(confined=sys.platform == "linux" and not unconfined)
        self._seated: SeatedBot | None = None
        self._seat = 0

    def sit_down(self, referee: Referee, seat: int) -> None:
        self._stand_up()
        self._seat = seat
        self._seated = self._arena.seat(
            referee.game, self._bot.bundle, seat, referee.seed, Limits()
        )
        try:
            self._seated.load()
        except Forfeit:
            raise RuntimeError(self._failure(self._seated)) from None

    def act(self, referee: Referee) -> None:
        if self._seated is None:
            raise RuntimeError("The environment was closed. Call reset() for another match.")
        try:
            referee.act(self._seated.ask(referee.turn(), len(referee.steps)))
        except Forfeit as forfeit:
            referee.forfeit(self._seat, forfeit.reason)
            warnings.warn(self._failure(self._seated), stacklevel=4)

    def close(self) -> None:
        self._stand_up()
        self._arena.close()

    def _stand_up(self) -> None:
        seated, self._seated = self._seated, None
        if seated:
            seated.close()

    def _failure(self, seated: SeatedBot) -> str:
        return f"The opponent {self._bot.argument} failed: {seated.report().error}"
