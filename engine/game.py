"""A game: its rules, and the optional parts that make it pleasant."""

import re
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from random import Random
from typing import Any, Literal, NamedTuple, NoReturn

from engine.state import MOST_SEATS, Accepts, AtOnce, State, plain_scores
from engine.telling import Story, counted

NAME_PATTERN = "[a-z0-9][a-z0-9_-]{0,31}"

Ranking = Literal["place", "score"]


class UnknownGame(ValueError):
    """A game, or a version of its rules, that this install does not have."""


class BrokenGame(UnknownGame):
    """A game that was found, but cannot be loaded or hosted."""


def check_name(name: str) -> None:
    """Refuse a name that would not do in an address and on a command line."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(
            "A name is up to 32 small letters, digits and dashes, and begins with no dash, "
            f"such as 'connect-four'. {name!r} is not."
        )


def title_from(name: str) -> str:
    return re.sub("[-_]", " ", name).title()


def cannot_sample(_view: object, _rng: Random) -> NoReturn:
    """The `state_from_view` of a game that has none."""
    raise ValueError(
        "No state can be sampled in this game: its views leave secrets out, and its rules do not "
        "say how to guess them. Decide from turn.view and turn.events."
    )


def ranking_of(seats: int, ranked_by: str | None, worst_score: float | None) -> Ranking:
    """How a game of this shape is ranked. Raises ValueError if it cannot be."""
    if type(seats) is not int or not 1 <= seats <= MOST_SEATS:
        raise ValueError(f"seats is a whole number from 1 to {MOST_SEATS}, not {seats!r}.")
    if ranked_by not in (None, "place", "score"):
        raise ValueError(f"ranked_by is 'place' or 'score', not {ranked_by!r}.")
    if seats == 1 and ranked_by == "place":
        raise ValueError("One seat has nobody to finish ahead of, so it is ranked by 'score'.")
    by_score = ranked_by == "score" or seats == 1
    if by_score or worst_score is not None:
        try:
            plain_scores([worst_score])
        except ValueError:
            raise ValueError(
                "A game that is ranked by score needs worst_score, the number that a forfeit "
                f"scores, as in worst_score=0. It has {worst_score!r}."
            ) from None
    return "score" if by_score else "place"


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
    """One version of a game's rules. docs/game-reference.md explains each part."""

    name: str
    rules: int
    title: str
    summary: str
    reasons: Mapping[str, str]
    """Each way in which the rules end a match, in plain words. Forfeits are not among them."""
    all_actions: tuple[str, ...]
    """Every action of the game, in a fixed order: an index for a learner. It may be empty."""
    new_state: Callable[[], State]
    state_from_view: Callable[[Any, Random], State] = cannot_sample
    """A state that agrees with a view, its secrets drawn uniformly from those still possible."""

    _: KW_ONLY
    seats: int = 2
    ranked_by: Ranking = None  # type: ignore[assignment]
    """By default "place", or "score" for one seat."""
    worst_score: float | None = None
    """What a forfeit scores."""
    accepts: Accepts | None = None
    """Given the state, a seat and an action that is not listed: whether it is legal anyway."""
    has_chance: bool = True
    has_secrets: bool = True
    opening: int = 0
    """How many first actions the seed chooses, so that a game without chance still varies."""
    words: Callable[[Any, Any, Any], str | None] | None = None
    """A sentence for a step, given the view before it, the step, and the view after it.

    Where seats move at once, the step is a whole round: `{seat: action}` or `{CHANCE: outcome}`.
    """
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
    """Each bot's file, or its folder with a bot.py, by name."""
    starter: Path | None = None
    features: Callable[[Any], list[float]] | None = None
    """A view as a fixed number of floats, for a learner."""
    value_model: str | None = None
    """The `module:attribute` of the analyst's model: a name, so that no game imports numpy."""
    situations: Callable[[Any, str, str], Iterable[str]] | None = None
    """Given a view, the action taken and a better one: each name that fits this mistake."""
    log_notes: Mapping[str, Any] = field(default_factory=dict)
    """Keys for each log, with whatever it takes to find these rules again."""
    origin: Origin = Origin("")  # noqa: RUF009 (a tuple)
    """Filled in by whatever loads a game from outside. That of a built-in game is its name."""
    declared_at: str = ""
    """The file and line that made it."""

    def __post_init__(self) -> None:
        ranked_by = ranking_of(self.seats, self.ranked_by, self.worst_score)
        object.__setattr__(self, "ranked_by", ranked_by)
        object.__setattr__(self, "declared_at", self.declared_at or _calling_line())
        if not (self.accepts is None or callable(self.accepts)):
            raise ValueError("accepts is a function of the state, the seat and an action.")
        if self.value_model and (self.has_stand_ins or self.at_once):
            raise ValueError(
                "The analyst follows two seats that take turns and are ranked by place, "
                "so this game can have no value_model."
            )
        if not self.can_sample:  # the analyst judges a decision in states sampled from its view
            object.__setattr__(self, "value_model", None)
        if not self.origin.source:
            object.__setattr__(self, "origin", Origin(self.name))
        for name in (self.name, *self.house_bots):
            check_name(name)
        if type(self.rules) is not int or self.rules < 1:
            raise ValueError(f"A game's rules are numbered from 1, not {self.rules!r}.")
        for file in (self.drawing, self.starter, *self.house_bots.values()):
            if not isinstance(file, Path | None):
                raise ValueError(f"Name a file as Path(__file__).parent / {file!r}, not as text.")

    @property
    def at_once(self) -> bool:
        """Whether its seats move at once."""
        return isinstance(self.new_state(), AtOnce)

    @property
    def can_sample(self) -> bool:
        """Whether a state can be made from a view, as `turn.sample_state()` and `search` need."""
        return self.state_from_view is not cannot_sample

    @property
    def has_stand_ins(self) -> bool:
        """Whether a match goes on after a forfeit. Between two rivals for a win it is settled."""
        return (self.seats, self.ranked_by) != (2, "place")

    def check_seats(self, players: int) -> None:
        """Raise ValueError unless there is one player for each seat."""
        if players != self.seats:
            where = f" ({self.declared_at})" if self.origin.digest else ""
            raise ValueError(
                f"{self.title}{where} has {counted(self.seats, 'seat')}, so a match takes "
                f"{counted(self.seats, 'bot')}, not {players}."
            )

    def files(self) -> list[Path]:
        """Every file and folder that its parts name."""
        named = (self.drawing, self.rules_page, self.starter, *self.house_bots.values())
        return [part for part in named if isinstance(part, Path)]

    def __repr__(self) -> str:
        return f"Game(name={self.name!r}, rules={self.rules})"


def _calling_line() -> str:
    """The innermost line that is running in a game's own file."""
    for frame, line in traceback.walk_stack(None):
        file = Path(frame.f_code.co_filename)
        if file.parent != Path(__file__).parent and file.suffix:  # a dataclass's code has no file
            return f"{file.name}, line {line}"
    return ""
