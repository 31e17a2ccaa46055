"""How much of a match's score the dice and the cards decided."""

from math import fsum
from typing import NamedTuple

from bots.analyst.edition import edition_in_place
from bots.analyst.model import chance_steps, model_of
from engine import Game, apart
from engine.log import Log, game_of, replay

DECIMALS = 7


class Luck(NamedTuple):
    """Seat 0's luck, by that edition of the model. Its mean is 0, however the bots play."""

    model: str
    luck: float


def luck_of(log: Log) -> Luck | None:
    """None if the game has no value model."""
    return apart.with_log(_luck_of, log)


def _luck_of(log: Log) -> Luck | None:
    game = game_of(log)
    model, edition = model_of(game), edition_in_place(game)
    if model is None or edition is None:
        return None
    return Luck(edition, round(fsum(model.lucks(chance_steps([*replay(log)]))), DECIMALS))


def worth_finding(game: Game, seconds: float) -> bool:
    """Whether finding the luck saves time, when a match takes this long to play.

    Go by earlier matches. A match's own time depends on its dice, so choosing by it would bias.
    """
    return bool(game.has_chance and game.value_model) and apart.call(game, _saves_time, seconds)


def _saves_time(game: Game, seconds: float) -> bool:
    model = model_of(game)
    return model is not None and seconds + model.seconds < seconds * model.gain
