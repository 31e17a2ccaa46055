"""All that the analyst can ask of a value model. Most games give it only `name` and `values`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from engine.state import State
from engine.turn import View

Step = tuple[State, str]  # a step, after the state in which it was taken


class Model(ABC):
    """Chances are seat 0's, with a draw as half a win, and are asked only before a match's end."""

    name: str
    seconds: float
    """About how long finding a match's luck takes."""
    gain: float
    """About how many plain matches of even bots are worth one with its luck taken out."""

    @abstractmethod
    def values(self, states: Sequence[State]) -> list[float]:
        """The chance in each state, with every secret known."""

    @abstractmethod
    def lucks(self, steps: Sequence[Step]) -> list[float]:
        """The luck of each of one match's chance steps.

        Whatever came before a step, its luck must average exactly 0 over its outcomes.
        """

    def whole_lucks(self, steps: Sequence[Step]) -> list[float]:
        """The same for a review, where `lucks` scales some down to leave ratings less noise."""
        return self.lucks(steps)

    @abstractmethod
    def outlooks(self, views: Sequence[View]) -> list[float]:
        """The chance in each of one seat's views."""

    @abstractmethod
    def worths(self, view: View, actions: Sequence[str]) -> dict[str, float]:
        """The acting seat's own chance after each action, from its view."""

    @abstractmethod
    def kind(self, view: View, action: str) -> str:
        """One word for what sort of decision this is."""


def after(state: State, step: str) -> State:
    state = state.copy()
    state.apply(step)
    return state
