"""Which games this process has.

A name, which may come from a log or a request, only ever leads to a game that the operator chose
or installed. A source, which may be the path of any code, comes only from the operator.
"""

import os
import re
import reprlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine import openspiel, sources
from engine.game import BrokenGame, Game, Origin, UnknownGame
from engine.games import BUILT_IN_NAMES

_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")
_OTHER_SOURCES = "Any other is given by its path, and a site's own is on its rules page."

# Each game that has been loaded, by name and then by the version of its rules.
# The version that new matches use comes first.
_loaded: dict[str, dict[int, Game]] = {}
# What a site remembers, for when ESCALERA_GAMES lists nothing.
_by_default: list[str] = []


class _Offer(NamedTuple):
    listed: list[list[Game]]
    games: dict[str, Game]
    problems: list[str]


def load_built_in() -> None:
    for name in BUILT_IN_NAMES:
        _keep(sources.built_in(name))


def offer_by_default(listed: Sequence[str]) -> None:
    _by_default[:] = listed
    _offer.cache_clear()


def listed_sources() -> list[str]:
    """What ESCALERA_GAMES lists, in a form that means the same in any folder."""
    return [
        source
        if source.startswith(openspiel.PREFIX) or source in (*BUILT_IN_NAMES, *_installed())
        else str(Path(source).expanduser().absolute())
        for source in _split(os.environ.get("ESCALERA_GAMES", ""))
    ]


def offered_games() -> tuple[Game, ...]:
    """The games that ESCALERA_GAMES lists, in its order, without any that fail to load."""
    return tuple(_our_offer().games.values())


def listed_games() -> list[list[Game]]:
    """Every version of each listed game, as its source gave them, whether it is offered or not."""
    return _our_offer().listed


def offered_names() -> tuple[str, ...]:
    return tuple(game.name for game in offered_games())


def game_problems() -> tuple[str, ...]:
    """One line for each game that ESCALERA_GAMES lists and `offered_games` leaves out."""
    return tuple(_our_offer().problems)


def offered_rules() -> list[tuple[str, int]]:
    """The name and number of every version that this process has of the offered games."""
    return [(name, rules) for name in offered_names() for rules in _loaded[name]]


def loaded_games() -> list[Game]:
    """Every version of every game that this process has, offered or not."""
    _our_offer()
    return [game for versions in _loaded.values() for game in versions.values()]


def versions_of(name: str) -> list[Game]:
    return [*_versions(name).values()]


def replace_game(versions: list[Game]) -> None:
    """Have these in place of what a listed game's source gave. New matches use the first."""
    games, game = _our_offer().games, _keep(versions)
    if game.name in games:
        games[game.name] = game


def add_versions(versions: list[Game]) -> None:
    """More versions of a game. Of those that it already has, only the first is replaced."""
    first, *others = versions
    known = _loaded.setdefault(first.name, {})
    known[first.rules] = first
    for game in others:
        known.setdefault(game.rules, game)


def withdraw(game: Game, why: str) -> None:
    """Offer it no longer, and forget this version of its rules."""
    _our_offer().games.pop(game.name, None)
    _our_offer().problems.append(why)
    _loaded[game.name].pop(game.rules, None)


def load_game(name: str, rules: int | None = None) -> Game:
    """The game of that name, under its present rules unless `rules` names a version.

    A built-in or installed game is found even if it is not offered, so that its logs verify.
    """
    versions = _versions(name)
    if rules is None:
        return next(iter(versions.values()))
    if type(rules) is not int or rules not in versions:
        raise UnknownGame(
            f"There is no version {reprlib.repr(rules)} of the rules of {name}. "
            f"This engine has: {', '.join(map(str, sorted(versions)))}."
        )
    return versions[rules]


def find_game(name: str, rules: int | None = None) -> Game | None:
    """As `load_game`, but None for a game that is missing or broken."""
    try:
        return load_game(name, rules)
    except UnknownGame:
        return None


def title_of(name: str) -> str:
    """What to call a game on a page, even one that is gone."""
    game = find_game(name)
    return game.title if game else name


