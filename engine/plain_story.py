"""The story of a game that brings none: its steps as they are spelled, and a grid or text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from engine.game import Game
from engine.log import Log
from engine.state import CHANCE, LIMIT, USUAL_REASONS, Result, State
from engine.telling import NAMES, Story, Telling


class Board(NamedTuple):
    """`number` counts the steps so far. `views` has the one seat's view, or else both."""

    number: int
    grid: list[list[Any]] | None
    text: str
    views: list[Mapping[str, Any]]

    def drawn(self, *, with_views: bool) -> dict[str, Any]:
        return {"grid": self.grid, "text": self.text} | (
            {"views": self.views} if with_views else {}
        )


def plain_story(game: Game, log: Log, first_step: int = 0) -> Story:
    """The story of one match, whose first board is the one after so many steps."""
    teller = _Teller(game, log, first_step)
    hints = {"goal": game.summary}
    if teller.opening:
        hints["opening"] = (
            "This game has no chance, so the first moves are drawn by lot. The two matches of "
            "a pair begin alike, with the seats swapped."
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
    if not game.has_secrets:
        state = game.state_from_view(view, Random(0))
        if type(state).__str__ is not State.__str__:
            return str(state)
    shown = [(key, value) for key, value in view.items() if key != "grid"]
    return "\n".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in shown)


class _Teller:
    def __init__(self, game: Game, log: Log, first_step: int) -> None:
        self.opening: int = log["opening"] if type(log.get("opening")) is int else 0
        self._game = game
        self._first_step = first_step
        self._actors: list[int] = [step["actor"] for step in log["steps"]]
        self._turns = _turn_numbers(self._actors[self.opening :])

    def board(self, views: Iterator[Mapping[str, Any]], before: Board | None) -> Board:
        seen = [*views] if self._game.has_secrets else [next(views)]
        number = before.number + 1 if before else self._first_step
        text = "\n\n".join(as_text(self._game, view) for view in seen)
        return Board(number, seen[0].get("grid"), text, seen)

    def chapter(self, before: Board) -> str:
        if before.number < self.opening:
            return "Opening"
        number = before.number - self.opening
        return f"Turn {self._turns[number] if number < len(self._turns) else 1}"

    def tell(self, before: Board, step: str, after: Board) -> Telling:
        actor, words = self._actors[before.number], self._game.words
        sentence = words(before.views[0], step, after.views[0]) if words else None
        sentence = sentence or f"{'Chance' if actor == CHANCE else NAMES[actor]}: {step}."
        return Telling(sentence, "opening" if before.number < self.opening else "")

    def ending(self, _board: Board, result: Result) -> str:
        verdict = "A draw" if result.winner is None else f"{NAMES[result.winner]} wins"
        goes_without_saying = result.reason in (*USUAL_REASONS, LIMIT)
        if goes_without_saying:
            return f"{verdict}."
        return f"{verdict}: {self._game.reasons.get(result.reason, result.reason)}."


def _turn_numbers(actors: Sequence[int]) -> list[int]:
    """For each step, its turn. A new one begins whenever the other seat acts."""
    turns, turn, mover = [], 1, CHANCE
    for actor in actors:
        if actor not in (CHANCE, mover):
            turn += mover != CHANCE
            mover = actor
        turns.append(turn)
    return turns
