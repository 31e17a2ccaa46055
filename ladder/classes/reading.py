"""Reading a class list as a school exports it, or as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from charset_normalizer import from_bytes
from django.core.exceptions import ValidationError

from ladder.accounts.models import User
from ladder.classes.models import TEXT_LENGTH, Member
from ladder.core.errors import Refused

MOST_MEMBERS = 10_000
MOST_TITLE_ROWS = 50
SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel writes
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
CANVAS_EXTRAS = {"pointspossible", "studenttest", "teststudent"}
CANVAS_START = ["student", "id", "section"]
TEACHERS = {"instructor", "teacher", "ta", "reader", "observer", "designer", "noneditingteacher"}

# For each thing, its headings without case, spaces or punctuation. The first that a file has wins.
HEADINGS = {
    "username": ("username", "user"),
    "login": ("sisloginid", "loginid", "login", "netid"),
    "student_id": (
        *("sisuserid", "studentsisid", "sisid", "studentid", "sid", "idnumber"),
        *("studentnumber", "studentno", "matriculationnumber", "userid", "id"),
    ),
    "canvas_id": ("canvasuserid",),
    "name": ("name", "fullname", "studentname"),
    "sortable_name": ("student", "sortablename"),  # Canvas's "Last, First"
    "first_name": ("firstname", "givenname", "forename", "first"),
    "last_name": ("lastname", "surname", "familyname", "last"),
    "email": ("email", "emailaddress", "studentemail", "mail"),
    # Moodle's groups are often whole classes, who must not share their code as a team does.
    "section": ("section", "sections", "sectionname", "groups", "group", "group1"),
    "team": ("team", "teamname", "groupname"),
    "role": ("role",),
}
NAMING = {"username", "login", "student_id", "email", "name", "sortable_name", "last_name"}

Columns = dict[str, int]
"""Where each thing is, counting from 0."""

SAVE_AS = "In your spreadsheet, save it as CSV UTF-8."
OPEN_QUOTE = "A quote opens here, and is not closed on this line."
NO_HEADINGS = (
    f"None of the first {MOST_TITLE_ROWS} lines has the headings. Above the members, put a line"
    f" with any of: {', '.join(Member.FIELDS)}."
)

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\x1a]")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-=+@\d].*)""")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass
class Row:
    line: int
    values: dict[str, str]
    """Those of `Member.imported()` that are not blank."""


@dataclass
class Sheet:
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """How the file was read, for the preview."""


def read(data: bytes) -> Sheet:
    """Raises `Refused`, with the line, at the first thing that cannot be read safely."""
    text = _decoded(data)
    separator, top, headings = _find_headings(text)
    columns = _columns_in(headings)
    _check_headings(top, headings, columns)
    sheet = Sheet(notes=_about(headings, columns))
    for line, cells in _lines(text, separator):
        if line <= top or cells == headings:
            continue
        if any(cells[len(headings) :]):
            raise refusal(
                line, f"It has more cells than line {top} has headings. Put quotes round any"
                f" cell that holds a {separator!r}."
            )  # fmt: skip
        found = {thing: cells[at] for thing, at in columns.items() if at < len(cells) and cells[at]}
        if _is_no_student(found) or (found and _plain(cells[0]) == "total"):
            sheet.notes.append(f"Line {line} is left out, as it is not a student.")
        elif found:
            sheet.rows.append(Row(line, _checked(line, _values(found), columns)))
        if len(sheet.rows) > MOST_MEMBERS:
            raise refusal(line, f"A list has at most {MOST_MEMBERS:,} members.")
    if not sheet.rows:
        raise Refused(f"There is no member below the headings on line {top}.", field="file")
    return sheet


def refusal(line: int, problem: str) -> Refused:
    """A member who was typed into a form has no line."""
    return Refused(f"Line {line}: {problem}" if line else problem, field="file")


def tidy(cell: str) -> str:
    """With single spaces and one spelling of each accent, and without a spreadsheet's guards."""
    cell = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", cell).split()))
    guarded = _KEPT_AS_TEXT.fullmatch(cell)
    return guarded[1] or guarded[2] or "" if guarded else cell


def _decoded(data: bytes) -> str:
    if data.startswith(WORKBOOKS):
        raise Refused(f"That is a workbook, not a CSV file. {SAVE_AS}", field="file")
    # The threshold is for text that looks like noise, as a list of ids may.
    text = from_bytes(data, cp_isolation=ENCODINGS, threshold=10).best()
    if text is None or "\0" in str(text):
        raise Refused(f"That file is not text in a known encoding. {SAVE_AS}", field="file")
    return str(text)


