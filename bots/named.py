"""A bot as a person names it: a path or a house bot, with perhaps `@NAME=VALUE` after it."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from bots import places
from bots.bundle import Bundle
from bots.constants import BadConstant, parse_values, with_constants
from bots.house import house_bots, house_bundle
from bots.uploads import BadUpload, Upload, UploadLimits, read_path

# These mean the house bot even beside a path of the same name. Any other name gives way to one.
_RESERVED = ("random", "greedy", "expert", "search")
_DEFAULT_LIMITS = UploadLimits()


class BadBot(ValueError):
    """There is no such bot, or it cannot be read. The message says why."""


@dataclass(frozen=True)
class NamedBot:
    """`source` is its path or name as it was typed. `path` is None for a house bot."""

    source: str
    bundle: Bundle
    path: Path | None
    values: Mapping[str, str]

    @property
    def argument(self) -> str:
        """What to type for this bot."""
        return self.source + self.values_text

    @property
    def name(self) -> str:
        """`scout` for bots/scout.py, whatever its values."""
        if self.path is None:
            return self.source
        return self.path.resolve().name if self.path.is_dir() else self.path.stem

    @property
    def notices(self) -> tuple[str, ...]:
        """What the author should know about how it was read."""
        if isinstance(self.bundle, Upload):
            return self.bundle.notices
        if _exists(self.source):
            return (f"{self.source} is the house bot. For your own, write ./{self.source}",)
        return ()

    def in_own_name(self, error: str) -> str:
        """An account of its failure, which names its file as the author does."""
        name = self.bundle.shown_entry if isinstance(self.bundle, Upload) else ""
        if self.path and self.path.suffix in (".py", ".ipynb") and self.path.is_file():
            name = str(self.path)
        return places.in_own_name(error.rstrip(), name)

    def with_values(self, values: Mapping[str, str]) -> Self:
        """The same bot with these constants replaced."""
        if not values:
            return self
        try:
            bundle = with_constants(self.bundle, values)
        except BadConstant as error:
            raise BadBot(f"{self.source}: {error}") from error
        return replace(self, bundle=bundle, values={**self.values, **values})

    @property
    def values_text(self) -> str:
        """`@HASTE=0.8,STEP=0.5`, or nothing."""
        listed = ",".join(f"{name}={value}" for name, value in self.values.items())
        return listed and f"@{listed}"


def find_bot(game: str, argument: str, limits: UploadLimits = _DEFAULT_LIMITS) -> NamedBot:
    """One of the game's house bots, or else the bot at a path. Raises BadBot."""
    house = house_bots(game)
    source, values = _split(argument, house)
    if source in house and (source in _RESERVED or not _exists(source)):
        bot = NamedBot(source, house_bundle(game, source), None, {})
        return bot.with_values(values)
    if not _exists(source):
        raise BadBot(
            f"There is no file or folder {source!r}, and no house bot of that name. "
            f"The house bots are: {', '.join(house)}."
        )
    return bot_at(argument, limits)


def bot_at(argument: str, limits: UploadLimits = _DEFAULT_LIMITS) -> NamedBot:
    """The bot at a path. Raises BadBot."""
    source, values = _split(argument, ())
    try:
        bot = NamedBot(source, read_path(source, limits), Path(source), {})
    except BadUpload as error:
        raise BadBot(str(error)) from error
    return bot.with_values(values)


def short_names(bots: Sequence[NamedBot]) -> list[str]:
    """Each bot's name and values. Where two bots would share those, each is as it was typed."""
    short = [bot.name + bot.values_text for bot in bots]
    uses = Counter(name for name, _ in {*zip(short, (bot.source for bot in bots), strict=True)})
    return [
        name if uses[name] == 1 else bot.argument for name, bot in zip(short, bots, strict=True)
    ]


def told_apart(names: Sequence[str]) -> list[str]:
    """The names, with `(2)` after the second use of one, and so on."""
    uses: Counter[str] = Counter()
    distinct = []
    for name in names:
        uses[name] += 1
        distinct.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return distinct


def _split(argument: str, house: Sequence[str]) -> tuple[str, dict[str, str]]:
    """A path may have an @ of its own, so the longest part that names a bot is taken as one."""
    if _exists(argument):
        return argument, {}
    for at in reversed([found.start() for found in re.finditer("@", argument)]):
        source = argument[:at]
        if source in house or _exists(source):
            try:
                return source, parse_values(argument[at + 1 :])
            except BadConstant as error:
                raise BadBot(f"{source}: {error}") from error
    return re.sub(r"(?s)(?<=.)@[\w.]+=.*", "", argument), {}


def _exists(path: str) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (Path("") exists, and a long name makes Path raise)
