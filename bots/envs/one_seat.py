"""A game as a Gymnasium environment, in which the caller plays one seat against bots."""

import os
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from bots.envs.encoding import Encoding
from bots.envs.episodes import RENDER_MODES, Episodes
from bots.envs.opponents import BotOpponent, FunctionOpponent
from bots.house import pinned_bot
from engine import Game
from engine.log import Log
from engine.referee import Player
from engine.state import check_seat
from engine.turn import View

Features = NDArray[np.float32]

_TRIES_TO_BEGIN = 100
_ENTRY_POINT = "bots.envs:gymnasium_env"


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
        game = encoding.game
        if seat is not None:
            check_seat(seat, game.seats)
        if game.seats == 1 and opponent is not None:
            raise ValueError(f"{game.title} has one seat, so it takes no opponent.")
        self.seat = seat or 0
        self._draws_seats = seat is None
        self._episodes = Episodes(encoding, render_mode)
        self._opponent: BotOpponent | FunctionOpponent | None = None
        if callable(opponent):
            self._opponent = FunctionOpponent(opponent)
        elif game.seats > 1:
            bot = os.fspath(opponent or pinned_bot(game.name))
            self._opponent = BotOpponent(game.name, bot, unconfined)
        self.render_mode = render_mode
        self.observation_space = self._episodes.feature_space()
        self.action_space = self._episodes.action_space()
        options = {"seat": seat, "unconfined": unconfined, "render_mode": render_mode}
        kwargs = {"game": encoding.source, "opponent": opponent}
        self.spec = EnvSpec(id_of(game), _ENTRY_POINT, kwargs=kwargs | options)
        # The sandbox cannot load a game that the caller built, so that one keeps its opponent.
        register(game, kwargs if encoding.source is game else {"game": encoding.source})

    @property
    def game(self) -> Game:
        return self._episodes.encoding.game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        super().reset(seed=seed)
        # A match can end before this seat's first decision, and an episode cannot.
        for _ in range(_TRIES_TO_BEGIN):
            if self._draws_seats:
                self.seat = int(self.np_random.integers(self.game.seats))
            referee = self._episodes.begin(self.np_random)
            if self._opponent:
                self._opponent.begin(referee, {*range(self.game.seats)} - {self.seat})
            self._let_the_opponent_play()
            if not referee.result:
                return self._episodes.features(self.seat), {}
        raise RuntimeError("Every match ends before your first decision. Does the opponent fail?")

    def step(self, action: SupportsIndex) -> tuple[Features, float, bool, bool, dict[str, Any]]:
        episodes = self._episodes
        episodes.take(self.seat, action)
        self._let_the_opponent_play()
        earned, is_over = episodes.rewards()[self.seat], episodes.referee.result is not None
        return episodes.features(self.seat), earned, is_over, False, episodes.info(self.seat)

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
        if self._opponent:
            self._opponent.close()

    def _let_the_opponent_play(self) -> None:
        referee = self._episodes.referee
        while self._opponent and referee.waiting and self.seat not in referee.waiting:
            self._opponent.act(referee, referee.waiting[0])


def id_of(game: Game) -> str:
    return f"escalera/{game.name}-v{game.rules}"


def register(game: Game, kwargs: dict[str, Any]) -> None:
    """So that `gymnasium.make` knows its id."""
    if id_of(game) not in gymnasium.registry:
        gymnasium.register(id_of(game), _ENTRY_POINT, kwargs=kwargs)
