"""A replay as the JSON that the viewer draws. Needs no Django."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from engine import CHANCE, apart
from engine.frames import Clocks, Frame, frames, player_names, players, story_of
from engine.log import Log, game_of, moments
from engine.outcome import finishes
from engine.telling import Mark, Story, percent

Json = dict[str, Any]

# The frames of a longer match keep a reader waiting.
QUICK_STEPS = 600
_STAND_IN = {"stand-in": "A stand-in takes over"}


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
    reader owns. A seat's replay leaves out the others' reports, which may tell their secrets.
    A frame is one step, or one round of moves at once. They begin at number `start`, and the
    first of them has the whole board.
    With a `glimpse`, a long match gives only the frame of that number, and says so.
    """
    return apart.with_log(_replay_data, log, reports, seat, start, glimpse)


def _replay_data(
    log: Log,
    reports: Mapping[int, Mapping[str, Any]] | None,
    seat: int | None,
    start: int,
    glimpse: int | None,
) -> Json:
    game, story, result = game_of(log), story_of(log), log["result"]
    short_names = player_names(log | {"players": [{"name": p.get("name")} for p in players(log)]})
    steps_by_frame = moments(log)
    stand_ins = _stand_ins(steps_by_frame) if game.has_stand_ins else {}
    if glimpse is not None and is_long(len(log["steps"])):
        start, reports = min(glimpse, len(steps_by_frame)), None
        # A seat that was not told of every step has fewer frames.
        told = [next(frames(log, seat, start=start), None) or next(frames(log, seat))]
    else:
        told, glimpse = list(frames(log, seat, start=start)), None
    ends = [frame.played for frame in told if frame.moves]
    is_whole = start == 0 and glimpse is None
    told = [_marked(frame, number, stand_ins) for number, frame in enumerate(told, start)]
    return {
        **({} if glimpse is None else {"glimpse": True}),
        # Where a seat was not told of every step. While the match lasts, that is a secret.
        **({"played": ends} if result and is_whole and len(ends) < len(steps_by_frame) else {}),
        "title": game.title,
        "names": player_names(log),
        "short_names": short_names,
        "seat": seat,
        "winner": result and result["winner"],
        "finishes": result and [finish._asdict() for finish in finishes(game, result)],
        "ranked_by": game.ranked_by,
        "stand_ins": [stand_ins.get(each) for each in range(game.seats)],
        "secrets": game.has_secrets,
        "banks": [
            None if player.get("person") or player.get("connected") else Clocks(log).bank
            for player in players(log)
        ],
        "facts": {"names": short_names, **story.facts},
        "hints": story.hints,
        "marks": {**story.marks, **(_STAND_IN if stand_ins else {})},
        "lead": story.lead_measures if game.seats == 2 else "",
        "frames": [_packed(story, *pair) for pair in zip([None, *told], told, strict=False)],
        "reports": [
            {
                "seat": owned,
                # Frame 0 is the opening, and what a bot printed as it failed goes with the ending.
                "prints": [[bisect_right(ends, step) + 1, text] for step, text in report["prints"]],
                "error": report["error"],
            }
            for owned, report in sorted((reports or {}).items())
            if seat in (None, owned)
        ],
    }


def _stand_ins(steps_by_frame: Sequence[Sequence[Log]]) -> dict[int, int]:
    """For each seat that had a stand-in, the frame of its first step."""
    first: dict[int, int] = {}
    for number, steps in enumerate(steps_by_frame, start=1):
        for step in steps:
            if step.get("stand_in") is True and step["actor"] != CHANCE:
                first.setdefault(step["actor"], number)
    return first


def _marked(frame: Frame, number: int, stand_ins: Mapping[int, int]) -> Frame:
    marks = [Mark("stand-in", seat) for seat, first in stand_ins.items() if first == number]
    if not marks:
        return frame
    return frame._replace(telling=frame.telling._replace(marks=[*frame.telling.marks, *marks]))


def _packed(story: Story, before: Frame | None, frame: Frame) -> Json:
    """A frame without what is empty, and with only what has changed of its chapter and board."""
    packed = {
        "words": frame.telling.words,
        "hint": frame.telling.hint,
        "marks": frame.telling.marks,
        "scene": frame.telling.scene,
        "chapter": None if before and before.chapter == frame.chapter else frame.chapter,
        "board": _changes(story.drawn(before.board) if before else {}, story.drawn(frame.board)),
        "odds": frame.odds and [frame.odds.question, *map(_rounded, frame.odds.outcomes)],
        "lead": round(frame.lead, 2),
        "actor": frame.actor,
        "movers": frame.movers,
        "step": frame.step,
        "ms": frame.ms,
        "clocks": {move.actor: move.clock for move in frame.moves if move.clock is not None},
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
