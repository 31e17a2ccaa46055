"""An analysis in words, which pages and commands both show. `{0}` and `{1}` are the players."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from engine.frames import story_of
from engine.log import Log, game_of
from engine.outcome import RESIGNED
from engine.telling import NAMES, listed
from engine.value_model import Step, after

_FORFEITS = {RESIGNED: "resignation", "crash": "crash"}


def summary(analysis: Mapping[str, Any], reason: str) -> str:
    """How the winner's chance came to 100%, in whole numbers that add up."""
    side = int(analysis["score"] < 0.5)
    start, luck, forfeit, end = (
        round(100 * analysis[key]) * (-1 if side else 1)
        for key in ("start", "luck", "forfeit", "score")
    )
    start, end = start + 100 * side, end + 100 * side
    parts = [f"{luck:+}% by luck", f"{end - start - luck - forfeit:+}% by play"]
    if analysis["forfeit"]:
        parts.append(f"{forfeit:+}% by {NAMES[1 - side]}'s {_FORFEITS.get(reason, 'forfeit')}")
    to = "100%" if end == 100 else "a draw, which counts as 50%"
    return f"{NAMES[side]} went from {start}% chance to {to}: {listed(parts)}."


def add_better_moves(log: Log, steps: Sequence[Step], rows: Sequence[dict[str, Any]]) -> None:
    """Give each row that has a loss its best action as a sentence, and as the game previews it."""
    game, story, board = game_of(log), story_of(log), None
    seats = range(game.seats)
    for (state, _), row in zip(steps, rows, strict=True):
        board = story.board(map(state.view, seats), board)
        if not row.get("loss") or state.actor is None:
            continue
        then = story.board(map(after(state, row["best"]).view, seats), board)
        # Later sentences tell what would have come of it, which the player could not know.
        row["better"] = re.split(r"(?<=\.) ", story.tell(board, row["best"], then).words)[0]
        if preview := game.preview and game.preview(state.view(state.actor), row["best"]):
            row["preview"] = json.loads(json.dumps(preview))
