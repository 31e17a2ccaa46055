"""Parts of a path. Importing this module registers them."""

from django.urls import register_converter
from django.urls.converters import IntConverter, StringConverter

from engine.game import NAME_PATTERN
from engine.registry import offered_names


class Id(IntConverter):
    """A number that fits the database's ids."""

    regex = "[0-9]{1,18}"


class GameName(StringConverter):
    """Only an offered game has pages. A link to any other can still be made, and is not found."""

    regex = NAME_PATTERN

    def to_python(self, value: str) -> str:
        if value not in offered_names():
            raise ValueError(value)
        return value


register_converter(Id, "id")
register_converter(GameName, "game")
