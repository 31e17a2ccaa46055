"""Registers the offered games, for an id such as `bots.envs.ids:escalera/NAME-v1`.

Gymnasium imports the module before the colon, so a trainer needs no code of ours.
"""

from bots.envs.one_seat import register
from engine.registry import offered_games

for game in offered_games():
    register(game, {"game": game.origin.source})
