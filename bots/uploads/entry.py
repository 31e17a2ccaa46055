"""Finds the file that plays."""

from collections.abc import Collection
from itertools import groupby

from bots.clues import Clues
from bots.uploads.imports import used_modules
from bots.uploads.intake import Intake
from bots.uploads.names import depth, last_part
from bots.uploads.refusal import BadUpload, advice_on, some_of

_WRITE_IT = "A bot needs a function act(turn) at the top level of its file."
_NAMES = ("bot.py", "bot.wasm", "main.py")


def find_entry(intake: Intake) -> str:
    """`bot.py`, else `bot.wasm`, else `main.py`, else the only file that could play."""
    if intake.packed_entry:
        return intake.packed_entry
    players = could_play(intake)
    found = _highest(intake, players)
    found = _better_named(intake, found, players) or found or list(intake.outlines)
    if len(found) > 1 and not players:
        raise BadUpload(f"None of {some_of(found)} defines act(). {_WRITE_IT}")
    if len(found) > 1:
        raise BadUpload(
            f"More than one file could be the bot: {some_of(found)}. "
            "Name the one that plays bot.py (or bot.wasm), and put it in the top folder."
        )
    [entry] = found
    if others := set(players) - used_modules(intake, entry):
        intake.notice(
            f"{intake.called(entry)} plays, and not {some_of(others)}. "
            "To choose another, name it bot.py and put it in the top folder."
        )
    return entry


def could_play(intake: Intake) -> list[str]:
    """The modules that define `act`, or are named to play and may have it, and any WebAssembly."""
    return [name for name in intake.files if name.lower().endswith(".wasm")] + [
        name
        for name, outline in intake.outlines.items()
        if outline.defines_act or (outline.may_have_act and _rank(name) < len(_NAMES))
    ]


def _rank(name: str) -> int:
    part = last_part(name).lower()
    return _NAMES.index(part) if part in _NAMES else len(_NAMES)


def _highest(intake: Intake, players: Collection[str]) -> list[str]:
    """The best named of those that lie highest. A bot.py counts even if it cannot play."""
    named = [name for name in intake.outlines if _rank(name) == 0]
    candidates = sorted({*players, *named}, key=lambda name: (_standing(name), name))
    return next((list(alike) for _, alike in groupby(candidates, _standing)), [])


def _standing(name: str) -> tuple[int, int, bool, bool]:
    misspelled = _rank(name) < len(_NAMES) and last_part(name) not in _NAMES
    return depth(name), _rank(name), misspelled, not name.lower().endswith(".py")


def _better_named(intake: Intake, highest: list[str], players: Collection[str]) -> list[str]:
    """The one `src/bot.py` that beats a script above it, unless that script builds on it."""
    if not highest:
        return []
    used = used_modules(intake, highest[0]) if len(highest) == 1 else set()
    better = [name for name in players if _rank(name) < _rank(highest[0]) and name not in used]
    best = min(((_rank(name), depth(name)) for name in better), default=None)
    found = [name for name in better if (_rank(name), depth(name)) == best]
    return found if len(found) == 1 else []


def check_has_act(intake: Intake, entry: str) -> None:
    outline = intake.outlines[entry]
    if outline.defines_act or outline.may_have_act:
        return
    if outline.inner_act:
        raise BadUpload(
            f"{intake.place(entry, outline.inner_act)}: act() is inside a class or a function. "
            f"{_WRITE_IT} For a class, add a line like: act = MyBot().act"
        )
    if others := [name for name, other in intake.outlines.items() if other.defines_act]:
        raise BadUpload(
            f"{intake.called(entry)} is the entry file, but act() is in {some_of(others)}. "
            "Import act in the entry file, or name the file that plays bot.py."
        )
    advice = advice_on(Clues("NoAct", source=intake.text(entry)))
    raise BadUpload(f"{intake.called(entry)} does not define act(). {_WRITE_IT}{advice}")
