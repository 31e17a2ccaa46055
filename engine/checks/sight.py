"""Checks of what a seat sees."""

import json
from random import Random

from engine.checks.trial import Flaw, Trial, after, everything, legal_steps, played_out, require
from engine.plain_data import not_plain
from engine.simple import SimpleState
from engine.state import CHANCE


def views_are_plain(trial: Trial) -> None:
    """A view is plain JSON data, and only a seat has one."""
    for state, _, _ in trial.every_moment():
        view = state.view(1)
        require(type(view) is dict, f"A view is a dict, not {type(view).__name__}.")
        if flaw := not_plain(view, "self.{}" if isinstance(state, SimpleState) else "view[{!r}]"):
            raise Flaw(flaw)
        grid = view.get("grid") or []
        require(
            isinstance(grid, list) and all(isinstance(row, list | str) for row in grid),
            "grid is drawn as the board, so it must be a list of rows. Or choose another name.",
        )
    for state, _, _ in trial.some_moments(10):
        for stranger in (CHANCE, None, 2):
            try:
                state.view(stranger)  # type: ignore[arg-type]
            except ValueError:
                continue
            raise Flaw(f"view({stranger}) must raise ValueError, since that is no seat.")


def nothing_is_shared(trial: Trial) -> None:
    """What a state hands out can be changed without harm."""
    for state, _, _ in trial.some_moments(5):
        before, view = everything(state), state.view(0)
        twin = trial.game.state_from_view(view, Random(4))
        seen = twin.view(0) == view
        _wreck([state.actions(), state.chances(), view, state.view(1)])
        require(everything(state) == before, "Hand out new lists and dicts, not the state's own.")
        require(not seen or twin.view(0) == state.view(0), "state_from_view must copy its view.")


def views_rebuild_states(trial: Trial) -> None:
    """A bot's sample_state() differs only in what its seat cannot know."""
    rng, game = Random(7), trial.game
    for moment in trial.every_moment():
        state, step = moment.state, moment.next_step
        for seat in (0, 1):
            view = state.view(seat)
            twin = game.state_from_view(view, rng)
            require(
                (twin.view(seat), twin.actor, twin.result) == (view, state.actor, state.result)
                and (state.actor != seat or twin.actions() == state.actions())
                and (not step or twin.seen_by(seat, step) == state.seen_by(seat, step)),
                f"state_from_view gave a state that looks different to seat {seat}.",
            )
    for state, _, _ in trial.some_moments(4):
        twin = game.state_from_view(json.loads(json.dumps(state.view(0))), rng)
        end = played_out(twin, Random(8))
        require(end.result, "A state rebuilt from a view never comes to an end.")
        require(
            game.has_secrets or end.view(0) == played_out(state, Random(8)).view(0),
            "A state rebuilt from a view plays on differently. Keep the whole position in "
            "attributes, and make each row of a grid apart: [[None] * 7 for _ in range(6)].",
        )


def secrets_are_kept(trial: Trial) -> None:
    """A secret step looks the same whatever it was."""
    for moment in trial.every_moment():
        state, taken = moment.state, moment.next_step
        for seat in (0, 1):
            if taken is None or state.seen_by(seat, taken) == taken:
                continue
            require(trial.game.has_secrets, f"{taken!r} is hidden, so set has_secrets=True.")
            require(seat != state.actor, f"Seat {seat} cannot see its own action {taken!r}.")
            sights = set()
            for step in legal_steps(state):
                if state.seen_by(seat, step) == step:
                    continue  # an open alternative, such as folding instead of a sealed bid
                then = after(state, step)
                own = then.actions() if then.actor == seat else None
                sights.add(repr([state.seen_by(seat, step), then.actor, then.view(seat), own]))
            require(len(sights) == 1, f"Seat {seat} can tell which secret step comes next.")


def _wreck(value: object) -> None:
    if isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            _wreck(part)
        value.clear()
