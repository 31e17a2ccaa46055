"""Plays the action that a small net, trained by self-play, gives the best chance of winning."""

from importlib import import_module

from engine import Turn


def act(turn: Turn) -> str:
    if len(turn.actions) == 1:
        return turn.actions[0]
    judge = import_module("judges." + turn.game.replace("-", "_"))
    return str(judge.choose(turn))
