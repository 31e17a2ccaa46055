"""A game: its rules, and the optional parts that make it pleasant."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from engine.state import State
from engine.telling import Story

NAME_PATTERN = "[a-z][a-z0-9_-]{0,31}"


class UnknownGame(ValueError):
    """A game, or a version of its rules, that this install does not have."""


class BrokenGame(UnknownGame):
    """A game that was found, but cannot be loaded or hosted."""


def check_name(name: str) -> None:
    """Refuse a name that would not do in an address and on a command line."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(
            "A name is up to 32 small letters, digits and dashes, and begins with a letter, "
            f"such as 'connect-four'. {name!r} is not."
        )


def title_from(name: str) -> str:
    return re.sub("[-_]", " ", name).title()


class Origin(NamedTuple):
    """Where a game came from, as plain text that can be handed to another process.

    `source` is what `open_game` takes. `files` are the files and folders, outside the engine,
    that loading it reads. `target` is the `module:attribute` of an installed game. `digest` is of
    its code as it was loaded, and is empty for a built-in game and for one of OpenSpiel's.
    """

    source: str
    files: tuple[str, ...] = ()
    target: str = ""
    digest: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """One version of a game's rules. docs/adding-a-game.md explains each part."""

    name: str
    rules: int
    title: str
    summary: str
    reasons: Mapping[str, str]
    """Each way in which the rules end a match, in plain words. Forfeits are not among them."""
    all_actions: tuple[str, ...]
    """Every action of the game, in a fixed order: an index for a learner. It may be empty."""
    new_state: Callable[[], State]
    state_from_view: Callable[[Any, Random], State]
    """A state that agrees with a view, its secrets drawn uniformly from those still possible."""

    _: KW_ONLY
    has_chance: bool = True
    has_secrets: bool = True
    opening: int = 0
    """How many first actions the seed chooses, so that a game without chance still varies."""
    words: Callable[[Any, str, Any], str | None] | None = None
    """A sentence for a step, given the view before it, the step, and the view after it."""
    story: Story | None = None
    """In place of `words`: words with turns, hints, odds and a board made for the drawing."""
    text: Callable[[Any], str] | None = None
    """A view as lines for a terminal."""
    drawing: Path | None = None
    """A JavaScript module. A style sheet and a folder of the same name beside it go with it."""
    preview: Callable[[Any, str], Mapping[str, Any] | None] | None = None
    """What a legal action would do, from a view, for the drawing to show a person."""
    stall: Callable[[Any, Sequence[str]], str | None] | None = None
    """In a stand-off, which of a view's legal actions holds back. At any other time, None."""
    rules_page: Path | str = ""
    """Markdown: a file, or the text itself."""
    house_bots: Mapping[str, Path] = field(default_factory=dict)
    """Each bot's file, or its folder with a bot.py, by name. Every game has random and search."""
    starter: Path | None = None
    features: Callable[[Any], list[float]] | None = None
    """A view as a fixed number of floats, for a learner."""
    value_model: str | None = None
    """The `module:attribute` of the analyst's model: a name, so that no game imports numpy."""
    log_notes: Mapping[str, Any] = field(default_factory=dict)
    """Keys for each log, with whatever it takes to find these rules again."""
    origin: Origin = Origin("")  # noqa: RUF009 (a tuple)
    """Filled in by whatever loads a game from outside. That of a built-in game is its name."""

    def __post_init__(self) -> None:
        if not self.origin.source:
            object.__setattr__(self, "origin", Origin(self.name))
        for name in (self.name, *self.house_bots):
            check_name(name)
        if type(self.rules) is not int or self.rules < 1:
            raise ValueError(f"A game's rules are numbered from 1, not {self.rules!r}.")
        for file in (self.drawing, self.starter, *self.house_bots.values()):
            if not isinstance(file, Path | None):
                raise ValueError(f"Name a file as Path(__file__).parent / {file!r}, not as text.")

    def files(self) -> list[Path]:
        """Every file and folder that its parts name."""
        named = (self.drawing, self.rules_page, self.starter, *self.house_bots.values())
        return [part for part in named if isinstance(part, Path)]

    def __repr__(self) -> str:
        return f"Game(name={self.name!r}, rules={self.rules})"
