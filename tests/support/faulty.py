"""A small game with a bug of the test's choosing, which three jumps in a row set off."""

RACE = """\
import time
from engine import SimpleState, simple_game

class Race(SimpleState):
    def __init__(self):
        self.total, self.jumps = 0, 0

    def legal_actions(self):
        return ["walk", "jump"]

    def play(self, step):
        self.total += 1
        self.jumps = self.jumps + 1 if step == "jump" else 0
        if self.jumps == 3:
            {play}
        if self.total == 6:
            self.end(self.actor)
        self.actor = 1 - self.actor

def words(before, step, after):
    if after["jumps"] == 3:
        {words}

GAME = simple_game(Race, name="{name}", words=words, opening=0)
"""


def race_with(folder, name, *, play="pass", words="pass"):
    path = folder / f"{name}.py"
    path.write_text(RACE.format(name=name, play=play, words=words))
    return path
