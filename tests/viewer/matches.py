"""Logs for the viewer's tests."""

from random import Random

from engine import CHANCE, load_game


def log_of(name, actions, result=None, **extra):
    """The log of these steps. If they do not end the match, whoever is to act crashes."""
    game = load_game(name)
    state, steps = game.new_state(), []
    for action in actions:
        steps.append({"actor": state.actor, "action": action})
        state.apply(action)
    if state.result:
        result = {"winner": state.result.winner, "reason": state.result.reason}
    return {
        "format": 1,
        "game": name,
        "rules": game.rules,
        "seed": None,
        "players": [{"name": "ada"}, {"name": "bob"}],
        "steps": steps,
        "result": result or {"winner": int(state.actor == 0), "reason": "crash"},
        **extra,
    }


def options(state):
    return list(state.chances()) if state.actor == CHANCE else state.actions()


def random_steps(name, seed):
    state, rng, steps = load_game(name).new_state(), Random(seed), []
    while state.result is None:
        steps.append(state.sample(rng) if state.actor == CHANCE else rng.choice(state.actions()))
        state.apply(steps[-1])
    return steps


def random_log(name, seed=0, **extra):
    return log_of(name, random_steps(name, seed), **extra)


def timed(log, ms=(250, 100)):
    """The log with a clock, on which each seat takes the same time for every decision."""
    steps = [
        step if step["actor"] == CHANCE else {**step, "ms": ms[step["actor"]]}
        for step in log["steps"]
    ]
    return {**log, "steps": steps, "clock": {"load": 5, "bank": 60, "increment": 0.05}}
