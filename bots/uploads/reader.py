"""The way from what an author sends to a bundle."""

from pathlib import Path

from bots.bundle import Bundle
from bots.uploads import imports, layout, paths
from bots.uploads.archive import is_zip, read_zip
from bots.uploads.draft import Draft
from bots.uploads.entry import check_has_act, find_entry
from bots.uploads.folder import read_folder
from bots.uploads.formats import (
    check_is_not_a_document,
    check_is_source,
    check_is_text,
    check_is_wasm,
    is_wasm,
)
from bots.uploads.limits import MB, UploadLimits
from bots.uploads.names import last_part
from bots.uploads.notebook import is_notebook
from bots.uploads.refusal import BadUpload, shown
from bots.uploads.source import canonical_source
from bots.uploads.unwrap import find_the_code
from bots.uploads.upload import Upload

_DEFAULT_LIMITS = UploadLimits()


def read_upload(filename: str, data: bytes, limits: UploadLimits = _DEFAULT_LIMITS) -> Upload:
    """The bot in a file of any kind that we take, or `BadUpload`. The content tells which kind."""
    limits.check_upload(len(data))
    if is_zip(filename, data):
        draft = read_zip(data, limits)
        check_is_not_a_document(filename, draft.files)
        return _read(draft, limits)
    return _read(_lone_file(last_part(filename.replace("\\", "/")) or "bot.py", data), limits)


def read_path(path: Path | str, limits: UploadLimits = _DEFAULT_LIMITS) -> Upload:
    """The bot in a file or a folder on this machine, or `BadUpload`."""
    path = Path(path)
    try:
        if not path.is_dir():
            with path.open("rb") as file:
                return read_upload(path.name, file.read(limits.upload_mb * MB + 1), limits)
        draft = read_folder(path, limits)
    except OSError as error:
        raise BadUpload(f"{shown(str(error.filename or path))}: {error.strerror}.") from error
    upload = _read(draft, limits)
    if sum(map(len, upload.files.values())) > limits.upload_mb * MB:
        limits.check_upload(len(upload.pack()))
    return upload


def _lone_file(filename: str, data: bytes) -> Draft:
    if is_wasm(data) or filename.lower().endswith(".wasm"):
        name = "bot.wasm"
    elif is_notebook(data):
        name = "bot.ipynb"
    else:
        name = "bot.py"
        check_is_source(filename, data)
        check_is_text(filename, canonical_source(data))
    return Draft({name: data}, own_names={name: filename})


def _read(draft: Draft, limits: UploadLimits) -> Upload:
    draft, mending = find_the_code(draft, limits)
    entry = find_entry(draft)
    plays = draft.called(entry)
    if entry in draft.outlines:
        imports.rename_near_misses(draft, entry)
        mending.mend_all()
        imports.check_loads(draft, entry)
        check_has_act(draft, entry)
        mending.keep_only(imports.used_modules(draft, entry))
        entry = layout.inside_its_folder(draft, entry)
    else:
        check_is_wasm(plays, draft.files[entry])
    root = "" if draft.packed_entry else layout.leave_out_the_rest(draft, entry)
    if entry in draft.outlines:
        paths.match_to_files(draft, entry, limits)
        imports.point_out_hidden_libraries(draft, entry)
    bundle = (
        Bundle(draft.files, entry) if draft.packed_entry else layout.arrange(draft, entry, root)
    )
    limits.check_files(bundle.files)
    return Upload(bundle.files, bundle.entry, plays, draft.notices())
