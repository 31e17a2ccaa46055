"""Loads a bot's code into this process and asks it for actions."""

import os
import random
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import FrameType, ModuleType

import numpy.random

import engine
from bots.runner import blame
from engine.referee import Forfeit, chosen_action
from engine.turn import Turn

_LIBRARIES = sys.stdlib_module_names | {"engine", "numpy"}
_SAMPLE = b"import random\nfrom engine import Turn\ndef act(n: Turn): random.choice([n])\nact(0)"


class Bot:
    """The bot whose entry file is `path`. Whatever its code does wrong is raised as a Forfeit.

    `root` is the top folder of its files, if that is above the entry's.
    """

    def __init__(self, path: Path, root: Path | None = None) -> None:
        self._path = path
        self._root = root or path.parent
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
        action = chosen_action(answer, actions)
        if action is None:
            raise Forfeit("illegal", blame.for_answer(answer, actions, self._source))
        return action

    def whereabouts(self, frame: FrameType | None) -> str:
        """The owner's account of a bot that was at `frame` when its time ran out."""
        return blame.for_timeout(frame, self._source)

    @property
    def _source(self) -> blame.Source:
        return blame.Source(self._root, self._path, vars(self._module).get("act"), self._stage)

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
        for own in _module_names(folder) - {self._path.stem, *sys.builtin_module_names}:
            forget(own)
        os.chdir(folder)
        sys.path.insert(0, str(folder))
        sys.path += (str(above) for above in folder.parents if above.is_relative_to(self._root))
        sys.argv = [self._path.name]
        self._module.__name__, self._module.__file__ = name, str(self._path)
        # A pickle made by `python bot.py` looks for its classes in __main__.
        sys.modules[name] = sys.modules["__main__"] = self._module


def rehearse(path: Path) -> None:
    """The steps of `Bot.load` that leave no trace. The generators are seeded again there."""
    Bot(path)
    _seed(0)
    _module_names(Path(engine.__file__).parent / "games")
    Path(engine.__file__).read_bytes()
    exec(compile(_SAMPLE, path, "exec", dont_inherit=True), {})


def _seed(seed: int) -> None:
    random.seed(seed)
    # As `numpy.random.seed([high, low, 1])`, which takes a forked process half a millisecond. The
    # halves are swapped, since the two generators are one algorithm and would draw alike.
    high, low = divmod(seed, 2**32)
    *key, place = random.Random(high | low << 32 | 1 << 64).getstate()[1]
    numpy.random.set_state({"bit_generator": "MT19937", "state": {"key": key, "pos": place}})


def forget(package: str) -> None:
    """Make the next import of a package look for it afresh. Code that has it keeps working."""
    if package in sys.modules:
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]


def _module_names(folder: Path) -> set[str]:
    return {
        path.stem
        for path in folder.iterdir()
        if path.suffix == ".py"
        or (path / "__init__.py").is_file()
        or (path.name == "engine" and any(path.glob("*.py")))
    }
