"""The story of a game that brings none: its steps as they are spelled, and a grid or text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise
from random import Random
from typing import Any, NamedTuple

from engine.game import Game
from engine.grid import grid_lines
from engine.log import Log, moments
from engine.outcome import finishes
from engine.state import CHANCE, LIMIT, USUAL_REASONS, Result, State
from engine.telling import NAMES, Story, Telling, listed, with_names

_LABELS = ("row_labels", "column_labels")
_NOT_SHOWN = ("grid", *_LABELS, "top_seat", "seat", "actor", "result", "steps_played")
_LONGEST_CAPTION = 70  # letters in a line


class Board(NamedTuple):
    """`number` counts the steps or rounds so far. `views` has one seat's view, or every seat's.

    The viewer draws the grid above its caption, or else the text. Both may have `{0}` for a player.
    """

    number: int
    grid: list[list[Any]] | None
    caption: str
    text: str
    views: list[Mapping[str, Any]]

    def drawn(self, *, with_views: bool) -> dict[str, Any]:
        labels = [_labels(self.views[0].get(key)) for key in _LABELS]
        drawn: dict[str, Any] = {
            "grid": self.grid,
            "labels": labels,
            "caption": self.caption,
            "text": self.text,
        }
        if "top_seat" in self.views[0]:
            drawn["top_seat"] = self.views[0]["top_seat"]
        return drawn | {"views": self.views} if with_views else drawn


def plain_story(game: Game, log: Log, first_frame: int = 0) -> Story:
    """The story of one match, whose first board is that of the frame with that number."""
    teller = _Teller(game, log, first_frame)
    hints = {"goal": game.summary}
    if teller.opening:
        hints["opening"] = (
            "This game has no chance, so the first moves are drawn by lot. The matches of "
            "one seed begin alike, with the players in other seats."
        )
    return Story(
        board=teller.board,
        drawn=lambda board: board.drawn(with_views=game.drawing is not None),
        chapter=teller.chapter,
        tell=teller.tell,
        ending=teller.ending,
        hints=hints,
    )


def as_text(game: Game, view: Mapping[str, Any]) -> str:
    """A position for a terminal."""
    return with_names(_text(game, [view]), [f"Seat {seat}" for seat in range(game.seats)])


def _text(game: Game, views: Sequence[Mapping[str, Any]]) -> str:
    """The game's own text, or the state as it prints itself unless that could tell a secret."""
    if game.text:
        # A paragraph that all the seats see alike is shown once.
        paragraphs = [game.text(view).split("\n\n") for view in views]
        shared = [part for part in paragraphs[0] if all(part in each for each in paragraphs)]
        own = [part for each in paragraphs for part in each if part not in shared]
        return "\n\n".join([*shared, *own] if len(views) > 1 else paragraphs[0])
    if game.can_sample and not game.has_secrets:
        state = game.state_from_view(views[0], Random(0))
        if type(state).__str__ is not State.__str__:
            return str(state)
    return "\n".join([*grid_lines(views[0].get("grid"), game.seats), *_lines(views)])


