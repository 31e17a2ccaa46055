"""OpenSpiel's games for two seats that act in turn and have no secrets."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache, partial
from importlib import import_module
from random import Random
from typing import Any, Self

from engine.dice import fair_opening, weighted_outcome
from engine.game import BrokenGame, Game, Origin, UnknownGame
from engine.grid import cell_filled
from engine.state import (
    CHANCE,
    LIMIT_REASON,
    USUAL_REASONS,
    Result,
    State,
    check_seat,
    drawn_at_limit,
)

PREFIX = "openspiel:"
# A short name, perhaps with parameters, and perhaps with our number for its rules.
_SOURCE = re.compile(r"(?P<short>[\w-]+)(?P<parameters>\(.*\))?(@(?P<rules>[1-9]\d{0,5}))?")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_MAX_STEPS = 5000
_RULES_PAGE = """\
This is `{spelled}` as [OpenSpiel](https://github.com/google-deepmind/open_spiel) plays it. Its
[list of games](https://openspiel.readthedocs.io/en/latest/games.html) describes the rules. Steps
are spelled as its `action_to_string` spells them, with `#` and the action's number added where two
would look the same. A match is drawn after {limit} steps.

In a view, `text` is the position as OpenSpiel prints it, and `history` has the number of each
action so far."""


class OpenSpielState(State):
    __slots__ = ("_inner", "_legal", "_spelled")

    def __init__(self, spelled: str, history: tuple[int, ...] = ()) -> None:
        self._spelled = spelled
        self._inner = _replayed(spelled, history)
        self._take_stock()

    def actions(self) -> list[str]:
        return [] if self.actor == CHANCE else [*self._steps()]

    def chances(self) -> dict[str, float]:
        if self.actor != CHANCE:
            return {}
        chance_of = dict(self._inner.chance_outcomes())
        return {step: chance_of[number] for step, number in self._steps().items()}

    def outcome(self, number: int) -> str:
        if self.actor != CHANCE:
            raise self._no_chance()
        return weighted_outcome(self.chances(), number)

    def apply(self, step: str) -> None:
        if not isinstance(step, str) or step not in self._steps():
            raise self.illegal(step)
        self._inner.apply_action(self._steps()[step])
        self._take_stock()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.actor, twin.result = self.actor, self.result
        twin._spelled, twin._inner, twin._legal = self._spelled, self._inner.clone(), self._legal
        return twin

    def seen_by(self, seat: int, step: str) -> str:
        return step

    def view(self, seat: int) -> dict[str, Any]:
        check_seat(seat)
        text, history = str(self), self._inner.history()
        view = {"seat": seat, "actor": self.actor, "text": text, "history": history}
        grid = _grid(self._spelled.partition("(")[0], text)
        return view | {"grid": grid} if grid else view

    def __str__(self) -> str:
        return _COLOURS.sub("", str(self._inner)).rstrip()

    def __reduce__(self) -> tuple[type[Self], tuple[str, tuple[int, ...]]]:
        return type(self), (self._spelled, tuple(self._inner.history()))

    def _take_stock(self) -> None:
        inner = self._inner
        self._legal: dict[str, int] | None = None
        self.actor, self.result = None, None
        if inner.is_terminal():
            first, second = inner.returns()
            winner = None if first == second else int(second > first)
            self.result = Result(winner, "draw" if winner is None else "win")
        elif inner.move_number() >= _MAX_STEPS:
            self.result = drawn_at_limit(_MAX_STEPS)
        else:
            self.actor = CHANCE if inner.is_chance_node() else inner.current_player()

    def _steps(self) -> dict[str, int]:
        """OpenSpiel's number for each step that may come next. Spelling them is the slow part."""
        if self._legal is None:
            inner, actor = self._inner, self.actor
            if actor == CHANCE:
                numbers = [number for number, chance in inner.chance_outcomes() if chance > 0]
            else:
                numbers = [] if actor is None else inner.legal_actions()
            steps = [inner.action_to_string(actor, number) for number in numbers]
            self._legal = dict(zip(steps, numbers, strict=True))
            if len(self._legal) < len(steps) or "" in self._legal:
                uses = Counter([*steps, ""])
                self._legal = {
                    step if uses[step] == 1 else f"{step} #{number}".lstrip(): number
                    for step, number in zip(steps, numbers, strict=True)
                }
        return self._legal


@cache
def load(source: str) -> Game:
    """The game of `openspiel:connect_four`, `openspiel:go(board_size=9)` or `openspiel:go@2`."""
    found = _SOURCE.fullmatch(source.removeprefix(PREFIX))
    if not found:
        raise UnknownGame(f"{source!r} is not like openspiel:go or openspiel:go(board_size=9).")
    short, parameters = found["short"].replace("-", "_"), found["parameters"] or ""
    spelled, pyspiel = short + parameters, _pyspiel(source)
    kind = _hostable(source, short, spelled)
    new_state, from_view = partial(OpenSpielState, spelled), partial(_from_view, spelled)
    has_chance = kind.chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC
    settings = re.findall(r"=([^,)]*)", parameters)
    name = "-".join(re.findall(r"[a-z0-9]+", " ".join([short, *settings]).lower()))
    title = f"{kind.long_name} {parameters}".strip()
    try:
        return Game(
            name=name,
            rules=int(found["rules"] or 1),
            title=title,
            summary=f"{title}, as OpenSpiel plays it.",
            reasons=USUAL_REASONS | LIMIT_REASON,
            all_actions=(),
            new_state=new_state,
            state_from_view=from_view,
            has_chance=has_chance,
            has_secrets=False,
            opening=0 if has_chance else fair_opening(new_state),
            preview=partial(cell_filled, from_view),
            rules_page=_RULES_PAGE.format(spelled=spelled, limit=_MAX_STEPS),
            log_notes={"openspiel": {"game": spelled, "version": pyspiel.__version__}},
            origin=Origin(source, (pyspiel.__file__,)),
        )
    except (ValueError, pyspiel.SpielError) as error:
        raise BrokenGame(f"The game {source} cannot be hosted: {_first_line(error)}") from error


def _pyspiel(source: str) -> Any:
    try:
        return import_module("pyspiel")
    except ImportError:
        raise UnknownGame(
            f"The game {source} needs OpenSpiel. In your copy of Escalera's repository, run: "
            "pip install '.[openspiel]'"
        ) from None


def _hostable(source: str, short: str, spelled: str) -> Any:
    """The game's `GameType`, or an error that says why a ladder cannot host it."""
    pyspiel = _pyspiel(source)
    names, kinds = pyspiel.registered_names(), pyspiel.GameType
    if short not in names:
        guess = "".join(f" Did you mean {name}?" for name in get_close_matches(short, names, 1))
        raise UnknownGame(f"OpenSpiel has no game called {short}.{guess}")
    try:
        game = _inner_game(spelled)
    except (pyspiel.SpielError, RuntimeError, IndexError, ValueError) as error:
        raise BrokenGame(f"OpenSpiel cannot load {spelled}: {_first_line(error)}") from error
    kind = game.get_type()
    obstacles = {
        f"it is for {game.num_players()}, not for two": game.num_players() != 2,
        "its seats do not act in turn": kind.dynamics != kinds.Dynamics.SEQUENTIAL,
        "it has secrets": kind.information != kinds.Information.PERFECT_INFORMATION,
        "it rolls its own dice, so a log could not be verified": kind.chance_mode
        == kinds.ChanceMode.SAMPLED_STOCHASTIC,
        "one seat's gain is not the other's loss": kind.utility
        not in (kinds.Utility.ZERO_SUM, kinds.Utility.CONSTANT_SUM),
    }
    if reasons := [reason for reason, applies in obstacles.items() if applies]:
        raise BrokenGame(f"The game {source} cannot be hosted: {'; '.join(reasons)}.")
    return kind


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


@cache
def _inner_game(spelled: str) -> Any:
    with _hushed():
        return import_module("pyspiel").load_game(spelled)


@contextmanager
def _hushed() -> Iterator[None]:
    """OpenSpiel's C++ prints its warnings, and each error as well as raising it."""
    sys.stderr.flush()
    kept, (unread, silence) = os.dup(2), os.pipe()
    os.set_blocking(silence, False)
    os.dup2(silence, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        for descriptor in (kept, unread, silence):
            os.close(descriptor)


# The last position rebuilt in each game. The next is usually the same, or a few steps on.
_last_replayed: dict[str, tuple[tuple[int, ...], Any]] = {}


def _replayed(spelled: str, history: tuple[int, ...]) -> Any:
    if not history:
        return _inner_game(spelled).new_initial_state()
    played, inner = _last_replayed.get(spelled, ((), None))
    if inner is None or history[: len(played)] != played:
        played, inner = (), _inner_game(spelled).new_initial_state()
    inner = inner.clone()
    for number in history[len(played) :]:
        inner.apply_action(number)
    _last_replayed[spelled] = history, inner
    return inner.clone()


def _from_view(spelled: str, view: Mapping[str, Any], _rng: Random) -> OpenSpielState:
    return OpenSpielState(spelled, tuple(view["history"]))


_STONES = {".": None, "x": 0, "o": 1}
_CHESSMEN = {".": None} | dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))


def _grid(short: str, text: str) -> list[list[object]] | None:
    """The board as rows of cells, for the games whose text is nothing but that, and for chess."""
    if short in ("connect_four", "tic_tac_toe", "mnk"):
        return [[_STONES[cell] for cell in row] for row in text.split()]
    if short in ("chess", "antichess"):
        rows = re.sub(r"\d", lambda gap: "." * int(gap[0]), text.split()[0]).split("/")
        return [[_CHESSMEN[cell] for cell in row] for row in rows]
    return None
