"""Makes the paths in a bot's code find its files here, as they do on Windows and macOS."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice
from pathlib import PurePosixPath

from bots.clues import LFS_POINTER, nearest
from bots.explanations import FETCH_FROM_LFS, ON_ANOTHER_MACHINE, SEND_THE_FILE
from bots.uploads.imports import used_modules
from bots.uploads.intake import Intake
from bots.uploads.limits import UploadLimits
from bots.uploads.names import depth, folder_of, folders_in, last_part
from bots.uploads.outline import Text
from bots.uploads.refusal import shown, some_of

_DATA = re.compile(
    r"[^*]*[^*.\s]\.(json|npy|npz|pkl|pickle|csv|txt|dat|bin|db|sqlite3?|pth?|h5|gz|toml|ya?ml)",
    re.IGNORECASE,
)
_MOST_MISSING = 5
_SETTINGS = (".json", ".toml", ".yaml", ".yml", ".ini", ".cfg")
_LARGEST_SETTINGS = 1 << 14
_MOST_SETTINGS = 20
_MOST_PATTERNS = 30


def match_to_files(intake: Intake, entry: str, limits: UploadLimits) -> None:
    modules = used_modules(intake, entry)
    _turn_backslashes(intake, modules)
    _match_capitals(intake, entry, modules, limits)
    _point_out_missing_data(intake, modules)


def _match_capitals(
    intake: Intake, entry: str, modules: Collection[str], limits: UploadLimits
) -> None:
    """Give each data file, and each folder of them, the capitals that the code gives it."""
    mentions = Mentions(intake, modules)
    data = intake.files.keys() - intake.outlines.keys()
    with_code = folders_in(intake.outlines)
    taken = {*intake.files, *folders_in(intake.files)}
    moves = []
    for old in sorted(data | folders_in(data) - folders_in([entry]), key=lambda n: (-depth(n), n)):
        spellings = mentions.spellings(last_part(old))
        wanted = sorted({folder_of(old) + spelling for spelling in spellings} - taken)
        taken.update(wanted)
        # A folder with modules in it keeps its name too, which the imports spell.
        keep = last_part(old) in spellings or old in with_code
        moves += [(old, new, keep or new != wanted[-1]) for new in wanted]
    for old, new, keep in moves[: limits.files]:
        intake.move(old, new, keep=keep)
        limits.check_count(len(intake.files))
        intake.notice(
            f"The code says {shown(last_part(new))}, but the upload has {shown(old)}. "
            "Capitals matter here, so it was given the name that the code uses."
        )


def _turn_backslashes(intake: Intake, modules: Collection[str]) -> None:
    """Write `/` for the backslashes in each string that is a path to the bot's own files."""
    known = {part.casefold() for name in intake.files for part in name.split("/")}
    changed = {}
    for module in sorted(modules):
        paths = [text for text in intake.outlines[module].texts if _is_windows_path(text, known)]
        lines = intake.files[module].split(b"\n") if paths else []
        # From the right, so that the columns still to come stay true.
        for line, start, end in sorted((s for text in paths for s in text.spans), reverse=True):
            code = lines[line - 1]
            lines[line - 1] = code[:start] + re.sub(rb"\\+", b"/", code[start:end]) + code[end:]
        if paths:
            changed[module] = b"\n".join(lines)
            intake.notice(
                f"{intake.place(module, paths[0].line)}: only Windows has backslashes in paths, "
                f"so they were turned into / in {some_of({text.value for text in paths})}."
            )
    intake.write(changed)


def _is_windows_path(text: Text, known: Collection[str]) -> bool:
    parts = [part.casefold() for part in parts_of(text.value) if part not in ("", ".", "..")]
    return (
        bool(text.spans)
        and any(part in known or ("*" in part and "." in part) for part in parts)
        and all(part in known or re.fullmatch(r"[\w -]*\*[\w .*-]*", part) for part in parts)
    )


