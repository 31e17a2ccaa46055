"""Loads a bot's code into this process and asks it for actions."""

import os
import random
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import FrameType, ModuleType

import numpy.random

from bots.runner import blame
from bots.runner.messages import action_to_send
from engine.referee import Forfeit
from engine.turn import Turn

_LIBRARIES = sys.stdlib_module_names | {"engine", "numpy"}


class Bot:
    """The bot whose entry file is `path`. Whatever its code does wrong is raised as a Forfeit.

    `root` is the top folder of its files. With `lists_some`, any line of text may be legal.
    """

    def __init__(self, path: Path, root: Path, *, lists_some: bool) -> None:
        self._lists_some = lists_some
        self._path = path
        self._root = root
        self._stage = "loading"
        self._module = ModuleType("bot")

    def load(self, seed: int) -> None:
        """Run the entry file much as `python bot.py` would, but under its own name."""
        _seed(seed)
        self._enter_folder()
        try:
            code = compile(self._path.read_bytes(), self._path, "exec", dont_inherit=True)
            exec(code, vars(self._module))
        except BaseException as error:
            raise self._forfeit(error) from error
        if not callable(getattr(self._module, "act", None)):
            raise Forfeit("crash", blame.for_no_act(self._source))
        self._stage = "playing"

    def __call__(self, turn: Turn) -> str:
        actions = tuple(turn.actions)
        try:
            answer = self._module.act(turn)
        except BaseException as error:
            raise self._forfeit(error) from error
        action = action_to_send(answer, actions, lists_some=self._lists_some)
        if action is None:
            told = blame.for_answer(answer, actions, self._source, lists_some=self._lists_some)
            raise Forfeit("illegal", told)
        return action

    def whereabouts(self, frame: FrameType | None) -> str:
        """The owner's account of a bot that was at `frame` when its time ran out."""
        return blame.for_timeout(frame, self._source)

    @property
    def _source(self) -> blame.Source:
        act = vars(self._module).get("act")
        return blame.Source(self._root, self._path, act, self._stage)

    def _forfeit(self, error: BaseException) -> Forfeit:
        blame.free_the_reserve()
        return Forfeit(blame.reason_for(error), blame.for_error(error, self._source))

    def _enter_folder(self) -> None:
        folder, name = self._path.parent, self._path.stem
        if name in _LIBRARIES:
            # An entry called random.py that imports random means the library, not itself.
            with suppress(ImportError):
                import_module(name)
            name = "bot"
        for other in folder.iterdir():
            if other != self._path and (module := _loaded_module_like(other)):
                forget(module)
        os.chdir(folder)
        sys.path.insert(0, str(folder))
        if folder != self._root:
            sys.path += (str(up) for up in folder.parents if up.is_relative_to(self._root))
        sys.argv = [self._path.name]
        self._module.__name__, self._module.__file__ = name, str(self._path)
        # A pickle made by `python bot.py` looks for its classes in __main__.
        sys.modules[name] = sys.modules["__main__"] = self._module


def _seed(seed: int) -> None:
    random.seed(seed)
    # The halves are swapped, since the two generators are one algorithm and would draw alike.
    high, low = divmod(seed, 2**32)
    numpy.random.seed([high, low, 1])


def forget(package: str) -> None:
    """Make the next import of a package look for it afresh. Code that has it keeps working."""
    if package in sys.modules:
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]


def _loaded_module_like(path: Path) -> str | None:
    """The module that is loaded already, and that this file or folder of the bot's stands for."""
    name, module = path.name, path.name.removesuffix(".py")
    if module not in sys.modules or module in sys.builtin_module_names:
        return None
    is_package = (path / "__init__.py").is_file() or (name == "engine" and any(path.glob("*.py")))
    return module if module != name or is_package else None
