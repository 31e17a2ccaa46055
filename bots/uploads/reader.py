"""The way from what an author sends to a bundle."""

from collections.abc import Collection, Mapping
from pathlib import Path

from bots.uploads.archive import is_zip, read_zip
from bots.uploads.entry import arrange, check_has_act, find_entry
from bots.uploads.folder import read_folder
from bots.uploads.formats import EXPORT_IT, check_is_source, check_is_text
from bots.uploads.imports import check_loads
from bots.uploads.limits import MB, UploadLimits
from bots.uploads.names import check_no_file_is_a_folder
from bots.uploads.outline import Outline, outline_all
from bots.uploads.refusal import BadUpload, listed, shown
from bots.uploads.source import canonical_source, is_source
from bots.uploads.upload import Upload

_DEFAULT_LIMITS = UploadLimits()


def read_upload(filename: str, data: bytes, limits: UploadLimits = _DEFAULT_LIMITS) -> Upload:
    """The bundle in a Python file or a zip, or `BadUpload`. The content tells which it is."""
    limits.check_upload(len(data))
    if not is_zip(filename, data):
        return _from_source(filename.replace("\\", "/").split("/")[-1] or "bot.py", data, limits)
    files = read_zip(data, limits)
    if len(files) == 1:
        [(name, content)] = files.items()
        if name.lower().endswith(".zip"):  # some services zip whatever they hand out
            limits.check_upload(len(content))
            files = read_zip(content, limits)
    return _from_files(files, limits)


def read_path(path: Path | str, limits: UploadLimits = _DEFAULT_LIMITS) -> Upload:
    """The bundle in a Python file, a zip or a folder on this machine, or `BadUpload`."""
    path = Path(path)
    try:
        if not path.is_dir():
            with path.open("rb") as file:
                return read_upload(path.name, file.read(limits.upload_mb * MB + 1), limits)
        files = read_folder(path, limits)
    except OSError as error:
        raise BadUpload(f"{shown(str(error.filename or path))}: {error.strerror}.") from error
    bundle = _from_files(files, limits, folder=path.resolve().name)
    if sum(map(len, bundle.files.values())) > limits.upload_mb * MB:
        limits.check_upload(len(bundle.pack()))
    return bundle


def _from_source(filename: str, data: bytes, limits: UploadLimits) -> Upload:
    if data.startswith(b"\0asm"):
        return Upload({"bot.wasm": data}, "bot.wasm", shown(filename))
    check_is_source(filename, data)
    source = canonical_source(data)
    check_is_text(filename, source)
    limits.check_unpacked({filename: len(source)})
    outlines = outline_all({filename: source})
    _check(filename, outlines, ["bot.py"])
    return Upload({"bot.py": source}, plays=shown(filename))


def _from_files(raw: Mapping[str, bytes], limits: UploadLimits, folder: str = "") -> Upload:
    check_no_file_is_a_folder(raw)
    modules = [name for name in raw if name.split("/")[-1] == "bot.wasm"]
    if modules and not any(name.split("/")[-1] == "bot.py" for name in raw):
        home = min(modules, key=len).removesuffix("bot.wasm")
        inside = {name.removeprefix(home): raw[name] for name in raw if name.startswith(home)}
        return Upload(inside, "bot.wasm", shown(f"{home}bot.wasm"))
    sources = {name: canonical_source(raw[name]) for name in raw if is_source(name)}
    if not sources:
        raise BadUpload(_no_source(raw))
    files = {**raw, **sources}
    limits.check_unpacked({name: len(content) for name, content in files.items()})
    outlines = outline_all(sources)
    entry = find_entry(outlines)
    _check(entry, outlines, [folder, *files])
    bundle = arrange(files, entry, outlines[entry], folder)
    return Upload(bundle.files, bundle.entry, shown(entry))


def _check(entry: str, outlines: Mapping[str, Outline], names: Collection[str]) -> None:
    check_loads(entry, outlines, names)
    check_has_act(entry, outlines)


def _no_source(names: Collection[str]) -> str:
    if not names:
        return "The zip or folder is empty. Put the bot in it as bot.py."
    if notebooks := [name for name in names if name.lower().endswith(".ipynb")]:
        return f"There is no .py file, only the Jupyter notebook {listed(notebooks)}. {EXPORT_IT}"
    return f"There is no .py file among {listed(names)}. Save the bot as plain text in bot.py."
