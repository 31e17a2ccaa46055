"""A game as a PettingZoo environment, in which the caller plays both seats."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium.spaces import Box, Dict, Space
from numpy.typing import NDArray
from pettingzoo import AECEnv

from bots.envs.encoding import Encoding, reward
from bots.envs.episodes import RENDER_MODES, Episodes
from engine.log import Log
from engine.turn import View

_AGENTS = ("player_0", "player_1")


class TwoSeatsEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, encoding: Encoding, render_mode: str | None) -> None:
        super().__init__()
        self.game = encoding.game
        self.metadata = {
            "name": f"{self.game.name.replace('-', '_')}_v{self.game.rules}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = list(_AGENTS)
        self._episodes = Episodes(encoding, render_mode)
        self._rng = np.random.default_rng()
        self.action_spaces = {agent: self._episodes.action_space() for agent in _AGENTS}
        self.observation_spaces = {
            agent: Dict(
                observation=self._episodes.feature_space(),
                action_mask=Box(0, 1, (len(encoding.indexes),), np.int8),
            )
            for agent in _AGENTS
        }

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episodes.begin(self._rng)
        self.agents = list(_AGENTS)
        self.agent_selection = _AGENTS[0]
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self._follow_the_match()

    def step(self, action: SupportsIndex) -> None:
        if self._episodes.referee.result:
            self._was_dead_step(action)
        else:
            self._episodes.take(action)
            self._follow_the_match()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat, episodes = _AGENTS.index(agent), self._episodes
        return {"observation": episodes.features(seat), "action_mask": episodes.mask(seat)}

    def view(self, agent: str) -> View:
        """What that agent's observation is made from."""
        return self._episodes.referee.view(_AGENTS.index(agent))

    def log(self) -> Log:
        """The log of the match that has just ended."""
        return self._episodes.log()

    def render(self) -> str | None:
        return self._episodes.render(_AGENTS.index(self.agent_selection))

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is `render`."""

    def _follow_the_match(self) -> None:
        referee = self._episodes.referee
        result = referee.result
        self.rewards = {
            agent: reward(seat, result.winner) if result else 0.0
            for seat, agent in enumerate(_AGENTS)
        }
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(_AGENTS, result is not None)
        self.infos = {agent: self._episodes.info() for agent in _AGENTS}
        if referee.actor is not None:
            self.agent_selection = _AGENTS[referee.actor]
