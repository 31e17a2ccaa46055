"""Games from outside the engine, as the manual writes them."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def _example(page, language, number=0):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)[number]


PIG = (ROOT / "engine/examples/pig.py").read_text()
CONNECT_FOUR = _example("adding-a-game.md", "python")
DRAWING = _example("game-reference.md", "js")
ENTRY_POINT = _example("game-reference.md", "toml")
ISLANDS = _example("../engine/games/nine_nations/nine-nations.md", "json", -1)

# Pig with a drawing, a style sheet and words of its own.
DRESSED_PIG = {
    "__init__.py": "from pathlib import Path\n"
    + PIG.replace(
        "rules=1)",
        """drawing=Path(__file__).parent / "pig.js",
        words=lambda before, step, after: f"{{{before['roller']}}} says {step}.")""",
    ),
    "pig.js": DRAWING,
    "pig.css": ".bar { stroke: rgb(1, 2, 3); }",
}


def islands(**changes):
    return json.dumps(json.loads(ISLANDS) | changes)


def write(path, content):
    """A file from text, or a folder from {name: text}. Gives its path as text."""
    if isinstance(content, dict):
        path.mkdir(parents=True)
        for name, text in content.items():
            write(path / name, text)
    else:
        path.write_text(content, encoding="utf-8")
    return str(path)
