"""The games that `new-game --like` writes, one of each shape, and one that takes free text.

| kind         | seats | moves    | ranked by |                                   |
| `pig`        | 2     | in turn  | place     |                                   |
| `tron`       | 4     | at once  | place     | a seat that is out sits out       |
| `dilemma`    | 2     | at once  | score     | no chance                         |
| `liars-dice` | 3     | in turn  | place     | secrets, and no `sample_state()`  |
| `2048`       | 1     | in turn  | score     | the game's name is `twenty48`     |
| `auction`    | 8     | at once  | score     | `accepts` any of `bid 0`-`bid 99` |
"""

from pathlib import Path

import engine

KINDS = ("tron", "dilemma", "liars-dice", "2048")


def example_path(kind):
    """As text, for a command line or ESCALERA_GAMES."""
    ours = Path(__file__).parent if kind == "auction" else Path(engine.__file__).parent / "examples"
    return str(ours / f"{kind}.py")


def example(kind):
    """The `Game`, which `load_game` then finds too."""
    return engine.open_game(example_path(kind))
