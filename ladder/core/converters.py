"""Parts of a path. Importing this module registers them."""

from django.urls import register_converter
from django.urls.converters import IntConverter, StringConverter

from engine import GAMES


class Id(IntConverter):
    """A number that fits the database's ids."""

    regex = "[0-9]{1,18}"


class GameName(StringConverter):
    regex = "|".join(GAMES)


register_converter(Id, "id")
register_converter(GameName, "game")