def _lines(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row, with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if any(_holds_a_row(cell, separator, len(cells)) for cell in cells):
                raise refusal(line, OPEN_QUOTE)
            yield line, [tidy(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise refusal(line, OPEN_QUOTE) from error


def _holds_a_row(cell: str, separator: str, width: int) -> bool:
    """A stray quote would swallow the members below it."""
    return any(line.count(separator) >= width - 1 for line in cell.splitlines()[1:])


def _find_headings(text: str) -> tuple[str, int, list[str]]:
    """The separator, the line and its cells that give the most known headings."""
    candidates = []
    for separator in SEPARATORS:
        with suppress(Refused):  # if this is the separator, reading the members will say so
            for line, cells in islice(_lines(text, separator), MOST_TITLE_ROWS):
                candidates.append((separator, line, cells))
    best = max(candidates, key=lambda each: len(_columns_in(each[2])), default=None)
    if best is None or not _columns_in(best[2]):
        raise Refused(NO_HEADINGS, field="file")
    return best


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold().replace(" #", "number"))


def _columns_in(cells: Sequence[str]) -> Columns:
    """Where each thing is, if these are the headings. Empty unless one says who a member is."""
    headings, columns = [_plain(cell) for cell in cells], {}
    for thing, names in HEADINGS.items():
        if known := [name for name in names if name in headings]:
            columns[thing] = headings.index(known[0])
    # In Canvas's gradebook, and only there, ID is Canvas's own number for a student.
    if "id" in headings and ("sisloginid" in headings or headings[:3] == CANVAS_START):
        columns["canvas_id"] = headings.index("id")
    return columns if NAMING & columns.keys() else {}


def _check_headings(line: int, headings: list[str], columns: Columns) -> None:
    for at in columns.values():
        if sum(_plain(each) == _plain(headings[at]) for each in headings) > 1:
            raise refusal(line, f"Two columns are called {headings[at]}. Rename or remove one.")


def _about(headings: list[str], columns: Columns) -> list[str]:
    used = [
        headings[at] + ("" if _plain(headings[at]) == _plain(thing) else f" (as {_label(thing)})")
        for thing, at in columns.items()
    ]
    others = [each for at, each in enumerate(headings) if each and at not in columns.values()]
    notes = [f"Columns read: {', '.join(used)}."]
    if others:
        notes.append(f"Columns left out: {', '.join(others[:10])}{'…' if others[10:] else '.'}")
    return notes


def _label(thing: str) -> str:
    return thing.removeprefix("sortable_").replace("_", " ")


def _is_no_student(found: dict[str, str]) -> bool:
    name = found.get("sortable_name", found.get("last_name", "") + found.get("first_name", ""))
    may_be_canvas = (
        "sortable_name" in found or "canvas_id" in found or found.keys() == {"last_name"}
    )
    is_extra = may_be_canvas and _plain(name) in CANVAS_EXTRAS
    return is_extra or _plain(found.get("role", "")) in TEACHERS


def _values(found: dict[str, str]) -> dict[str, str]:
    values = {name: found[name] for name in (*Member.FIELDS, "canvas_id") if name in found}
    first, last = found.get("first_name", ""), found.get("last_name", "")
    if last and not first:
        first = values.pop("name", "")  # as under the headings Name and Surname
    if not (first or last):
        last, _, first = found.get("sortable_name", "").partition(",")
    if name := f"{first.strip()} {last.strip()}".strip():
        values.setdefault("name", name)
    # A username is public, so a school's login is one only if it is no address and no id.
    login = found.get("login", "")
    if "@" in login:
        values.setdefault("email", login)
    elif login.isdigit() or login == values.get("student_id"):
        values.setdefault("student_id", login)
    elif login:
        values.setdefault("username", login)
    return values


def _checked(line: int, values: dict[str, str], columns: Columns) -> dict[str, str]:
    has_keys = columns.keys() & {"login", *Member.KEYS}
    if not values.keys() & (Member.KEYS if has_keys else {"name"}):
        lack = "username, student id or email" if has_keys else "name"
        raise refusal(line, f"It has no {lack}. Add one, or remove the line.")
    for name, value in values.items():
        if problem := problem_with(name, value):
            raise refusal(line, problem)
    return values


def problem_with(name: str, value: str) -> str:
    """Why that cannot be a member's name, say, or else nothing."""
    label = _label(name)
    if len(value) > TEXT_LENGTH:
        return f"The {label} has over {TEXT_LENGTH} characters."
    if any(unicodedata.category(each) == "Cc" or each == "\ufffd" for each in value):
        return f"The {label} {value!r} has a damaged character. {SAVE_AS}"
    if name == "student_id" and _ROUNDED.fullmatch(value):
        return f"A spreadsheet has rounded the student id to {value}. Export the list afresh."
    if name in ("username", "email"):
        try:
            User._meta.get_field(name).run_validators(value)  # type: ignore[union-attr]
        except ValidationError as error:
            return f"The {label} cannot be {value!r}. {error.messages[0]}"
    return ""
