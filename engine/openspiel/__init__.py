"""OpenSpiel's games as ours: what a source means, which games can be hosted, and their shape."""

import re
from difflib import get_close_matches
from functools import cache, partial
from importlib import import_module
from typing import Any

from engine.dice import fair_opening
from engine.game import BrokenGame, Game, Origin, UnknownGame, cannot_sample
from engine.openspiel import particulars
from engine.openspiel.rules import MAX_STEPS, Rules, rules_of
from engine.openspiel.states import from_view, new_state
from engine.state import LIMIT_REASON, MOST_SEATS, USUAL_REASONS

PREFIX = "openspiel:"
LIBRARIES = ("pyspiel", "open_spiel", "absl")
"""What a bot may import in these games. OpenSpiel's algorithms import the last."""

# A short name, perhaps with parameters, with our number for its rules, and with a name for it.
_SOURCE = re.compile(
    r"(?P<short>[\w-]+)(?P<parameters>\(.*\))?(@(?P<rules>[1-9]\d{0,5}))?( as (?P<name>\S+))?"
)
_RULES_PAGE = """\
This is `{spelled}` as [OpenSpiel](https://github.com/google-deepmind/open_spiel) plays it. Its
[list of games](https://openspiel.readthedocs.io/en/latest/games.html) describes the rules. Steps
are spelled as its `action_to_string` spells them, with `#` and the action's number added where two
would look the same. A match is stopped after {limit} steps.

"""
_OPEN_VIEW = """\
In a view, `text` is the position as OpenSpiel prints it, and `history` has the number of each
action so far."""
_SECRET_VIEW = """\
This game has secrets. A view has the seat's `information_state` and its `observation`, as far as
OpenSpiel gives them for this game."""


@cache
def load(source: str) -> Game:
    """The game of `openspiel:hearts`, `openspiel:go(board_size=9)` or `openspiel:go@2 as weiqi`."""
    found = _SOURCE.fullmatch(source.removeprefix(PREFIX))
    if not found:
        raise UnknownGame(f"{source!r} is not like openspiel:go or openspiel:go(board_size=9).")
    short, parameters = found["short"].replace("-", "_"), found["parameters"] or ""
    pyspiel, *packages = _libraries(source)
    _check_is_known(short, pyspiel.registered_names())
    try:
        rules = rules_of(short + parameters)
    except (pyspiel.SpielError, RuntimeError, IndexError, ValueError) as error:
        why = _first_line(error)
        raise BrokenGame(f"OpenSpiel cannot load {short}{parameters}: {why}") from error
    if obstacles := _obstacles(rules):
        raise BrokenGame(f"The game {source} cannot be hosted: {'; '.join(obstacles)}.")
    settings = re.findall(r"=([^,)]*)", parameters)
    usual_name = "-".join(re.findall(r"[a-z0-9]+", " ".join([short, *settings]).lower()))
    try:
        return _game(
            rules,
            name=found["name"] or usual_name,
            rules=int(found["rules"] or 1),
            title=f"{rules.kind.long_name} {parameters}".strip(),
            log_notes={"openspiel": {"game": rules.spelled, "version": pyspiel.__version__}},
            origin=Origin(source, (pyspiel.__file__, *(each.__path__[0] for each in packages))),
        )
    except (ValueError, pyspiel.SpielError) as error:
        cure = f" {how_to_name(source)}" if isinstance(error, ValueError) else ""
        why = _first_line(error)
        raise BrokenGame(f"The game {source} cannot be hosted: {why}{cure}") from error


def why_only_replayed(game: Game) -> str:
    """Why no new match of it may be played, though its logs open. Empty for nearly every game."""
    source = game.origin.source
    if not source.startswith(PREFIX):
        return ""
    parameters = rules_of(game.log_notes["openspiel"]["game"]).game.get_parameters()
    if not parameters.get("hyper_backgammon"):
        return ""
    return f"The game {source} cannot be hosted: OpenSpiel scores every match of it as a draw."


def how_to_name(source: str) -> str:
    return f"To name it, write '{source.partition(' as ')[0]} as another-name'."


def _game(of: Rules, /, *, title: str, **parts: Any) -> Game:
    start, rebuild = partial(new_state, of.spelled), partial(from_view, of.spelled)
    by_score = not of.is_won_or_lost
    needs_opening = of.kind.chance_mode.name == "DETERMINISTIC" and not (by_score or of.at_once)
    page = _RULES_PAGE.format(spelled=of.spelled, limit=MAX_STEPS)
    return Game(
        title=title,
        summary=f"{title}, as OpenSpiel plays it.{particulars.sides(of.short)}",
        reasons=USUAL_REASONS | LIMIT_REASON,
        all_actions=(),
        new_state=start,
        state_from_view=cannot_sample if of.has_secrets else rebuild,
        seats=of.seats,
        ranked_by="score" if by_score else "place",
        worst_score=of.game.min_utility() if by_score else None,
        has_chance=of.has_chance,
        has_secrets=of.has_secrets,
        opening=fair_opening(start) if needs_opening else 0,
        text=particulars.text,
        words=partial(particulars.words, of.short),
        preview=None if of.has_secrets else partial(particulars.preview, of.short, rebuild),
        rules_page=page + (_SECRET_VIEW if of.has_secrets else _OPEN_VIEW),
        **parts,
    )


def _libraries(source: str) -> list[Any]:
    try:
        return [*map(import_module, LIBRARIES)]
    except ImportError:
        raise UnknownGame(
            f"The game {source} needs OpenSpiel. In your copy of Escalera's repository, run: "
            "pip install '.[openspiel]'"
        ) from None


def _check_is_known(short: str, names: list[str]) -> None:
    if short.startswith("python_"):
        raise BrokenGame(f"OpenSpiel's games that are written in Python are not hosted: {short}.")
    if short not in names:
        guess = "".join(f" Did you mean {name}?" for name in get_close_matches(short, names, 1))
        raise UnknownGame(f"OpenSpiel has no game called {short}.{guess}")


def _obstacles(rules: Rules) -> list[str]:
    """Each reason why a ladder cannot host it."""
    kind = rules.kind
    obstacles = {
        f"it has {rules.seats} seats, and the most is {MOST_SEATS}": rules.seats > MOST_SEATS,
        "it is a mean-field game, played by a crowd and not by seats": (
            kind.dynamics.name == "MEAN_FIELD"
        ),
        "it rolls its own dice, so a log could not be verified": (
            kind.chance_mode.name == "SAMPLED_STOCHASTIC"
        ),
        "OpenSpiel does not list its legal actions": kind.action_structs_only,
        "it has secrets, and OpenSpiel does not say what a seat may see": (
            rules.has_secrets and not rules.sights
        ),
    }
    return [reason for reason, applies in obstacles.items() if applies]


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
