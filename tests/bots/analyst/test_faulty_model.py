"""An added game's value model can stop neither a worker nor a page."""

import pytest

from bots.analyst import edition_of, worth_finding
from engine import open_game
from engine.faults import GameFault
from tests.support.games import PIG, write


@pytest.fixture
def pig_with(tmp_path, monkeypatch):
    """Its model is a module that lies outside the game's own files."""
    monkeypatch.syspath_prepend(tmp_path)

    def pig_with(model, code):
        write(tmp_path / f"{model}.py", f"import time\nname = 'faulty'\n{code}")
        source = PIG.replace("rules=1)", f"rules=1, value_model={model!r})")
        return open_game(write(tmp_path / "pig.py", source))

    return pig_with


def test_a_model_that_ends_its_process_as_it_loads_does_not_end_ours(pig_with):
    game = pig_with("quitter", "raise SystemExit")
    for ask in (edition_of, lambda game: worth_finding(game, 100)):
        with pytest.raises(GameFault, match="SystemExit"):
            ask(game)


def test_a_model_that_hangs_is_stopped(pig_with):
    game = pig_with("sleeper", "def values(states):\n    time.sleep(20)")
    with pytest.raises(GameFault, match="still running here after 5 seconds"):
        edition_of(game)
