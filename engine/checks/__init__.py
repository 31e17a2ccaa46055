"""The suite that every game must pass. `escalera check-game` runs it, and so do our own tests."""

import traceback
from collections.abc import Callable, Iterator
from functools import lru_cache

from engine import apart
from engine.checks import parts, rules, secrets, sight
from engine.checks.trial import Flaw, Trial
from engine.game import Game
from engine.sources import Mistake, mistake_in

__all__ = ["CHECKS", "Flaw", "Trial", "flaw_of", "run"]

Check = Callable[[Trial], None]

# Each says in its docstring what holds, and raises Flaw with what to mend.
CHECKS: tuple[Check, ...] = (
    rules.matches_end,
    sight.views_are_plain,
    rules.steps_decide_everything,
    rules.every_seat_acts,
    rules.actions_are_listed,
    rules.chance_is_fair,
    rules.copies_are_independent,
    rules.accepted_actions_play,
    rules.illegal_steps_are_refused,
    rules.states_can_be_pickled,
    sight.nothing_is_shared,
    secrets.secrets_are_kept,
    secrets.steps_tell_no_secrets,
    secrets.no_secret_is_in_the_open,
    sight.views_rebuild_states,
    parts.matches_vary,
    parts.logs_verify_and_are_told,
    parts.features_keep_their_shape,
    parts.the_grid_is_drawn_as_meant,
)


def run(game: Game, matches: int) -> Iterator[tuple[str, Mistake | None]]:
    """What each check claims, and what is wrong or None. Rules that hang or crash raise GameFault.

    It stops at a flaw, since later checks would meet it again and blame something else.
    """
    for check in CHECKS:
        flaw = apart.call_quietly(game, _flaw_in_game, check, matches)
        yield (check.__doc__ or "").partition("\n")[0], flaw
        if flaw:
            return


_trial = lru_cache(maxsize=1)(Trial)  # so that all the checks share its matches


def _flaw_in_game(game: Game, check: Check, matches: int) -> Mistake | None:
    return flaw_of(check, _trial(game, matches))


def flaw_of(check: Check, trial: Trial) -> Mistake | None:
    trial.steps = None
    try:
        check(trial)
    except Flaw as flaw:
        return Mistake(f"{flaw}{trial.whereabouts()}", flaw.line)
    except Exception as error:  # noqa: BLE001 (a game's code may raise anything)
        code = next(iter(trial.game.origin.files), "")
        mistake = mistake_in(error, code)
        words = f"{mistake.words.rstrip('.')}.{_hint(trial, error)}{trial.whereabouts()}"
        return Mistake(words, mistake.line)
    return None


def _hint(trial: Trial, error: Exception) -> str:
    """Rules that fail in the very first round have most likely misread what they were given."""
    in_play = any(at.name == "play" for at in traceback.extract_tb(error.__traceback__))
    if in_play and len(trial.steps or ()) <= trial.game.seats and trial.game.at_once:
        return " In play(), actions is {seat: action}, so seat 0's is actions[0]."
    return ""
