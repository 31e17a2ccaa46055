"""CSV in which a user's text stays text: a spreadsheet runs no cell as a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

Rows = Iterable[Mapping[str, object]]

CSV = "text/csv; charset=utf-8"

# In many countries a spreadsheet splits at semicolons, so a cell can start after one too.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@－＝＋＠])")


def csv_response(filename: str, columns: Sequence[str], rows: Rows) -> HttpResponse:
    content = b"".join(csv_chunks(columns, [rows]))
    return HttpResponse(content, content_type=CSV, headers=saved_as(filename))


def download(filename: str, columns: Sequence[str], rows: Rows) -> HttpResponse:
    """A page's CSV, for people."""
    content = b"".join(readable_chunks(columns, [rows]))
    return HttpResponse(content, content_type=CSV, headers=saved_as(filename))


def readable_chunks(columns: Sequence[str], batches: Iterable[Rows]) -> Iterator[bytes]:
    """As `csv_chunks`, but Excel reads its accents, and its figures and times are short."""
    yield codecs.BOM_UTF8 + _lines([columns])
    for rows in batches:
        yield _lines([_cell(_readable(row[column])) for column in columns] for row in rows)


def csv_chunks(columns: Sequence[str], batches: Iterable[Rows]) -> Iterator[bytes]:
    """The header, then a chunk for each batch of rows."""
    yield _lines([columns])
    for rows in batches:
        yield _lines([_cell(row[column]) for column in columns] for row in rows)


def saved_as(filename: str) -> dict[str, str]:
    return {"Content-Disposition": str(content_disposition_header(True, filename))}


def _lines(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _readable(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        rounded = round(value, 2)
        return int(rounded) if rounded.is_integer() else rounded
    if isinstance(value, datetime):
        return f"{timezone.localtime(value):%Y-%m-%d %H:%M}"
    return value


def _cell(value: object) -> object:
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value
