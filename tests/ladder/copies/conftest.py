import sys

import pytest

from engine import registry
from engine.games import BUILT_IN_NAMES
from ladder.copies.services import take_up_games
from ladder.roster import house


@pytest.fixture
def start(db, monkeypatch):
    """Call it to start the site anew with those games. It gives what the host is told."""
    monkeypatch.setenv("ESCALERA_SECRET_KEY", "given")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # edits here come within one second

    def forget():
        registry._loaded = {name: registry._loaded[name] for name in BUILT_IN_NAMES}
        registry._offer.cache_clear()
        for name in [name for name in sys.modules if name.startswith("teachers")]:
            del sys.modules[name]

    def start(games, *, write=True, once_listed=()):
        forget()
        monkeypatch.setenv("ESCALERA_GAMES", games)
        told = take_up_games(write=write, once_listed=once_listed)
        house.install()
        return "\n".join([*told, *registry.game_problems()])

    yield start
    forget()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "teachers"
