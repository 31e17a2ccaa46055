"""Takes the code out of a Jupyter or Colab notebook."""

import re
import shlex

import msgspec

from bots.places import CELL_HEADING
from bots.uploads.intake import Intake
from bots.uploads.limits import MB, UploadLimits
from bots.uploads.names import clean_name, folder_of, last_part
from bots.uploads.outline import DEFINES_ACT
from bots.uploads.refusal import BadUpload, shown, some_of
from bots.uploads.source import canonical_source, is_source

_BEGINNING = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|nbformat|nbformat_minor|metadata)"\s*:')
# Colab lets a cell's title stand above its magic.
_CELL_MAGIC = re.compile(r"(?:\s*+# ?@[^\n]*+)*+\s*+%%(\w+)([^\n]*)\n?")
_RUN_AS_PYTHON = ("time", "capture", "prun")
_APPEND = re.compile(r"-a|--a(p(p(e(nd?)?)?)?)?")
_VARIABLE = re.compile(r"[${]")
_ELSEWHERE = re.compile(r"^[/~]|^[A-Za-z]:|(^|/)\.\./|[${]")
_LONGEST_ARGUMENTS = 1000
_MOST_CELLS = 2000
_MOST_CODE_MB = 1


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def is_notebook(data: bytes) -> bool:
    return bool(_BEGINNING.match(data))


def open_notebook(intake: Intake, name: str, limits: UploadLimits) -> None:
    """Replace a notebook with its code cells as bot.py, or with the files that its cells write."""
    called, folder = intake.called(name), folder_of(name)
    cells, written = _sort(called, _code_cells(intake, name, limits))
    limits.check_count(len(written))
    files = {folder + file: text.encode() for file, text in written.items()}
    sources = {file: canonical_source(data) for file, data in files.items() if is_source(file)}
    if any(map(DEFINES_ACT.search, sources.values())):
        intake.notice(
            f"{called} plays as what it writes with %%writefile: {some_of(written)}. "
            "Its other cells are left out."
        )
    else:
        code = "\n\n".join(f"{CELL_HEADING}{number}\n{cell}" for number, cell in cells.items())
        sources[f"{folder}bot.py"] = canonical_source(f"{code}\n".encode())
        intake.own_names[f"{folder}bot.py"] = intake.own_names.get(name, name)
        intake.notice(f"{called} plays as its code cells, which all run in order as the bot loads.")
    intake.drop(name)
    intake.files |= files
    intake.write(sources)


def _code_cells(intake: Intake, name: str, limits: UploadLimits) -> list[str]:
    limits.check_upload(len(intake.files[name]))
    try:
        data = intake.files[name].removeprefix(b"\xef\xbb\xbf")
        cells = msgspec.json.decode(data, type=_Notebook).cells
    except (ValueError, RecursionError) as error:
        raise BadUpload(
            f"{intake.called(name)} is a damaged notebook. "
            "Save or download it again, and send that."
        ) from error
    code = ["".join(cell.source) for cell in cells[: _MOST_CELLS + 1] if cell.cell_type == "code"]
    if len(cells) > _MOST_CELLS or sum(map(len, code)) > _MOST_CODE_MB * MB:
        raise BadUpload(
            f"{intake.called(name)} has more than the limit of {_MOST_CELLS:,} cells, or of "
            f"{_MOST_CODE_MB} MB of code. Put the bot's code in a .py file, and send that."
        )
    return code


def _sort(called: str, cells: list[str]) -> tuple[dict[int, str], dict[str, str]]:
    """The cells that are Python, by their numbers, and the files that the others write."""
    python: dict[int, str] = {}
    written: dict[str, str] = {}
    for number, cell in enumerate(cells, start=1):
        magic = _CELL_MAGIC.match(cell)
        if not magic or magic[1] in _RUN_AS_PYTHON:
            python[number] = cell.rstrip()
        elif magic[1] in ("writefile", "file"):
            file, appends = _file_to_write(f"{called}, code cell {number}", magic[2])
            if file:
                earlier = written.get(file, "") if appends else ""
                written[file] = earlier + cell[magic.end() :].removesuffix("\n") + "\n"
    return python, written


def _file_to_write(place: str, arguments: str) -> tuple[str | None, bool]:
    """Its name in the bot's folder, or None for litter, and whether the cell appends to it."""
    try:
        words = shlex.split(arguments[:_LONGEST_ARGUMENTS].replace("\\", "/"))
    except ValueError:  # a quote that is not closed
        words = []
    names = [word for word in words if not _APPEND.fullmatch(word)]
    if len(names) != 1 or _VARIABLE.search(last_part(names[0])):
        raise BadUpload(
            f"{place}: it is not clear which file `%%writefile{shown(arguments)}` writes. "
            "Give it one plain name, as in `%%writefile bot.py`."
        )
    # The notebook's own folder was somewhere else, such as /content on Colab.
    name = last_part(names[0]) if _ELSEWHERE.search(names[0]) else names[0]
    return clean_name(name), len(words) > 1
