"""Loads a game from wherever it lies. Its code is the operator's own, and is trusted."""

import hashlib
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType

from engine.game import BrokenGame, Game, Origin, UnknownGame
from engine.games import PACKAGES, VARIANT_READER

ENTRY_POINTS = "escalera.games"
# A game's folder may also hold its drawing, its words, logs, or a site's own data.
_SUFFIXES = (".py", ".json")
_NO_INPUT = "Remove input(). To play by hand, use `escalera play` with the bot `human`."


@dataclass(frozen=True)
class Mistake:
    """What is wrong with a game's code."""

    words: str
    line: str = ""
    """Such as "pig.py, line 7", if it is known."""

    def __str__(self) -> str:
        return f"{self.line}: {self.words}" if self.line else self.words


def installed() -> dict[str, str]:
    """The `module:attribute` of each installed game, by name."""
    from importlib.metadata import entry_points  # which takes as long to import as the engine

    return dict(sorted((point.name, point.value) for point in entry_points(group=ENTRY_POINTS)))


def built_in(name: str) -> list[Game]:
    return _declared(resolve_name(PACKAGES[name]), Origin(name))


def from_installed(name: str, target: str) -> list[Game]:
    """The game of an entry point, which names a `Game` or a module that has one."""
    package = target.partition(":")[0].partition(".")[0]
    with _blaming(name, package):
        found, top = resolve_name(target), sys.modules[package]
        code = next(iter(top.__path__)) if hasattr(top, "__path__") else top.__file__
        origin = Origin(name, (str(code),), target, source_digest(Path(str(code))))
        games = _declared(found, origin)
        if games[0].name != name:
            raise BrokenGame(f"its entry point must have the game's name, {games[0].name}.")
        return games


def from_path(path: Path) -> list[Game]:
    """The game in a `.py` file, a package's folder, or a variant's `.json` file."""
    path = path.expanduser().resolve()
    if not path.exists():
        raise UnknownGame(f"There is no game at {path}: no such file or folder.")
    origin = Origin(str(path), (str(path),), digest=source_digest(path))
    with _blaming(str(path), str(path)):
        if (path / "__init__.py").is_file():
            return _declared(import_from(path), origin)
        if path.suffix.lower() == ".py":
            # Under a name of its own, so that a game called queue.py hides no library.
            return _declared(_run(_own_name(path), path), origin)
        if path.suffix.lower() == ".json":
            return _declared(resolve_name(VARIANT_READER)(path), origin)
        raise BrokenGame("a game is a .py file, a folder with an __init__.py, or a .json variant.")


def from_copy(path: Path, name: str, target: str, *, apart: bool) -> list[Game]:
    """The game in a copy of its files. `target` is its entry point, if it was installed.

    A package takes the place of the one that it was copied from, unless it is to stand `apart`.
    """
    if not (path.is_dir() or target):
        return from_path(path)
    package = path.name.partition(".")[0]
    called = _own_name(path) if apart else package
    origin = Origin(name if target else str(path), (str(path),), target, source_digest(path))
    with _blaming(name, str(path)), _room_for(package, give_back=apart):
        module = _run(called, path / "__init__.py" if path.is_dir() else path, alias=package)
        found = resolve_name(called + target.removeprefix(package)) if target else module
        games = _declared(found, origin)
    its_own = re.compile(rf"^{re.escape(package)}\b")
    return [
        replace(game, value_model=game.value_model and its_own.sub(called, game.value_model))
        for game in games
    ]


@contextmanager
def _room_for(package: str, *, give_back: bool) -> Iterator[None]:
    """Take a package out of the way, so that a copy which imports itself by name finds itself."""

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] == package]
        return {name: sys.modules.pop(name) for name in names}

    before, has_loaded = take_out(), False
    try:
        yield
        has_loaded = True
    finally:
        if give_back or not has_loaded:
            take_out()
            sys.modules.update(before)


def _own_name(path: Path) -> str:
    return f"_game_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"


def import_from(path: Path) -> ModuleType:
    """Import the module or package at a path, under its usual name, wherever it lies."""
    name, file = path.name.partition(".")[0], path / "__init__.py" if path.is_dir() else path
    module = sys.modules.get(name)
    if module and Path(getattr(module, "__file__", None) or "").resolve() == file.resolve():
        return module
    if module or name in sys.stdlib_module_names:
        raise BrokenGame(f"Python already has a module called {name}. Rename the folder.")
    return _run(name, file)


def source_digest(path: Path) -> str:
    """Of a game's one file, or of the Python and JSON files in its folder."""
    digest = hashlib.sha256()
    for file in sorted(_sources_in(path)) if path.is_dir() else [path]:
        with suppress(OSError):  # what cannot be read was not loaded either
            digest.update(bytes(file) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def _sources_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, or links, which may lead nowhere inside the sandbox."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            file = Path(parent, name)
            if name.endswith(_SUFFIXES) and not (name.startswith(".") or file.is_symlink()):
                yield file


def _run(name: str, file: Path, alias: str = "") -> ModuleType:
    is_source = file.suffix.lower() == ".py"
    loader = SourceFileLoader(name, str(file)) if is_source else None
    spec = spec_from_file_location(name, file, loader=loader)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = sys.modules[alias or name] = module_from_spec(spec)
    try:
        if is_source:
            # From the source: a .pyc misses an edit of the same length within the same second.
            exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
        else:
            spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _declared(found: object, origin: Origin) -> list[Game]:
    """A module's `GAME`, and the `EARLIER_RULES` that it keeps so that old logs verify."""
    game = found if isinstance(found, Game) else getattr(found, "GAME", None)
    if not isinstance(game, Game):
        raise BrokenGame("it must set GAME, as in: GAME = simple_game(MyState, name='my-game').")
    earlier = list(getattr(found, "EARLIER_RULES", ()))
    for old in earlier:
        if not isinstance(old, Game) or old.name != game.name or old.rules >= game.rules:
            raise BrokenGame(f"EARLIER_RULES must hold earlier versions of {game!r}, not {old!r}.")
    game.new_state()
    return [replace(each, origin=origin) for each in (game, *earlier)]


@contextmanager
def _blaming(source: str, code: str) -> Iterator[None]:
    """Turn whatever a game's code raises into one line that says where."""
    try:
        yield
    except BrokenGame as error:
        raise BrokenGame(f"The game {source} cannot be loaded: {error}") from error
    except (Exception, SystemExit) as error:
        cure = f". {_NO_INPUT}" if isinstance(error, EOFError) else ""
        mistake = mistake_in(error, code)
        raise BrokenGame(f"The game {source} cannot be loaded: {mistake}{cure}") from error


def mistake_in(error: BaseException, code: str) -> Mistake:
    """An error in a few words, at its last place in the files whose paths contain `code`."""
    places = [(at.filename, at.lineno) for at in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        message = error.msg
    own = [f"{Path(file).name}, line {line}" for file, line in places if code and code in file]
    return Mistake(" ".join(f"{type(error).__name__}: {message}".split()), own[-1] if own else "")
