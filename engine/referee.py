"""The loop of a match: roll the dice, ask each seat in turn, and write the log."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from engine.dice import Dice
from engine.game import Game
from engine.log import FORMAT, Log
from engine.state import CHANCE
from engine.turn import Event, Turn, View

Player = Callable[[Turn], object]

_FAILINGS = {
    "illegal": "did not answer with a legal action",
    "timeout": "ran out of time",
    "crash": "crashed",
    "memory": "ran out of memory",
}


class Forfeit(Exception):
    """A player raises this to lose. `error` is for the bot's owner, and never enters the log."""

    def __init__(self, reason: str, error: str = "") -> None:
        super().__init__(reason, error)
        self.reason = reason
        self.error = error


def chosen_action(answer: object, actions: Sequence[str]) -> str | None:
    """The action that an answer names, whatever its stray spaces and capitals."""
    if not isinstance(answer, str):
        return None
    action = " ".join(str.split(answer)).lower()
    return action if action in actions else None


class Referee:
    """One match. `Referee(game, seed).play([act, act])` plays it and returns its log."""

    def __init__(self, game: Game, seed: str) -> None:
        self.game = game
        self.seed = seed
        self.steps: list[dict[str, Any]] = []
        self._state = game.new_state()
        self._unseen: list[list[Event]] = [[], []]

    def play(self, players: Sequence[Player]) -> Log:
        """Play until the rules or a forfeit end the match. A player's other errors pass through."""
        state, dice = self._state, Dice(self.seed)
        while (actor := state.actor) is not None:
            try:
                step = dice.roll(state) if actor == CHANCE else self._ask(players[actor], actor)
            except Forfeit as forfeit:
                return self.forfeit(actor, forfeit.reason)
            for seat, events in enumerate(self._unseen):
                events.append((actor, state.seen_by(seat, step)))
            state.apply(step)
            self.steps.append({"actor": actor, "action": step})
        assert state.result is not None
        return self._log(state.result.winner, state.result.reason, state.result.detail)

    def forfeit(self, seat: int, reason: str, *, loading: bool = False) -> Log:
        """The log of the match as `seat` loses it here."""
        when = " while loading" if loading else ""
        return self._log(1 - seat, reason, f"The bot in seat {seat} {_FAILINGS[reason]}{when}.")

    def _ask(self, player: Player, seat: int) -> str:
        actions = self._state.actions()
        events, self._unseen[seat] = self._unseen[seat], []
        get_view = partial(self._view, seat, len(self.steps))
        answer = player(Turn(self.game, seat, list(actions), events, get_view))
        action = chosen_action(answer, actions)
        if action is None:
            raise Forfeit("illegal")
        return action

    def _view(self, seat: int, steps_played: int) -> View:
        if steps_played == len(self.steps):
            return self._state.view(seat)
        # Replaying for the rare bot that looks back spares a copy at every decision of the rest.
        past = self.game.new_state()
        for step in self.steps[:steps_played]:
            past.apply(step["action"])
        return past.view(seat)

    def _log(self, winner: int | None, reason: str, detail: str | None) -> Log:
        return {
            "format": FORMAT,
            "game": self.game.name,
            "rules": self.game.rules,
            "seed": self.seed,
            "players": [{}, {}],
            "steps": self.steps,
            "result": {"winner": winner, "reason": reason} | ({"detail": detail} if detail else {}),
        }
