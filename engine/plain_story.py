"""The story of a game that brings none: its steps as they are spelled, and a grid or text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from engine.game import Game
from engine.log import Log, moments
from engine.outcome import finishes
from engine.state import CHANCE, LIMIT, USUAL_REASONS, Result, State
from engine.telling import NAMES, Story, Telling, listed


class Board(NamedTuple):
    """`number` counts the steps or rounds so far. `views` has one seat's view, or every seat's."""

    number: int
    grid: list[list[Any]] | None
    text: str
    views: list[Mapping[str, Any]]

    def drawn(self, *, with_views: bool) -> dict[str, Any]:
        return {"grid": self.grid, "text": self.text} | (
            {"views": self.views} if with_views else {}
        )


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
    """A position in words: the state as it prints itself, unless that could tell a secret."""
    if game.text:
        return game.text(view)
    if game.can_sample and not game.has_secrets:
        state = game.state_from_view(view, Random(0))
        if type(state).__str__ is not State.__str__:
            return str(state)
    shown = [(key, value) for key, value in view.items() if key != "grid"]
    return "\n".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in shown)


class _Teller:
    def __init__(self, game: Game, log: Log, first_frame: int) -> None:
        self.opening: int = log["opening"] if type(log.get("opening")) is int else 0
        self._game = game
        self._log = log
        self._first_frame = first_frame

    def board(self, views: Iterator[Mapping[str, Any]], before: Board | None) -> Board:
        seen = [*views] if self._game.has_secrets else [next(views)]
        number = before.number + 1 if before else self._first_frame
        # A paragraph that all the seats see alike is shown once.
        paragraphs = [as_text(self._game, view).split("\n\n") for view in seen]
        shared = [part for part in paragraphs[0] if all(part in each for each in paragraphs)]
        own = [part for each in paragraphs for part in each if part not in shared]
        return Board(number, seen[0].get("grid"), "\n\n".join([*shared, *own]), seen)

    def chapter(self, before: Board) -> str:
        turn = self._turns[before.number] if before.number < len(self._turns) else 1
        return f"{'Round' if self._at_once else 'Turn'} {turn}" if turn else "Opening"

    def tell(self, before: Board, step: str | Mapping[int, str], after: Board) -> Telling:
        words, actor = self._game.words, self._moments[before.number][0]["actor"]
        sentence = words(before.views[0], step, after.views[0]) if words else None
        moves = {actor: step} if isinstance(step, str) else step
        sentence = sentence or " ".join(_spelled(*move) for move in moves.items())
        return Telling(sentence, "" if self._turns[before.number] else "opening")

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

    @cached_property
    def _at_once(self) -> bool:
        return self._game.at_once

    @cached_property
    def _moments(self) -> list[list[Log]]:
        return moments(self._log)

    @cached_property
    def _turns(self) -> list[int]:
        """For each step or round, its turn. That of the opening is 0."""
        ends = accumulate(map(len, self._moments))
        opening = sum(end <= self.opening for end in ends)
        actors = [steps[0]["actor"] for steps in self._moments[opening:]]
        each_anew = self._at_once or self._game.seats == 1
        return [0] * opening + _turn_numbers(actors, each_anew=each_anew)


def _spelled(actor: int, step: str) -> str:
    # A word joiner, which cannot be seen, keeps a `{0}` that a bot wrote from becoming a name.
    step = re.sub(r"\{(?=\d\})", "{\u2060", step)
    return f"{'Chance' if actor == CHANCE else NAMES[actor]}: {step}."


def _figure(score: float | None) -> str:
    return f"{round(score or 0, 4):,}".removesuffix(".0")


def _turn_numbers(actors: Sequence[int], *, each_anew: bool) -> list[int]:
    """For each step, its turn. A new one begins when another seat acts, or with `each_anew` any."""
    turns, turn, mover = [], 1, CHANCE
    for actor in actors:
        if actor != CHANCE and (each_anew or actor != mover):
            turn += mover != CHANCE
            mover = actor
        turns.append(turn)
    return turns
