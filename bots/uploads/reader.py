"""The way from what an author sends to a bundle."""

from dataclasses import dataclass
from pathlib import Path

from bots.bundle import Bundle
from bots.uploads import imports, layout, paths
from bots.uploads.archive import is_zip, read_zip
from bots.uploads.entry import check_has_act, could_play, find_entry
from bots.uploads.folder import read_folder
from bots.uploads.formats import (
    check_is_not_a_document,
    check_is_source,
    check_is_text,
    check_is_wasm,
    is_wasm,
)
from bots.uploads.intake import Intake
from bots.uploads.limits import MB, UploadLimits
from bots.uploads.mending import Mending
from bots.uploads.names import depth, last_part
from bots.uploads.notebook import is_notebook, open_notebook
from bots.uploads.refusal import BadUpload, shown, some_of
from bots.uploads.source import canonical_source, is_source

_DEFAULT_LIMITS = UploadLimits()
_MOST_INNER_ZIPS = 2


@dataclass(frozen=True, eq=False)
class Upload(Bundle):
    """A bundle, with what its author should know about how it was read. That is not hashed."""

    shown_entry: str = "bot.py"
    """The file that plays, as its author named it."""
    notices: tuple[str, ...] = ()
    """A printable line for each thing that was chosen, mended or left out."""


def read_upload(filename: str, data: bytes, limits: UploadLimits = _DEFAULT_LIMITS) -> Upload:
    """The bot in a file of any kind that we take, or `BadUpload`. The content tells which kind."""
    limits.check_upload(len(data))
    if is_zip(filename, data):
        intake = read_zip(data, limits)
        check_is_not_a_document(filename, intake.files)
        return _read(intake, limits)
    return _read(_lone_file(last_part(filename.replace("\\", "/")) or "bot.py", data), limits)


def read_path(path: Path | str, limits: UploadLimits = _DEFAULT_LIMITS) -> Upload:
    """The bot in a file or a folder on this machine, or `BadUpload`."""
    path = Path(path)
    try:
        if not path.is_dir():
            with path.open("rb") as file:
                return read_upload(path.name, file.read(limits.upload_mb * MB + 1), limits)
        intake = read_folder(path, limits)
    except OSError as error:
        raise BadUpload(f"{shown(str(error.filename or path))}: {error.strerror}.") from error
    upload = _read(intake, limits)
    if sum(map(len, upload.files.values())) > limits.upload_mb * MB:
        limits.check_upload(len(upload.pack()))
    return upload


def _lone_file(filename: str, data: bytes) -> Intake:
    if is_wasm(data) or filename.lower().endswith(".wasm"):
        name = "bot.wasm"
    elif is_notebook(data):
        name = "bot.ipynb"
    else:
        name = "bot.py"
        check_is_source(filename, data)
        check_is_text(filename, canonical_source(data))
    return Intake({name: data}, own_names={name: filename})


def _read(intake: Intake, limits: UploadLimits) -> Upload:
    intake, mending = _find_the_code(intake, limits)
    entry = find_entry(intake)
    shown_entry = intake.called(entry)
    if entry in intake.outlines:
        imports.rename_near_misses(intake, entry)
        mending.mend_all()
        imports.check_loads(intake, entry)
        check_has_act(intake, entry)
        mending.keep_only(imports.used_modules(intake, entry))
        entry = layout.inside_its_folder(intake, entry)
    else:
        check_is_wasm(shown_entry, intake.files[entry])
    root = "" if intake.packed_entry else layout.leave_out_the_rest(intake, entry)
    if entry in intake.outlines:
        paths.match_to_files(intake, entry, limits)
        imports.point_out_hidden_libraries(intake, entry)
    bundle = (
        Bundle(intake.files, entry) if intake.packed_entry else layout.arrange(intake, entry, root)
    )
    limits.check_files(bundle.files)
    return Upload(bundle.files, bundle.entry, shown_entry, intake.notices())


def _find_the_code(intake: Intake, limits: UploadLimits, zips: int = 0) -> tuple[Intake, Mending]:
    """The files that hold the bot, also from a notebook or an inner zip, outlined and mended."""
    intake.files |= {n: canonical_source(data) for n, data in intake.files.items() if is_source(n)}
    limits.check_files(intake.files)
    intake.write({name: data for name, data in intake.files.items() if is_source(name)})
    mending = Mending(intake)
    mending.mend_all()
    if could_play(intake) or _open_a_document(intake, limits):
        mending.mend_all()
    elif zips < _MOST_INNER_ZIPS and (
        name := _the_one(intake, ".zip", having=(b".py", b".wasm", b".ipynb"))
    ):
        return _find_the_code(_inner_zip(intake, name, limits), limits, zips + 1)
    elif not intake.files:
        raise BadUpload("The zip or folder is empty. Put the bot in it as bot.py.")
    elif not intake.outlines:
        raise BadUpload(
            f"There is no .py file among {some_of(intake.files)}. "
            "Save the bot as plain text in bot.py."
        )
    return intake, mending


def _open_a_document(intake: Intake, limits: UploadLimits) -> bool:
    if notebook := _the_one(intake, ".ipynb", having=(b"def act", b"act =")):
        open_notebook(intake, notebook, limits)
    elif (text := _the_one(intake, ".py.txt", having=(b"def act",))) and (
        name := text[:-4]
    ) not in intake.files:
        intake.move(text, name, keep=False)
        intake.write({name: canonical_source(intake.files[name])})
        intake.notice(f"{shown(text)} was renamed {shown(name)}, as it is the only code.")
    else:
        return False
    return True


def _inner_zip(outer: Intake, name: str, limits: UploadLimits) -> Intake:
    data = outer.files.pop(name)
    limits.check_upload(len(data))
    beside = f" Left out: {some_of(outer.files)}." if outer.files else ""
    outer.files.clear()  # so that only one zip's files are ever in memory
    inner = read_zip(data, limits)
    inner.outliner = outer.outliner
    for notice in outer.notices():
        inner.notice(notice)
    inner.notice(f"The bot was taken from {shown(name)}, inside the upload.{beside}")
    return inner


def _the_one(intake: Intake, ending: str, having: tuple[bytes, ...]) -> str | None:
    """The file of this kind that is named `bot`, or else the only one that may hold a bot."""
    if any(last_part(name).lower() == "bot.py" for name in intake.outlines):
        return None  # which is meant to play, so its fault is the one to tell
    names = [name for name in intake.files if name.lower().endswith(ending)]
    named = [name for name in names if last_part(name).lower() == f"bot{ending}"]
    likely = [name for name in names if any(sign in intake.files[name] for sign in having)]
    found = named or likely or ([] if intake.outlines else names)
    highest = min(map(depth, found), default=0)
    if len(found := [name for name in found if depth(name) == highest]) > 1:
        raise BadUpload(
            f"More than one file could hold the bot: {some_of(found)}. "
            "Send only the one that plays."
        )
    return found[0] if found else None
