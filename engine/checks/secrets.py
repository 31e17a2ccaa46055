"""Checks that no secret leaks. Each plays other steps in place of the next, and compares."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from engine.checks.trial import Flaw, Moment, Trial, legal_steps, require
from engine.simple import SimpleState
from engine.state import CHANCE, AtOnce, State

_OTHER_STEPS = 8
_MOMENTS = 40  # of each kind
_CALLED_SECRET = re.compile("secret|hidden|private|sealed")


def secrets_are_kept(trial: Trial) -> None:
    """Steps that look alike to a seat leave it the same view."""
    if "openspiel" in trial.game.log_notes:
        return  # OpenSpiel itself says what a view holds, and its steps only ever tell less
    rng, has_masks, hides = Random(9), False, False
    for moment in trial.every_moment():
        state, taken = moment.state, moment.next_step
        for seat in trial.seats:
            if taken is None or (seen := state.seen_by(seat, taken)) == taken:
                continue
            require(isinstance(seen, str), f"seen_by() must return text, not {seen!r}.")
            require(trial.game.has_secrets, f"{taken!r} is hidden, so set has_secrets=True.")
            require(seat != state.actor, f"Seat {seat} cannot see its own action {taken!r}.")
            alike = [step for step in legal_steps(state) if state.seen_by(seat, step) == seen]
            has_masks |= "?" in seen and len(legal_steps(state)) > 1
            hides |= len(alike) > 1
            # The end of a match may show everything.
            outcomes = map(moment.after_round, _some(alike, rng))
            sights = [_sight(then, seat) for then in outcomes if not then.result]
            if telling := _differing(sights):
                raise Flaw(
                    f"Seat {seat} is told {seen!r}, but can tell more of {taken!r} from "
                    f"{telling[0]}. Hide that in view(), or let seen_by() tell as much."
                )
    require(
        hides or not has_masks,
        "seen_by() hides nothing, since no two steps ever look alike. Put ? for all of the secret.",
    )


def steps_tell_no_secrets(trial: Trial) -> None:
    """What a view hides, the steps hide too."""
    rng = Random(10)
    for moment in trial.some_moments(_MOMENTS) if trial.game.has_secrets else ():
        state, steps = moment.state, _some(legal_steps(moment.state), rng)
        outcomes = [moment.after_round(step) for step in steps]
        if len({trial.everything(then) for then in outcomes}) < 2:
            continue
        for seat in trial.seats:
            told = {state.seen_by(seat, step) for step in steps}
            is_hidden = not _differing([_sight(then, seat) for then in outcomes])
            require(
                seat == state.actor or not is_hidden or len(told) < len(steps),
                f"Seat {seat}'s view hides which step comes next, but turn.events tells it: "
                f"{min(told)!r}. Override seen_by(seat, step), and put ? for the secret.",
            )


def no_secret_is_in_the_open(trial: Trial) -> None:
    """No view shows a move that looks meant to be secret."""
    rng = Random(11)
    if trial.game.has_secrets or not isinstance(trial.game.new_state(), SimpleState):
        return
    for moment in trial.some_moments(_MOMENTS):
        outcomes = [moment.after_round(step) for step in _some(legal_steps(moment.state), rng)]
        traces = _differing([vars(then) for then in outcomes if not then.result])
        for name in traces:
            is_only_private = all(trace.startswith("_") for trace in traces)
            if _CALLED_SECRET.search(name) or is_only_private:
                raise Flaw(
                    f"self.{name} looks secret, but every seat's view has every attribute. For "
                    "moves at once, use SimultaneousState. For a secret, override view() and "
                    "seen_by(). If it is neither, rename it."
                )
        if len(traces) == 1 and _is_held_for_a_round(trial, moment, outcomes, traces[0]):
            raise Flaw(
                f"self.{traces[0]} holds one seat's move while the next seat chooses, and that "
                "seat sees it. For moves at once, use SimultaneousState. If it is meant to be "
                f"seen, call it self.open_{traces[0]}."
            )


def _is_held_for_a_round(
    trial: Trial, moment: Moment, outcomes: Sequence[State], name: str
) -> bool:
    """Whether other seats get the same choice, after which the attribute is wiped."""
    before, actions = moment.state, moment.state.actions()
    if name.startswith("open") or before.actor == CHANCE:
        return False
    for state in outcomes:
        for _ in range(trial.game.seats - 1):
            if state.actor == before.actor or state.actions() != actions:
                break
            state.apply(actions[0])
        if vars(state).get(name) != vars(before).get(name):
            return False
    return True


def _some(steps: list[str], rng: Random) -> list[str]:
    return rng.sample(steps, min(len(steps), _OTHER_STEPS))


def _sight(state: State, seat: int) -> dict[str, Any]:
    """All that a seat is shown, under names for a message."""
    if isinstance(state, AtOnce):
        actions = state.still_to_move().get(seat)
    else:
        actions = state.actions() if state.actor == seat else None
    view = {f"view[{key!r}]": value for key, value in state.view(seat).items()}
    return view | {"its legal actions": actions, "who acts next": state.actor}


def _differing(sights: Sequence[Mapping[str, Any]]) -> list[str]:
    keys = dict.fromkeys(key for sight in sights for key in sight)
    return [key for key in keys if any(sight.get(key) != sights[0].get(key) for sight in sights)]
