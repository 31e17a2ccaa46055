"""Reading queries and bodies strictly, so that a slip is an error and never a quiet default."""

from collections.abc import Iterable, Mapping
from typing import IO, Any, TypeVar

import msgspec
from django.db.models import Model, QuerySet
from django.http import QueryDict
from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError, ValidationError

from engine import GAMES
from ladder.core.api.errors import Problem

M = TypeVar("M", bound=Model)

LARGEST_ID = 2**63 - 1


class JSONParser(parsers.JSONParser):
    """UTF-8 only, and with no lone surrogate, which no database would store."""

    def parse(self, stream: IO[bytes], *args: object, **kwargs: object) -> Any:
        try:
            return msgspec.json.decode(stream.read().removeprefix(b"\xef\xbb\xbf"))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ParseError(f"Its body is not valid JSON: {error}") from error


class Input(serializers.Serializer[None]):
    """Refuses a name that it does not know, and one that is empty or given twice."""

    @classmethod
    def read(cls, data: object) -> dict[str, Any]:
        if not isinstance(data, Mapping):
            raise ValidationError("The body must be a JSON object.")
        if isinstance(data, QueryDict) and any(name.lstrip().startswith("{") for name in data):
            # What `curl -d` sends. Naming that "field" would echo it, with any password in it.
            raise ValidationError("Send JSON as a body, with `Content-Type: application/json`.")
        names = list(cls._declared_fields)
        slips = {name: slip for name in data if (slip := _slip(data, name, names))}
        if slips:
            raise ValidationError(slips)
        # As a plain dict, so that a switch left out of a form keeps its default.
        reader = cls(data=dict(data.items()))
        reader.is_valid(raise_exception=True)
        return dict(reader.validated_data)


def _slip(data: Mapping[str, object], name: str, names: list[str]) -> str | None:
    if name not in names:
        return f"This name is unknown here. This route takes: {', '.join(names) or 'none'}."
    if isinstance(data, QueryDict) and len(data.getlist(name)) > 1:
        return "Give this only once."
    return "This cannot be empty." if data[name] == "" else None


class Whole(serializers.IntegerField):
    def __init__(self, least: int, most: int = LARGEST_ID, **options: Any) -> None:
        super().__init__(min_value=least, max_value=most, **options)


class Id(Whole):
    """An id, read as the row that has it."""

    def __init__(self, rows: QuerySet[Any], **options: Any) -> None:
        super().__init__(1, **options)
        self.rows = rows

    def run_validation(self, data: Any = serializers.empty) -> Any:
        try:
            return find(self.rows, super().run_validation(data))
        except Problem as missing:
            raise ValidationError(missing.message) from missing


class OneOf(serializers.ChoiceField):
    def __init__(self, values: Iterable[str], **options: Any) -> None:
        choices = [str(value) for value in values]
        advice = f"Choose one of: {', '.join(choices)}."
        super().__init__(choices, error_messages={"invalid_choice": advice}, **options)


class GameName(OneOf):
    def __init__(self, **options: Any) -> None:
        super().__init__(GAMES, **options)


class PageQuery(Input):
    limit = Whole(1, 1000, default=100, help_text="The most rows on a page.")
    before = Whole(1, required=False, help_text="Only ids below this one. `next` sets it.")


class FormatQuery(Input):
    format = OneOf(["json", "csv"], required=False, help_text="`Accept: text/csv` works too.")


def find(rows: QuerySet[M], pk: int) -> M:
    if found := rows.filter(pk=pk).first():
        return found
    raise Problem("not_found", f"There is no {rows.model._meta.verbose_name} {pk}.")
