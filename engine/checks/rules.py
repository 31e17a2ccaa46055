"""Checks of how a state takes its steps."""

import copy
import pickle
from collections import Counter
from math import isclose
from random import Random

from engine.checks.trial import Flaw, Trial, after, everything, legal_steps, played_out, require
from engine.log import FORFEITS, RESIGNED
from engine.simple import SimpleState
from engine.state import CHANCE, LIMIT, IllegalAction

_LONGEST_REASON = 20
_DRAWS = 10_000
_MANY_OUTCOMES = 500
_JUNK: list[object] = [None, 0, 1.5, True, b"roll", ["roll"], ("roll",), {"roll": 1}, {"roll"}]
_JUNK += [object(), "", " ", "?", "dice", "dice 7", "dice 0 1 2 3", "dice 6 5 4 3", "dice 2 1"]
_JUNK += ["first 2", "x" * 10_000]


def matches_end(trial: Trial) -> None:
    """Random matches end, with a winner or a draw and a reason."""
    for reason in trial.game.reasons:
        require(reason not in (*FORFEITS, RESIGNED), f"The referee keeps {reason!r} for itself.")
        require(
            0 < len(reason) <= _LONGEST_REASON,
            f"A reason has at most {_LONGEST_REASON} characters. Shorten {reason!r}.",
        )
    reasons = set()
    for state, _, _ in trial.ends():
        assert state.result
        winner, reason = state.result.winner, state.result.reason
        require(winner in (0, 1, None), f"The winner is {winner!r}. It must be 0, 1 or None.")
        require(reason in trial.game.reasons, f"Add the reason {reason!r} to the game's reasons.")
        reasons.add(reason)
    require(
        reasons != {LIMIT} or not isinstance(trial.game.new_state(), SimpleState),
        "Every match ran on to max_steps. Call self.end(winner) when a seat has won.",
    )


def steps_decide_everything(trial: Trial) -> None:
    """The same steps always lead to the same position."""
    for end, _, steps in trial.ends():
        state = trial.game.new_state()
        for step in steps:
            if step not in legal_steps(state):
                break
            state.apply(step)
        require(
            everything(state) == everything(end),
            "The same steps led to another position. Use no `random` and no clock in the rules: "
            "set actor to CHANCE instead. Make each list anew in __init__, and none in the class.",
        )


def actions_are_listed(trial: Trial) -> None:
    """Legal actions keep their order, which is that of all_actions if the game has it."""
    all_actions = trial.game.all_actions
    index = {action: at for at, action in enumerate(all_actions)}
    require(len(index) == len(all_actions), "all_actions lists an action twice.")
    for state, _, _ in trial.every_moment():
        actions = state.actions()
        require(actions == state.actions(), "Asking for the legal actions changed them.")
        if all_actions:
            missing = [action for action in actions if action not in index]
            require(not missing, f"Add {missing[:3]} to all_actions.")
            in_order = actions == sorted(actions, key=index.__getitem__)
            require(in_order, "List the legal actions in the order of all_actions.")


def chance_is_fair(trial: Trial) -> None:
    """Chances add up to one, and the dice follow them."""
    rng = Random(2)
    for state, _, _ in trial.some_moments(5):
        if state.actor != CHANCE:
            try:
                state.sample(rng)
            except ValueError:
                continue
            raise Flaw("outcome() must raise ValueError when it is no chance step.")
        chances = state.chances()
        total = sum(chances.values())
        require(isclose(total, 1), f"The chances add up to {total}, not to 1.")
        draws = _DRAWS if len(chances) < _MANY_OUTCOMES else _DRAWS // 50
        counts = Counter(state.sample(rng) for _ in range(draws))
        for step in {**chances, **counts}:
            require(step in chances, f"outcome() gave {step!r}, which chances() does not list.")
            expected = draws * chances[step]
            require(
                abs(counts[step] - expected) <= 4.5 * (expected * (1 - chances[step])) ** 0.5 + 2,
                f"{step!r} came {counts[step]} times in {draws:,}, not about {expected:.0f}.",
            )


def copies_are_independent(trial: Trial) -> None:
    """Each legal step can be played on a copy, and leaves the original alone."""
    for state, _, _ in trial.some_moments(12):
        before = everything(state)
        for step in legal_steps(state)[:_MANY_OUTCOMES]:
            require(everything(after(state, step)) != before, f"{step!r} changed nothing at all.")
        played_out(state, Random(3))
        require(everything(state) == before, "Playing on a copy changed the original.")


def illegal_steps_are_refused(trial: Trial) -> None:
    """Anything else raises IllegalAction and changes nothing."""
    known = sorted({*trial.game.all_actions, *(m.next_step or "" for m in trial.moments)})
    for moment in trial.some_moments(4):
        state, step = moment.state.copy(), moment.next_step or ""
        near = [f"{step} ", f" {step}", f"{step}\n", step.upper(), step.replace(" ", "_")]
        before, allowed = everything(state), set(legal_steps(state))
        for wrong in (*_JUNK, *near, *known):
            if isinstance(wrong, str) and wrong in allowed:
                continue
            try:
                state.apply(wrong)  # type: ignore[arg-type]
            except IllegalAction:
                continue
            raise Flaw(f"apply() took {wrong!r:.40}, which is not legal. Raise self.illegal(step).")
        require(everything(state) == before, "A step that was refused changed the state.")


def states_can_be_pickled(trial: Trial) -> None:
    """A state survives pickle and deepcopy."""
    for state, _, _ in trial.some_moments(2):
        end = everything(played_out(state, Random(5)))
        for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
            require(everything(played_out(twin, Random(5))) == end, "Such a copy plays otherwise.")
