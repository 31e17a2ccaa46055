"""A game as a PettingZoo environment, in which the caller plays every seat."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from gymnasium.spaces import Box, Dict, Space
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from bots.envs.encoding import Encoding
from bots.envs.episodes import RENDER_MODES, Episodes
from engine import Game
from engine.log import Log
from engine.turn import View

ByAgent = dict[str, Any]


class _AllSeats:
    """What PettingZoo's two interfaces have in common."""

    def __init__(self, encoding: Encoding, render_mode: str | None) -> None:
        self._episodes = Episodes(encoding, render_mode)
        self._rng = np.random.default_rng()
        self.metadata = {
            "name": f"{self.game.name.replace('-', '_')}_v{self.game.rules}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = agents = [f"player_{seat}" for seat in range(self.game.seats)]
        self.action_spaces = {agent: self._episodes.action_space() for agent in agents}
        self.observation_spaces = {
            agent: Dict(
                observation=self._episodes.feature_space(),
                action_mask=Box(0, 1, (len(encoding.indexes),), np.int8),
            )
            for agent in agents
        }

    @property
    def game(self) -> Game:
        return self._episodes.encoding.game

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat, episodes = self.possible_agents.index(agent), self._episodes
        return {"observation": episodes.features(seat), "action_mask": episodes.mask(seat)}

    def view(self, agent: str) -> View:
        """What that agent's observation is made from."""
        return self._episodes.referee.view(self.possible_agents.index(agent))

    def log(self) -> Log:
        """The log of the match that has just ended."""
        return self._episodes.log()

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is `render`."""

    def _begin(self, seed: int | None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episodes.begin(self._rng)
        self.agents = self.possible_agents[:]

    def _standing(self) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        """The rewards, terminations, truncations and infos. All seats stay until the match ends."""
        episodes, agents = self._episodes, self.possible_agents
        return (
            dict(zip(agents, episodes.rewards(), strict=True)),
            dict.fromkeys(agents, episodes.referee.result is not None),
            dict.fromkeys(agents, False),
            {agent: episodes.info(seat) for seat, agent in enumerate(agents)},
        )


class InTurnEnv(_AllSeats, AECEnv):  # type: ignore[misc]
    """One action at a time. Seats that move at once see nothing of a round until it is whole."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(seed)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._follow_the_match()

    def step(self, action: SupportsIndex) -> None:
        if (seat := self._episodes.referee.actor) is None:
            self._was_dead_step(action)
        else:
            self._episodes.take(seat, action)
            self._follow_the_match()

    def render(self) -> str | None:
        return self._episodes.render(self.possible_agents.index(self.agent_selection))

    def _follow_the_match(self) -> None:
        self.rewards, self.terminations, self.truncations, self.infos = self._standing()
        self._accumulate_rewards()
        if (seat := self._episodes.referee.actor) is not None:
            self.agent_selection = self.possible_agents[seat]


class AtOnceEnv(_AllSeats, ParallelEnv):  # type: ignore[misc]
    """A round at a time. The action of a seat that sits the round out is ignored."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._begin(seed)
        return self._observations(), self._standing()[-1]

    def step(self, actions: Mapping[str, SupportsIndex]) -> tuple[ByAgent, ...]:
        episodes, referee = self._episodes, self._episodes.referee
        episodes.check_is_on()
        asked = {seat: self.possible_agents[seat] for seat in referee.waiting}
        for agent in asked.values():  # first, so that a mistake leaves no round half played
            if agent not in actions:
                raise ValueError(f"{agent} moves in this round, but was given no action.")
            episodes.encoding.action(actions[agent])
        for seat, agent in asked.items():
            if not referee.result:
                episodes.take(seat, actions[agent])
        if referee.result:
            self.agents = []
        return self._observations(), *self._standing()

    def render(self) -> str | None:
        return self._episodes.render(0)

    def _observations(self) -> ByAgent:
        return {agent: self.observe(agent) for agent in self.possible_agents}
