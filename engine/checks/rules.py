"""Checks of how a state takes its steps."""

import copy
import pickle
import re
from collections import Counter
from itertools import chain
from math import isclose
from random import Random

from engine.checks.trial import Flaw, Trial, legal_steps, played_out, require
from engine.outcome import FORFEITS, RESIGNED
from engine.simple import NO_RANDOM, ONLY_ATTRIBUTES, PlainState
from engine.state import CHANCE, LIMIT, IllegalAction, State, is_accepted
from engine.value_model import after

_LONGEST_REASON = 20
_DRAWS = 10_000
_MANY_OUTCOMES = 500
_JUNK: list[object] = [None, 0, 1.5, True, b"roll", ["roll"], ("roll",), {"roll": 1}, {"roll"}]
_JUNK += [object(), "", " ", "?", "dice", "dice 7", "dice 0 1 2 3", "dice 6 5 4 3", "dice 2 1"]
_JUNK += ["first 2", "x" * 10_000]
_ODD_WORDS = ("", "x", "-1", "0", "1.5", "007", "nan", "²", "999999999")
_DECISIONS_FOR_A_SEAT = 20


def matches_end(trial: Trial) -> None:
    """Matches end, with a result and a reason."""
    for reason in trial.game.reasons:
        require(reason not in (*FORFEITS, RESIGNED), f"The referee keeps {reason!r} for itself.")
        require(
            0 < len(reason) <= _LONGEST_REASON,
            f"A reason has at most {_LONGEST_REASON} characters. Shorten {reason!r}.",
        )
    trial.try_copies()
    results = [moment.state.result for moment in trial.moments if moment.state.result]
    require(
        any(result.reason != LIMIT for result in results)
        or not isinstance(trial.game.new_state(), PlainState),
        "Every match ran on to max_steps. Call self.end() when the match is over.",
    )
    for state in chain((moment.state for moment in trial.ends()), trial.stubborn_ends()):
        assert state.result
        reason, worst = state.result.reason, trial.game.worst_score
        require(reason in trial.game.reasons, f"Add the reason {reason!r} to the game's reasons.")
        if trial.game.ranked_by == "score" and state.result.scores and worst is not None:
            lowest = min(state.result.scores)
            require(
                lowest >= worst,
                f"A seat scored {lowest}, so it would do better to crash and get {worst}. "
                "Lower worst_score to the least that a seat can score.",
            )


def every_seat_acts(trial: Trial) -> None:
    """Every seat gets to act."""
    actors = [state.actor for state, *_ in trial.moments if state.actor in trial.seats]
    idle = [seat for seat in trial.seats if seat not in actors]
    if idle and len(actors) >= _DECISIONS_FOR_A_SEAT * trial.game.seats:
        raise Flaw(
            f"Seat {idle[0]} never acted. Set self.actor to whoever is next, or give the game "
            f"seats={trial.game.seats - len(idle)}."
        )


def steps_decide_everything(trial: Trial) -> None:
    """The same steps always lead to the same position."""
    for end, _, steps, _ in trial.ends():
        state = trial.game.new_state()
        for step in steps:
            if step not in legal_steps(state):
                break
            state.apply(step)
        require(
            trial.everything(state) == trial.everything(end),
            f"The same steps led to another position. {NO_RANDOM} {ONLY_ATTRIBUTES}",
        )


def actions_are_listed(trial: Trial) -> None:
    """Legal actions keep their order, which is that of all_actions if the game has it."""
    all_actions = trial.game.all_actions
    index = {action: at for at, action in enumerate(all_actions)}
    require(len(index) == len(all_actions), "all_actions lists an action twice.")
    for state, *_ in trial.every_moment():
        actions = state.actions()
        if all_actions:
            missing = [action for action in actions if action not in index]
            require(not missing, f"Add {missing[:3]} to all_actions.")
            in_order = actions == sorted(actions, key=index.__getitem__)
            require(in_order, "List the legal actions in the order of all_actions.")


def chance_is_fair(trial: Trial) -> None:
    """Chances add up to one, and the dice follow them."""
    rng = Random(2)
    for state, *_ in trial.some_moments(5):
        if state.actor != CHANCE:
            try:
                state.sample(rng)
            except ValueError:
                continue
            raise Flaw("outcome() must raise ValueError when it is no chance step.")
        chances = state.chances()
        total = sum(chances.values())
        require(isclose(total, 1), f"The chances add up to {total}, not to 1.")
        is_our_roll = type(state).outcome is PlainState.outcome
        draws = _DRAWS // 50 if is_our_roll or len(chances) >= _MANY_OUTCOMES else _DRAWS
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
    for state, *_ in trial.some_moments(12):
        before = trial.everything(state)
        for step in legal_steps(state)[:_MANY_OUTCOMES]:
            require(
                trial.everything(after(state, step)) != before, f"{step!r} changed nothing at all."
            )
        played_out(state, Random(3))
        require(trial.everything(state) == before, "Playing on a copy changed the original.")


def illegal_steps_are_refused(trial: Trial) -> None:
    """Anything else raises IllegalAction and changes nothing."""
    known = sorted({*trial.game.all_actions, *(m.next_step or "" for m in trial.moments)})
    for moment in trial.some_moments(4):
        state, step = moment.state.copy(), moment.next_step or ""
        near = [f"{step} ", f" {step}", f"{step}\n", step.upper(), step.replace(" ", "_")]
        before, allowed = trial.everything(state), set(legal_steps(state))
        for wrong in (*_JUNK, *near, *known):
            if isinstance(wrong, str) and (wrong in allowed or _is_accepted(trial, state, wrong)):
                continue
            try:
                state.apply(wrong)  # type: ignore[arg-type]
            except IllegalAction:
                continue
            raise Flaw(f"apply() took {wrong!r:.40}, which is not legal. Raise self.illegal(step).")
        require(trial.everything(state) == before, "A step that was refused changed the state.")


def accepted_actions_play(trial: Trial) -> None:
    """Whatever `accepts` takes, if the game has it, can be played."""
    if not trial.game.accepts:
        return
    for moment in trial.some_moments(4):
        state, listed = moment.state, moment.state.actions()[:3]
        before, steps = trial.everything(state), trial.steps or []
        odd = [
            f"{action[: word.start()]}{other}{action[word.end() :]}"
            for action in listed
            for word in re.finditer(r"\S+", action)
            for other in _ODD_WORDS
        ]
        accepted = [action for action in (*listed, *odd) if _is_accepted(trial, state, action)]
        require(trial.everything(state) == before, "accepts changed the state. It may only look.")
        for action in accepted:
            trial.steps = [*steps, action]
            moment.after_round(action)


def _is_accepted(trial: Trial, state: State, action: str) -> bool:
    accepts, seat = trial.game.accepts, state.actor
    if accepts is None or seat is None or seat == CHANCE:
        return False
    return is_accepted(accepts, state, seat, action)


def states_can_be_pickled(trial: Trial) -> None:
    """A state survives pickle and deepcopy."""
    for state, *_ in trial.some_moments(2):
        end = trial.everything(played_out(state, Random(5)))
        for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
            require(
                trial.everything(played_out(twin, Random(5))) == end, "Such a copy plays otherwise."
            )
