"""A set of rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from engine.state import State


@dataclass(frozen=True, eq=False)
class Game:
    """One released version of a game's rules."""

    name: str
    rules: int
    title: str = field(repr=False)
    summary: str = field(repr=False)
    reasons: Mapping[str, str] = field(repr=False)
    """Each way in which the rules end a match, in plain words. Forfeits are not among them."""
    all_actions: tuple[str, ...] = field(repr=False)
    """Every action of the game, in a fixed order: an index for a learner."""
    new_state: Callable[[], State] = field(repr=False)
    state_from_view: Callable[[Any, Random], State] = field(repr=False)
    """A state that agrees with a view, its secrets drawn uniformly from those still possible."""
