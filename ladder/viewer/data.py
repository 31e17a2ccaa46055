"""A replay as the JSON that the viewer draws. Needs no Django."""

from collections.abc import Mapping
from typing import Any

from engine.frames import Clocks, Frame, frames, player_names, players, story_of
from engine.log import Log, game_of
from engine.telling import Story, percent

Json = dict[str, Any]

# The frames of a longer match keep a reader waiting.
QUICK_STEPS = 600


def is_long(steps: int) -> bool:
    return steps >= QUICK_STEPS


def replay_data(
    log: Log,
    reports: Mapping[int, Mapping[str, Any]] | None = None,
    *,
    seat: int | None = None,
    start: int = 0,
    glimpse: int | None = None,
) -> Json:
    """The replay of a true log or of a match in progress, for the whole table or one seat.

    `reports` has `prints`, a list of (step index, text), and `error` for each seat that the
    reader owns. A seat's replay leaves out the other seat's report, which may tell its secrets.
    The frames begin at number `start`, and the first of them has the whole board.
    With a `glimpse`, a long match gives only the frame of that number, and says so.
    """
    game = game_of(log)
    story = story_of(log)
    ending = len(log["steps"]) + 1
    if glimpse is not None and is_long(len(log["steps"])):
        told, reports = [next(frames(log, seat, start=min(glimpse, ending - 1)))], None
    else:
        told, glimpse = list(frames(log, seat, start=start)), None
    return {
        **({} if glimpse is None else {"glimpse": True}),
        "title": game.title,
        "names": player_names(log),
        "seat": seat,
        "winner": log["result"] and log["result"]["winner"],
        "secrets": game.has_secrets,
        "banks": [None if player.get("person") else Clocks(log).bank for player in players(log)],
        "facts": story.facts,
        "hints": story.hints,
        "marks": story.marks,
        "lead": story.lead_measures,
        "frames": [_packed(story, *pair) for pair in zip([None, *told], told, strict=False)],
        "reports": [
            {
                "seat": owned,
                # Frame 0 is the opening, and what a bot printed as it failed goes with the ending.
                "prints": [[min(step + 1, ending), text] for step, text in report["prints"]],
                "error": report["error"],
            }
            for owned, report in sorted((reports or {}).items())
            if seat in (None, owned)
        ],
    }


def _packed(story: Story, before: Frame | None, frame: Frame) -> Json:
    """A frame without what is empty, and with only what has changed of its chapter and board."""
    packed = {
        **frame.telling._asdict(),
        "chapter": None if before and before.chapter == frame.chapter else frame.chapter,
        "board": _changes(story.drawn(before.board) if before else {}, story.drawn(frame.board)),
        "odds": frame.odds and [frame.odds.question, *map(_rounded, frame.odds.outcomes)],
        "lead": round(frame.lead, 2),
        "actor": frame.actor,
        "step": frame.step,
        "ms": frame.ms,
        "clock": frame.clock,
    }
    return {key: value for key, value in packed.items() if value or value == 0}


def _rounded(outcome: tuple[str, float, int | None]) -> tuple[str, str, float, int | None]:
    label, probability, seat = outcome
    return label, percent(probability), round(probability, 3), seat


def _changes(before: Json, after: Json) -> Json:
    """What to lay over `before` to get `after`, given that no key ever goes away."""
    return {
        key: _changes(before.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in after.items()
        if key not in before or (value is not before[key] and value != before[key])
    }