def open_game(source: str) -> Game:
    """The game at a source: a name, a path, or `openspiel:NAME`. `load_game` then finds it too."""
    if _is_a_name(source):
        try:
            return load_game(source)
        except UnknownGame as error:
            if not source or not Path(source).exists():
                raise type(error)(f"{error} {_OTHER_SOURCES}") from error
    versions = _with_its_files(_read(source))
    if refusal := openspiel.why_only_replayed(versions[0]):
        raise BrokenGame(refusal)
    return _keep(versions)


def reopen_game(origin: Sequence[object]) -> Game:
    """Load another process's `game.origin` here, where Python may have only its own library.

    Raises BrokenGame if it has been edited since, as the two would then play by different rules.
    """
    source, files, target, digest = Origin(*origin)  # type: ignore[arg-type]
    if target or source.startswith(openspiel.PREFIX):
        for file in files:
            sources.import_from(Path(file))
    versions = sources.from_installed(source, target) if target else _read(source)
    if versions[0].origin.digest != digest:
        raise BrokenGame(
            f"The game {source} has changed since it was loaded. "
            "Restart the site, or run the command again."
        )
    return _keep(versions)


def _is_a_name(source: str) -> bool:
    return re.fullmatch(r"[\w-]*", source) is not None


def _versions(name: str) -> dict[int, Game]:
    if not isinstance(name, str):
        raise _unknown(name)
    if name not in _loaded and name not in offered_names():
        if name not in _installed():
            raise _unknown(name)
        _keep(_read(name))
    if not _loaded[name]:
        raise _unknown(name)
    return _loaded[name]


def _unknown(name: object) -> UnknownGame:
    games = ", ".join(offered_names()) or "none"
    said = f"There is no game called {reprlib.repr(name)}. The games are: {games}."
    return UnknownGame(" ".join([said, *game_problems()]))


_installed = cache(sources.installed)


def _read(source: str) -> list[Game]:
    """Every version of the game at a source, the newest first."""
    if source in BUILT_IN_NAMES:
        return sorted(_loaded[source].values(), key=lambda game: -game.rules)
    if source.startswith(openspiel.PREFIX):
        games = [openspiel.load(source)]
    elif source in _installed():
        games = sources.from_installed(source, _installed()[source])
    elif _is_a_name(source) and not Path(source).exists():
        raise UnknownGame(f"The game {source} is not installed, and there is no such folder.")
    else:
        games = sources.from_path(Path(source))
    if games[0].name in BUILT_IN_NAMES:
        raise BrokenGame(f"The game {source} needs a name of its own: {games[0].name} is taken.")
    return games


def _with_its_files(versions: list[Game]) -> list[Game]:
    """Not for a fork server, which may not see a game's drawing and has no use for it."""
    game = versions[0]
    if missing := [file for file in game.files() if not file.exists()]:
        raise BrokenGame(f"The game {game.origin.source} lacks its file {missing[0]}.")
    return versions


def _keep(versions: list[Game]) -> Game:
    _loaded[versions[0].name] = {game.rules: game for game in versions}
    return versions[0]


def _split(setting: str) -> list[str]:
    return [source.strip() for source in _COMMA_OUTSIDE_BRACKETS.split(setting) if source.strip()]


def _our_offer() -> _Offer:
    return _offer(os.environ.get("ESCALERA_GAMES", ""))


@cache
def _offer(setting: str) -> _Offer:
    from engine.apart import try_loading  # which imports this module

    listed = _split(setting) or _by_default
    found, games, problems = offer = _Offer([], {}, [])
    for source in dict.fromkeys(listed or [*BUILT_IN_NAMES, *_installed()]):
        try:
            if listed:
                try_loading(source)
            versions = _with_its_files(_read(source))
        except UnknownGame as error:
            problems.append(str(error))
            continue
        name = versions[0].name
        if any(name == other[0].name for other in found):
            cure = f" {openspiel.how_to_name(source)}" * source.startswith(openspiel.PREFIX)
            problems.append(f"The game {source} needs a name of its own: {name} is taken.{cure}")
            continue
        found.append(versions)
        game = _keep(versions)
        if refusal := openspiel.why_only_replayed(game):
            problems.append(refusal)
        else:
            games[name] = game
    return offer
