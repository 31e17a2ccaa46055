"""Takes the code out of a Jupyter or Colab notebook."""

import re

import msgspec

from bots.places import CELL_HEADING
from bots.uploads.draft import Draft
from bots.uploads.limits import MB, UploadLimits
from bots.uploads.names import folder_of
from bots.uploads.outline import DEFINES_ACT
from bots.uploads.refusal import BadUpload, listed
from bots.uploads.source import canonical_source

_BEGINNING = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|nbformat|metadata)"\s*:')
_CELL_MAGIC = re.compile(r"\s*%%(\w+)([^\n]*)\n?")
_RUN_AS_PYTHON = ("time", "capture", "prun")
_MODULE = re.compile(r"\w{1,60}\.py", re.ASCII)
_MOST_CELLS = 2000
_MOST_CODE_MB = 1


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def is_notebook(data: bytes) -> bool:
    return bool(_BEGINNING.match(data))


def open_notebook(draft: Draft, name: str, limits: UploadLimits) -> None:
    """Replace a notebook with its code cells as bot.py, or with the files that its cells write."""
    cells, written = _sort(_code_cells(draft, name, limits))
    called, folder = draft.called(name), folder_of(name)
    sources = {folder + file: canonical_source(code.encode()) for file, code in written.items()}
    if any(map(DEFINES_ACT.search, sources.values())):
        draft.notice(
            f"{called} plays as what it writes with %%writefile: {listed(written)}. "
            "Its other cells are left out."
        )
    else:
        code = "\n\n".join(f"{CELL_HEADING}{number}\n{cell}" for number, cell in cells.items())
        sources[f"{folder}bot.py"] = canonical_source(f"{code}\n".encode())
        draft.own_names[f"{folder}bot.py"] = draft.own_names.get(name, name)
        draft.notice(f"{called} plays as its code cells, which all run in order as the bot loads.")
    draft.drop(name)
    draft.write(sources)


def _code_cells(draft: Draft, name: str, limits: UploadLimits) -> list[str]:
    limits.check_upload(len(draft.files[name]))
    try:
        data = draft.files[name].removeprefix(b"\xef\xbb\xbf")
        cells = msgspec.json.decode(data, type=_Notebook).cells
    except (ValueError, RecursionError) as error:
        raise BadUpload(
            f"{draft.called(name)} is a damaged notebook. Save or download it again, and send that."
        ) from error
    code = ["".join(cell.source) for cell in cells[: _MOST_CELLS + 1] if cell.cell_type == "code"]
    if len(cells) > _MOST_CELLS or sum(map(len, code)) > _MOST_CODE_MB * MB:
        raise BadUpload(
            f"{draft.called(name)} has more than the limit of {_MOST_CELLS:,} cells, or of "
            f"{_MOST_CODE_MB} MB of code. Put the bot's code in a .py file, and send that."
        )
    return code


def _sort(cells: list[str]) -> tuple[dict[int, str], dict[str, str]]:
    """The cells that are Python, by their numbers, and the modules that others write."""
    python: dict[int, str] = {}
    written: dict[str, str] = {}
    for number, cell in enumerate(cells, start=1):
        magic = _CELL_MAGIC.match(cell)
        if not magic or magic[1] in _RUN_AS_PYTHON:
            python[number] = cell.rstrip()
        elif magic[1] in ("writefile", "file") and (words := magic[2].split()):
            file = words[-1].rpartition("/")[2]
            if _MODULE.fullmatch(file):
                earlier = written.get(file, "") if "-a" in words else ""
                written[file] = f"{earlier}{cell[magic.end() :].rstrip()}\n"
    return python, written
