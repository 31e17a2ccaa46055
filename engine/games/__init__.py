"""Every released version of every game."""

import reprlib

from engine.game import Game
from engine.games import nine_nations, vanguard

_RELEASED = (vanguard.GAME, nine_nations.GAME)

GAMES = tuple(dict.fromkeys(game.name for game in _RELEASED))


class UnknownGame(ValueError):
    """A game, or a version of its rules, that this engine does not have."""


def load_game(name: str, rules: int | None = None) -> Game:
    """The game of that name, under the newest rules unless `rules` names a version."""
    versions = {game.rules: game for game in _RELEASED if game.name == name}
    if not versions:
        raise UnknownGame(
            f"There is no game called {reprlib.repr(name)}. The games are: {', '.join(GAMES)}."
        )
    if rules is None:
        return versions[max(versions)]
    if type(rules) is not int or rules not in versions:
        raise UnknownGame(
            f"There is no version {reprlib.repr(rules)} of the rules of {name}. "
            f"This engine has: {', '.join(map(str, versions))}."
        )
    return versions[rules]
