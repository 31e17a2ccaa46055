"""Finds the code in an upload, also where a notebook, a text file or another zip holds it."""

from bots.uploads.archive import read_zip
from bots.uploads.draft import Draft
from bots.uploads.entry import could_play
from bots.uploads.limits import UploadLimits
from bots.uploads.mending import Mending
from bots.uploads.names import depth, last_part
from bots.uploads.notebook import open_notebook
from bots.uploads.refusal import BadUpload, listed, shown
from bots.uploads.source import canonical_source, is_source

_MOST_INNER_ZIPS = 2


def find_the_code(draft: Draft, limits: UploadLimits, zips: int = 0) -> tuple[Draft, Mending]:
    """The draft that holds the bot, with its sources outlined and mended."""
    draft.files |= {n: canonical_source(data) for n, data in draft.files.items() if is_source(n)}
    limits.check_files(draft.files)
    draft.write({name: data for name, data in draft.files.items() if is_source(name)})
    mending = Mending(draft)
    mending.mend_all()
    if could_play(draft) or _open_a_document(draft, limits):
        mending.mend_all()
    elif zips < _MOST_INNER_ZIPS and (
        name := _the_one(draft, ".zip", having=(b".py", b".wasm", b".ipynb"))
    ):
        return find_the_code(_inner_zip(draft, name, limits), limits, zips + 1)
    elif not draft.files:
        raise BadUpload("The zip or folder is empty. Put the bot in it as bot.py.")
    elif not draft.outlines:
        raise BadUpload(
            f"There is no .py file among {listed(draft.files)}. "
            "Save the bot as plain text in bot.py."
        )
    return draft, mending


def _open_a_document(draft: Draft, limits: UploadLimits) -> bool:
    if notebook := _the_one(draft, ".ipynb", having=(b"def act", b"act =")):
        open_notebook(draft, notebook, limits)
    elif (text := _the_one(draft, ".py.txt", having=(b"def act",))) and (
        name := text[:-4]
    ) not in draft.files:
        draft.move(text, name, keep=False)
        draft.write({name: canonical_source(draft.files[name])})
        draft.notice(f"{shown(text)} was renamed {shown(name)}, as it is the only code.")
    else:
        return False
    return True


def _inner_zip(outer: Draft, name: str, limits: UploadLimits) -> Draft:
    data = outer.files.pop(name)
    limits.check_upload(len(data))
    beside = f" Left out: {listed(outer.files)}." if outer.files else ""
    outer.files.clear()  # so that only one zip's files are ever in memory
    inner = read_zip(data, limits)
    inner.outliner = outer.outliner
    for notice in outer.notices():
        inner.notice(notice)
    inner.notice(f"The bot was taken from {shown(name)}, inside the upload.{beside}")
    return inner


def _the_one(draft: Draft, ending: str, having: tuple[bytes, ...]) -> str | None:
    """The file of this kind that is named `bot`, or else the only one that may hold a bot."""
    if any(last_part(name).lower() == "bot.py" for name in draft.outlines):
        return None  # which is meant to play, so its fault is the one to tell
    names = [name for name in draft.files if name.lower().endswith(ending)]
    named = [name for name in names if last_part(name).lower() == f"bot{ending}"]
    likely = [name for name in names if any(sign in draft.files[name] for sign in having)]
    found = named or likely or ([] if draft.outlines else names)
    highest = min(map(depth, found), default=0)
    if len(found := [name for name in found if depth(name) == highest]) > 1:
        raise BadUpload(
            f"More than one file could hold the bot: {listed(found)}. Send only the one that plays."
        )
    return found[0] if found else None
