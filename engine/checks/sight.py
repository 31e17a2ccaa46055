"""Checks of what a seat sees."""

import json
from random import Random

from engine.checks.trial import Flaw, Trial, played_out, require
from engine.plain_data import not_plain
from engine.simple import PlainState
from engine.state import CHANCE, AtOnce, round_of


def views_are_plain(trial: Trial) -> None:
    """A view is plain JSON data, and only a seat has one."""
    is_plain = isinstance(trial.game.new_state(), PlainState)
    for name, rows in vars(trial.game.new_state()).items() if is_plain else ():
        require(
            not (isinstance(rows, list) and rows[1:] and isinstance(rows[0], list))
            or rows[0] is not rows[1],
            f"The rows of self.{name} are one list, so a change to one changes all. Make each "
            "row of a grid apart: [[None] * 7 for _ in range(6)].",
        )
    for state, number, *_ in trial.every_moment():
        view = state.view(number % trial.game.seats)
        require(type(view) is dict, f"view() must return a dict, not {type(view).__name__}.")
        if flaw := not_plain(view, "self.{}" if is_plain else "view[{!r}]"):
            raise Flaw(flaw)
        grid = view.get("grid") or []
        require(
            isinstance(grid, list) and all(isinstance(row, list | str) for row in grid),
            "grid is drawn as the board, so it must be a list of rows. Or choose another name.",
        )
    for state, *_ in () if is_plain else trial.some_moments(10):
        for stranger in (CHANCE, None, trial.game.seats):
            try:
                state.view(stranger)  # type: ignore[arg-type]
            except ValueError:
                continue
            raise Flaw(f"view({stranger}) must raise ValueError, since that is no seat.")


def nothing_is_shared(trial: Trial) -> None:
    """What a state hands out can be changed without harm."""
    for state, *_ in trial.some_moments(5):
        before, views = trial.everything(state), [state.view(seat) for seat in trial.seats]
        twin = trial.game.can_sample and trial.game.state_from_view(views[0], Random(4))
        seen = twin and repr(twin.view(0))
        _wreck([state.actions(), state.chances(), views])
        require(
            trial.everything(state) == before, "Hand out new lists and dicts, not the state's own."
        )
        require(not twin or repr(twin.view(0)) == seen, "state_from_view must copy its view.")


def views_rebuild_states(trial: Trial) -> None:
    """A bot's sample_state(), if the game has it, differs only in what its seat cannot know."""
    rng, game = Random(7), trial.game
    if not game.can_sample:
        return
    for moment in trial.every_moment():
        state, step = moment.state, moment.next_step
        asked, at_once = round_of(state, game.seats), isinstance(state, AtOnce)
        for seat in trial.seats:
            view = state.view(seat)
            twin = game.state_from_view(view, rng)
            require(
                (twin.view(seat), twin.result) == (view, state.result)
                and (seat not in asked or (twin.actor, twin.actions()) == (seat, asked[seat]))
                and (at_once or twin.actor == state.actor)
                and (at_once or not step or twin.seen_by(seat, step) == state.seen_by(seat, step)),
                f"state_from_view gave a state that looks different to seat {seat}.",
            )
    for state, *_, in_mid_round in trial.some_moments(4):
        twin = game.state_from_view(json.loads(json.dumps(state.view(0))), rng)
        end = played_out(twin, Random(8))
        require(end.result, "A state rebuilt from a view never comes to an end.")
        require(
            game.has_secrets or in_mid_round or end.view(0) == played_out(state, Random(8)).view(0),
            "A state rebuilt from a view plays on differently. Keep the whole position in "
            "attributes, and make each row of a grid apart: [[None] * 7 for _ in range(6)].",
        )


def _wreck(value: object) -> None:
    if isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            _wreck(part)
        value.clear()