def _lines(views: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """A line for each part of the views, or one for each seat where they differ."""
    for key in dict.fromkeys(key for view in views for key in view if key not in _NOT_SHOWN):
        name = key.replace("_", " ")
        values = [json.dumps(view.get(key), ensure_ascii=False) for view in views]
        if len(set(values)) == 1:
            yield f"{name}: {values[0]}"
        else:
            yield from (f"{NAMES[seat]} sees {name}: {value}" for seat, value in enumerate(values))


def _labels(given: object) -> list[str]:
    return [*map(str, given)] if isinstance(given, list | str) else []


def _shortened(line: str) -> str:
    """Without its middle, since a list that grows has its news at the end."""
    half = _LONGEST_CAPTION // 2
    return line if len(line) <= _LONGEST_CAPTION else f"{line[: half - 1]}…{line[-half:]}"


class _Turn(NamedTuple):
    number: int
    seat: int | None


class _Teller:
    def __init__(self, game: Game, log: Log, first_frame: int) -> None:
        self.opening: int = log["opening"] if type(log.get("opening")) is int else 0
        self._game = game
        self._log = log
        self._first_frame = first_frame
        self._state, self._taken = game.new_state(), 0

    def board(self, views: Iterator[Mapping[str, Any]], before: Board | None) -> Board:
        seen = [*views] if self._game.has_secrets else [next(views)]
        number = before.number + 1 if before else self._first_frame
        grid = seen[0].get("grid")
        caption = "\n".join(map(_shortened, _lines(seen))) if grid and not self._game.text else ""
        # OpenSpiel prints a whole table in a few lines, where its seats' views would fill pages.
        is_printed = len(seen) > 1 and "openspiel" in self._game.log_notes
        text = str(self._state_at(number)) if is_printed else _text(self._game, seen)
        return Board(number, grid, caption, text, seen)

    def chapter(self, before: Board) -> str:
        turn = self._turns[before.number].number if before.number < len(self._turns) else 1
        return f"{'Round' if self._at_once else 'Turn'} {turn}" if turn else "Opening"

    def tell(self, before: Board, step: str | Mapping[int, str], after: Board) -> Telling:
        words, actor = self._game.words, self._moments[before.number][0]["actor"]
        sentence = words(before.views[0], step, after.views[0]) if words else None
        moves = {actor: step} if isinstance(step, str) else step
        sentence = sentence or " ".join(_spelled(*move) for move in moves.items())
        turn = self._turns[before.number]
        # A secret deal may be for any seat, and a round's dice are everybody's.
        is_own_roll = actor == CHANCE and not (self._game.has_secrets or self._at_once)
        hint = "" if turn.number else "opening"
        return Telling(sentence, hint, seat=turn.seat if is_own_roll else None)

    def ending(self, _board: Board, result: Result) -> str:
        game, finished = self._game, finishes(self._game, self._log["result"])
        goes_without_saying = result.reason in (*USUAL_REASONS, LIMIT)
        why = "" if goes_without_saying else f": {game.reasons.get(result.reason, result.reason)}"
        order = sorted(range(game.seats), key=lambda seat: finished[seat].place)
        stayed = [seat for seat in order if not finished[seat].forfeit]
        top = [NAMES[seat] for seat in stayed if finished[seat].place == 1]
        if game.ranked_by == "score" or not top:
            verdict = "The match is over"
        elif len(top) == 1:
            verdict = f"{top[0]} wins"
        else:
            verdict = "A draw" if len(top) == game.seats else f"{listed(top)} share first place"
        scores = [f"{NAMES[seat]} scores {_figure(finished[seat].score)}" for seat in stayed]
        return f"{verdict}{why}.{f' {listed(scores)}.' if result.scores and scores else ''}"

    def _state_at(self, number: int) -> State:
        """After so many steps or rounds, which is never fewer than the last time."""
        for steps in self._moments[self._taken : number]:
            for step in steps:
                self._state.apply(step["action"])
        self._taken = number
        return self._state

    @cached_property
    def _at_once(self) -> bool:
        return self._game.at_once

    @cached_property
    def _moments(self) -> list[list[Log]]:
        return moments(self._log)

    @cached_property
    def _turns(self) -> list[_Turn]:
        """For each step or round, its turn. That of the opening is 0."""
        ends = accumulate(map(len, self._moments))
        opening = sum(end <= self.opening for end in ends)
        actors = [steps[0]["actor"] for steps in self._moments[opening:]]
        each_anew = self._at_once or self._game.seats == 1
        return [*[_Turn(0, None)] * opening, *_turns(actors, each_anew=each_anew)]


def _spelled(actor: int, step: str) -> str:
    # A word joiner, which cannot be seen, keeps a `{0}` that a bot wrote from becoming a name.
    step = re.sub(r"\{(?=\d\})", "{\u2060", step)
    return f"{'Chance' if actor == CHANCE else NAMES[actor]}: {step}."


def _figure(score: float | None) -> str:
    return f"{round(score or 0, 4):,}".removesuffix(".0")


def _turns(actors: Sequence[int], *, each_anew: bool) -> Iterator[_Turn]:
    """For each step, its turn. A new one begins when another seat acts, or with `each_anew` any.

    Where chance begins the match and comes between any two seats, a turn begins with its roll.
    """
    begin_with_rolls = (
        not each_anew
        and CHANCE in actors[:1]
        and all(one == other or CHANCE in (one, other) for one, other in pairwise(actors))
    )
    number, mover = 1, None
    for index, actor in enumerate(actors):
        owner: int | None = actor
        if actor == CHANCE and begin_with_rolls:
            # Past the last step, the turn is that of a seat which has yet to act.
            owner = next((seat for seat in islice(actors, index, None) if seat != CHANCE), None)
        if owner != CHANCE and (each_anew or owner != mover):
            number += mover is not None
            mover = owner
        yield _Turn(number, mover)