def _point_out_missing_data(intake: Intake, modules: Collection[str]) -> None:
    """A bot that does without a file that it cannot open would otherwise fail unseen."""
    here = {last_part(name) for name in intake.files}
    missing = {
        part: (module, text)
        for module in sorted(modules)
        for text in intake.outlines[module].texts
        if _DATA.fullmatch(part := parts_of(text.value)[-1]) and _is_only_a_path(text.value)
        if part not in here or re.match(ON_ANOTHER_MACHINE, text.value)
    }
    for module, text in list(missing.values())[:_MOST_MISSING]:
        path = shown(text.value.removeprefix("*/"))
        if re.match(ON_ANOTHER_MACHINE, text.value):
            cause = f"{path} is on your machine, not here. {SEND_THE_FILE}"
        elif near := nearest(text.value, intake.files):
            cause = f"{path} is not in the upload. Did you mean {shown(near)}?"
        else:
            cause = (
                f"{path} is not in the upload. If the bot reads it, send both in a zip or folder."
            )
        intake.notice(f"{intake.place(module, text.line)}: {cause}")
    if pointers := [name for name, data in intake.files.items() if data.startswith(LFS_POINTER)]:
        intake.notice(
            f"Only a Git LFS pointer came in place of {some_of(pointers)}. {FETCH_FROM_LFS}"
        )


def _is_only_a_path(value: str) -> bool:
    return "://" not in value and (" " not in value or bool(re.match(ON_ANOTHER_MACHINE, value)))


def parts_of(text: str) -> list[str]:
    return re.split(r"[/\\]+", text)


class Mentions:
    """The parts of every string in some modules, and the words in small files of settings.

    A `*` in a part stands for whatever the program puts there, as in f"book_{game}.json".
    """

    def __init__(self, intake: Intake, modules: Iterable[str]) -> None:
        self._parts: set[str] = set()
        self._in_paths: set[str] = set()
        for module in modules:
            for text in intake.outlines[module].texts:
                parts = parts_of(text.value)
                self._parts.update(parts)
                if "\\" not in text.value:  # which may be a regular expression
                    self._in_paths.update(part for part in parts if len(parts) > 1 or "." in part)
        self._by_any_case: dict[str, set[str]] = defaultdict(set)
        self._settings = set(_words_in_settings(intake))
        for part in self._parts | {word for word in self._settings if "." in word}:
            self._by_any_case[part.casefold()].add(part)
        patterns = sorted(part for part in self._parts if "*" in part and "." in part)
        self._ends = [
            (pattern.partition("*")[0], pattern.rpartition("*")[2])
            for pattern in patterns[:_MOST_PATTERNS]
        ]

    def _spells(self, name: str) -> bool:
        """Whether the bot has this very spelling."""
        return name in self._parts or name in self._settings

    def spellings(self, name: str) -> set[str]:
        """Each way in which the bot spells this name, in the same capitals or in others."""
        whole = self._by_any_case.get(name.casefold(), set())
        if self._spells(name):
            # Beside a right spelling, a bare word is more likely a key than a folder.
            return {name} | (whole & self._in_paths)
        stem, suffix = PurePosixPath(name).stem, PurePosixPath(name).suffix
        stems = {stem} if self._spells(stem) else self._by_any_case.get(stem.casefold(), set())
        pieced = set()
        for start, end in self._ends:
            middle = name[len(start) : len(name) - len(end)]
            if (start + middle + end).casefold() == name.casefold():
                if start or end.casefold() != suffix.casefold():
                    pieced.add(start + middle + end)
                else:
                    pieced |= {other + end for other in stems}
        return whole or ({name} if name in pieced else pieced)


def _words_in_settings(intake: Intake) -> Iterable[str]:
    small = (
        data
        for name, data in sorted(intake.files.items())
        if name.lower().endswith(_SETTINGS) and len(data) <= _LARGEST_SETTINGS
    )
    for data in islice(small, _MOST_SETTINGS):
        yield from re.findall(r"[\w.-]+", data.decode(errors="replace"))
