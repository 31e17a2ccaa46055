"""The suite that every game must pass. `escalera check-game` runs it, and so do our own tests."""

from collections.abc import Callable, Iterator

from engine.checks import parts, rules, sight
from engine.checks.trial import Flaw, Trial
from engine.sources import fault

__all__ = ["CHECKS", "Flaw", "Trial", "flaw_of", "run"]

Check = Callable[[Trial], None]

# Each says in its docstring what holds, and raises Flaw with what to mend.
CHECKS: tuple[Check, ...] = (
    rules.matches_end,
    rules.steps_decide_everything,
    rules.actions_are_listed,
    rules.chance_is_fair,
    rules.copies_are_independent,
    rules.illegal_steps_are_refused,
    rules.states_can_be_pickled,
    sight.views_are_plain,
    sight.nothing_is_shared,
    sight.views_rebuild_states,
    sight.secrets_are_kept,
    parts.matches_vary,
    parts.logs_verify_and_are_told,
    parts.features_keep_their_shape,
)


def run(trial: Trial) -> Iterator[tuple[str, str | None]]:
    """What each check claims, and what is wrong or None. The rest need the first to pass."""
    for check in CHECKS:
        flaw = flaw_of(check, trial)
        yield (check.__doc__ or "").partition("\n")[0], flaw
        if flaw and check is rules.matches_end:
            return


def flaw_of(check: Check, trial: Trial) -> str | None:
    trial.steps = None
    try:
        check(trial)
    except Flaw as flaw:
        return f"{flaw}{trial.whereabouts()}"
    except Exception as error:  # noqa: BLE001 (a game's code may raise anything)
        code = next(iter(trial.game.origin.files), "")
        return f"{fault(error, code).rstrip('.')}.{trial.whereabouts()}"
    return None
