"""Reading queries and bodies strictly, so that a slip is an error and never a quiet default."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import IO, Any, TypeVar

import msgspec
from django.db.models import Model, QuerySet
from django.http import QueryDict
from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError, ValidationError

from engine.registry import offered_names
from ladder.core.api.errors import MOST_ERRORS
from ladder.core.errors import Refused

M = TypeVar("M", bound=Model)

LARGEST_ID = 2**63 - 1
LONGEST_NAME_SHOWN = 100


class JSONParser(parsers.JSONParser):
    """UTF-8 only, and with no lone surrogate, which no database would store."""

    def parse(self, stream: IO[bytes], *args: object, **kwargs: object) -> Any:
        try:
            return msgspec.json.decode(stream.read().removeprefix(b"\xef\xbb\xbf"))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ParseError(f"Its body is not valid JSON: {error}") from error


class InputSerializer(serializers.Serializer[None]):
    """The base of each query and body. A subclass's `example` goes into the schema."""


def checked_names(data: object, known: Iterable[str]) -> dict[str, Any]:
    """A query or a body, unless it has a name that is unknown, empty or given twice.

    It is a plain dict, so that a switch left out of a form keeps its default.
    """
    if not isinstance(data, Mapping):
        raise ValidationError("The body must be a JSON object.")
    if isinstance(data, QueryDict) and any(name.lstrip().startswith("{") for name in data):
        # What `curl -d` sends. Naming that "field" would echo it, with any password in it.
        raise ValidationError("Send JSON as a body, with `Content-Type: application/json`.")
    names = list(known)
    slips = (
        (name[:LONGEST_NAME_SHOWN], slip) for name in data if (slip := _slip(data, name, names))
    )
    if first_slips := dict(islice(slips, MOST_ERRORS)):
        raise ValidationError(first_slips)
    return dict(data.items())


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
        pk = super().run_validation(data)
        try:
            return None if pk is None else find(self.rows, pk)
        except Refused as missing:
            raise ValidationError(missing.message) from missing


class OneOf(serializers.ChoiceField):
    def __init__(self, values: Iterable[str], **options: Any) -> None:
        choices = [str(value) for value in values]
        advice = f"Choose one of: {', '.join(choices)}."
        super().__init__(choices, error_messages={"invalid_choice": advice}, **options)


class GameName(OneOf):
    def __init__(self, **options: Any) -> None:
        super().__init__(offered_names(), **options)


class FormatQuery(InputSerializer):
    format = OneOf(["json", "csv"], required=False, help_text="`Accept: text/csv` works too.")


def find(rows: QuerySet[M], pk: int) -> M:
    if found := rows.filter(pk=pk).first():
        return found
    raise Refused(f"There is no {rows.model._meta.verbose_name} {pk}.", code="not_found")
