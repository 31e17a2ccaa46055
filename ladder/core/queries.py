"""Reading the query string of a page."""

from collections.abc import Iterable
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from ladder.core.errors import Refused

ROWS_A_PAGE = 50


def paginate(request: HttpRequest, rows: Iterable[Any], size: int = ROWS_A_PAGE) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))  # type: ignore[arg-type]


def id_in(request: HttpRequest, name: str) -> int | None:
    text = request.GET.get(name)
    if not text:
        return None
    if not (text.isascii() and text.isdigit() and len(text) <= 18):
        raise Refused(f"In the address, {name} must be a whole number of at most 18 digits.")
    return int(text)


def seat_in(request: HttpRequest, seats: int = 2) -> int | None:
    """Whose point of view is asked for. None is the whole table's."""
    text = request.GET.get("seat")
    if text not in (None, *map(str, range(seats))):
        raise Refused(f"A seat here is a number from 0 to {seats - 1}.")
    return None if text is None else int(text)
