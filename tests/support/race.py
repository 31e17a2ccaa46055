"""A short game with a drawing, words, a house bot and a starter, as a teacher would edit it."""

RULES = '''
"""Add one or two. Whoever reaches the goal wins."""
from pathlib import Path

from engine import SimpleState, simple_game

HERE = Path(__file__).parent
{goal_line}


class Race(SimpleState):
    def __init__(self):
        self.total, self.goal = 0, GOAL

    def legal_actions(self):
        return ["1", "2"]

    def play(self, step):
        self.total += int(step)
        if self.total >= self.goal:
            self.end(self.actor)
        self.actor = 1 - self.actor


GAME = simple_game(
    Race,
    name="race",
    rules={rules},
    opening=0,
    words=lambda before, step, after: f"{{after['total']}} of {goal}.",
    drawing=HERE / "race.js",
    house_bots={{"greedy": HERE / "greedy.py"}},
    starter=HERE / "bot.py",
)
'''
DRAWING = """
import {{ svg }} from "../dom.js";
import {{ LABEL }} from "./race/label.js";
export const VIEW_BOX = "0 0 720 400";
export const draw = () => [svg("text.label", {{ x: 300, y: 200 }}, LABEL + " {goal}")];
"""
# It crashes under any other rules, so it shows which ones the sandbox had.
GREEDY = """
from engine import load_game

def act(turn):
    assert turn.view["goal"] == turn.sample_state().goal == {goal}
    assert load_game(turn.game).new_state().goal == {goal}
    return "2"
"""


def write(folder, *, rules=1, goal=5, label="Race to", as_package=False):
    """Write it, or edit it in place. Gives its source."""
    goal_line = f"from {folder.name}.goal import GOAL" if as_package else f"GOAL = {goal}"
    code = folder / ("__init__.py" if as_package else "race.py")
    files = {
        code.name: RULES.format(rules=rules, goal=goal, goal_line=goal_line),
        "goal.py": f"GOAL = {goal}\n",
        "race.js": DRAWING.format(goal=goal),
        "race.css": ".label { fill: rgb(1, 2, 3); }",
        "race/label.js": f"export const LABEL = {label!r};",
        "greedy.py": GREEDY.format(goal=goal),
        "bot.py": "def act(turn):\n    return '1'\n",
    }
    (folder / "race").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return str(folder if as_package else code)
