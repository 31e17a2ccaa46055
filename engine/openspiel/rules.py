"""One of OpenSpiel's games, and what its type means for us."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from engine.openspiel import particulars

MAX_STEPS = 5000


class Rules:
    """`game` is OpenSpiel's own, and `kind` its `GameType`."""

    def __init__(self, spelled: str, game: Any) -> None:
        self.spelled, self.short = spelled, spelled.partition("(")[0]
        self.game, self.kind = game, game.get_type()
        self.seats: int = game.num_players()
        self.at_once: bool = self.kind.dynamics.name == "SIMULTANEOUS"
        self.has_secrets: bool = self.kind.information.name == "IMPERFECT_INFORMATION"
        offered = {
            "information_state": self.kind.provides_information_state_string,
            "observation": self.kind.provides_observation_string,
        }
        self.sights = [sight for sight in offered if offered[sight]]
        """The ways in which OpenSpiel tells a seat what it knows."""

    @property
    def has_chance(self) -> bool:
        """Its type may say otherwise: Chess960 draws its set-up, and a lone walker never rolls."""
        if self.kind.chance_mode.name == "DETERMINISTIC":
            return bool(self.game.new_initial_state().is_chance_node())
        return bool(self.game.max_chance_outcomes() > 1)

    @property
    def is_open_contest(self) -> bool:
        """Rivals take turns, with no secrets, for a win: the size of a return does not count."""
        is_contest = self.seats > 1 and self.kind.utility.name in ("ZERO_SUM", "CONSTANT_SUM")
        return is_contest and not (self.at_once or self.has_secrets)

    @property
    def logs_scores(self) -> bool:
        """Between two such rivals, the winner is the whole result."""
        return not (self.is_open_contest and self.seats == 2)

    @property
    def is_won_or_lost(self) -> bool:
        """Whether its returns mean only a win, a draw or a loss against the other seats."""
        has_rivals = self.seats > 1 and self.kind.utility.name != "IDENTICAL"
        bounds = self.game.min_utility(), self.game.max_utility()
        is_graded = self.short in particulars.GRADED_FROM_MINUS_ONE_TO_ONE
        return self.is_open_contest or (has_rivals and bounds == (-1, 1) and not is_graded)


@cache
def rules_of(spelled: str) -> Rules:
    with _hushed():
        return Rules(spelled, import_module("pyspiel").load_game(spelled))


@contextmanager
def _hushed() -> Iterator[None]:
    """OpenSpiel's C++ prints its warnings, and each error as well as raising it.

    They go to a file that takes no writes, since a sandbox may have no /dev/null.
    """
    sys.stderr.flush()
    kept, silence = os.dup(2), os.open(__file__, os.O_RDONLY)
    os.dup2(silence, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(silence)
