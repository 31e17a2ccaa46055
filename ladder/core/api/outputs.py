"""What the answers of all routes share."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from engine.registry import offered_names

EXAMPLE_GAME = next(iter(offered_names()), "my-game")


class OutputSerializer(serializers.Serializer[Any]):
    """The base of each answer. A subclass's `example` goes into the schema."""

    example: dict[str, object]


@extend_schema_field({"type": "string", "format": "uri"})
class PageURL(serializers.CharField):
    """The full address of an object's page on the site."""

    def __init__(self, source: str = "*", help_text: str = "Its page on the site.") -> None:
        super().__init__(source=source, help_text=help_text)

    def to_representation(self, value: Any) -> str:
        return str(self.context["request"].build_absolute_uri(value.get_absolute_url()))


class Elo(serializers.FloatField):
    def to_representation(self, value: float) -> Any:
        return round(value, 1)


class WordOrNull(serializers.CharField):
    """Text that the database leaves blank until there is something to say."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: str) -> Any:
        return value or None
