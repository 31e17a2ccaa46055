"""Seeded chance that anyone can check: docs/logs.md spells it out."""

import hmac
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from engine.state import AtOnce, State

_ENOUGH_STARTS = 1000
_LONGEST_OPENING = 10
_FRACTION_SCALE = 2**32


@lru_cache(maxsize=8)
def _signer(seed: str) -> hmac.HMAC:
    return hmac.new(seed.encode("utf-8", "surrogatepass"), digestmod="sha256")


def _number(seed: str, message: str) -> int:
    """256 bits that follow from the seed and the message."""
    signer = _signer(seed).copy()  # which is quicker than a new one for each roll
    signer.update(message.encode())
    return int.from_bytes(signer.digest(), "big")


class Dice:
    """The chance outcomes of one match. Each follows from the seed and their count alone."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._count = 0

    def roll(self, state: State) -> str:
        """The outcome of the chance step that the state is at. The caller applies it."""
        outcome = state.outcome(_number(self._seed, f"chance {self._count}"))
        self._count += 1
        return outcome


def bot_seed(seed: str, seat: int) -> int:
    """64 bits for a seat's own random numbers, which tell nothing of the seed or the dice."""
    return _number(seed, f"seat {seat}") >> (256 - 64)


def stand_in_action(seed: str, step: int, actions: Sequence[str]) -> str:
    """What is played at that index of the steps for a seat that has forfeited."""
    return actions[_number(seed, f"stand-in {step}") % len(actions)]


def opening_steps(new_state: Callable[[], State], seed: str, length: int) -> list[str]:
    """The first actions of a match as the seed chooses them: `length`, or fewer if it would end.

    Where seats move at once, they are whole rounds.
    """
    if not length:
        return []
    state, steps, whole = new_state(), list[str](), 0
    while whole < length:
        actions = state.actions()
        first = _number(seed, f"opening {len(steps)}") % len(actions) if actions else 0
        for action in actions[first:] + actions[:first]:
            after = state.copy()
            after.apply(action)
            if after.result is None:
                break
        else:
            break
        steps.append(action)
        if not isinstance(state, AtOnce) or len(state.still_to_move()) == 1:
            whole = len(steps)
        state = after
    return steps[:whole]


def fair_opening(new_state: Callable[[], State]) -> int:
    """A length of opening that gives a thousand starts, if a third of a match is enough for that.

    Logs of games that name no length depend on this, so it must never change.
    """
    steps = opening_steps(new_state, "", 3 * _LONGEST_OPENING)
    state, starts, length = new_state(), 1, 0
    while starts < _ENOUGH_STARTS and length < len(steps) // 3:
        starts *= len(state.actions())
        state.apply(steps[length])
        length += 1
    return length


def weighted_outcome(weights: Mapping[str, float], number: int) -> str:
    """The outcome that a large random number stands for, by whole numbers on any machine."""
    if not weights:
        raise ValueError("actor is CHANCE, but there are no outcomes.")
    scale = 1 if all(type(weight) is int for weight in weights.values()) else _FRACTION_SCALE
    ends = [*accumulate(round(weight * scale) for weight in weights.values())]
    return [*weights][bisect_right(ends, number % ends[-1])]
