"""A tiny game without chance, as an operator would add it, change it and take it away."""

import pytest

from engine import registry

RULES = '''
"""Take one or two. Whoever takes the last one wins."""
from engine import SimpleState, simple_game

class Rules(SimpleState):
    def __init__(self):
        self.left = {heap}

    def legal_actions(self):
        return ["1", "2"][: self.left]

    def play(self, step):
        self.left -= int(step)
        if not self.left:
            self.end(self.actor)
        self.actor = 1 - self.actor

GAME = simple_game(Rules, name="heap", rules={rules}, opening=0)
'''


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """Call it to restart with the game `heap` beside Vanguard, or with `gone=True` without it."""

    def offer(*, heap=4, rules=1, gone=False):
        file = tmp_path / f"heap{heap}_{rules}.py"
        file.write_text(RULES.format(heap=heap, rules=rules))
        registry._loaded.pop("heap", None)
        registry._offer.cache_clear()
        monkeypatch.setenv("ESCALERA_GAMES", "vanguard" if gone else f"{file},vanguard")

    offer()
    return offer
