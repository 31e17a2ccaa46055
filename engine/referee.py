"""The course of a match: roll the dice, ask each seat in turn, and write the log."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Self

from engine.dice import Dice, opening_steps
from engine.game import Game
from engine.log import FAILINGS, FORMAT, RESIGNED, Log
from engine.state import CHANCE, IllegalAction, Result
from engine.turn import Event, Turn, View

Player = Callable[[Turn], object]


class Forfeit(Exception):
    """A player raises this to lose. `error` is for the bot's owner, and never enters the log."""

    def __init__(self, reason: str, error: str = "") -> None:
        super().__init__(reason, error)
        self.reason = reason
        self.error = error


def chosen_action(answer: object, actions: Sequence[str]) -> str | None:
    """The action that an answer names. Stray spaces and capitals pass, if only one action fits."""
    if type(answer) is str and answer in actions:
        return answer
    if not isinstance(answer, str):
        return None
    spaced = " ".join(str.split(answer))
    fitting = [action for action in actions if " ".join(action.split()).lower() == spaced.lower()]
    if len(fitting) > 1:
        fitting = [action for action in fitting if " ".join(action.split()) == spaced]
    return fitting[0] if len(fitting) == 1 else None


class Referee:
    """One match. `Referee(game, seed).play([act, act])` plays it and returns its log.

    A match can also wait: `resume` rebuilds it from its steps, and `act` takes one action.
    With `opening=False` the seats choose even those first actions that the game leaves to the seed.
    """

    def __init__(self, game: Game, seed: str, *, opening: bool = True) -> None:
        self.game = game
        self.seed = seed
        self.steps: list[dict[str, Any]] = []
        self.result: Result | None = None
        self._state = game.new_state()
        self._dice = Dice(seed)
        self._opening = opening_steps(game.new_state, seed, game.opening if opening else 0)
        self._unseen: list[list[Event]] = [[], []]

    @classmethod
    def resume(
        cls, game: Game, seed: str, steps: Iterable[Mapping[str, Any]] = (), *, opening: bool = True
    ) -> Self:
        """The match after these of its `steps`, with the dice rolled up to the next decision.

        Raises IllegalAction if the rules or the seed do not allow them.
        """
        referee = cls(game, seed, opening=opening)
        referee._roll()
        for number, step in enumerate(steps):
            if number == len(referee.steps):
                referee.act(step["action"])
            if referee.steps[number]["action"] != step["action"]:
                raise IllegalAction(f"Step {number + 1} is not the one that the seed gives.")
            referee.steps[number] = dict(step)
        return referee

    @property
    def actor(self) -> int | None:
        """The seat that a resumed match waits for, or None once it has its `result`."""
        return None if self.result else self._state.actor

    def actions(self) -> list[str]:
        """What that seat may do."""
        return [] if self.result else self._state.actions()

    def view(self, seat: int, steps_played: int | None = None) -> View:
        """What a seat may know now, or knew after so many steps."""
        if steps_played in (None, len(self.steps)):
            return self._state.view(seat)
        # Replaying for the rare bot that looks back spares a copy at every decision of the rest.
        past = self.game.new_state()
        for step in self.steps[:steps_played]:
            past.apply(step["action"])
        return past.view(seat)

    def turn(self) -> Turn:
        """The decision that the match waits for, as a bot is handed it."""
        seat = self.actor
        if seat is None or seat == CHANCE:
            raise ValueError("No seat is to act.")
        return self._turn(seat, self._state.actions())

    def past_turns(self, seat: int) -> Iterator[tuple[Turn, str]]:
        """Each decision that a seat has had, with its action: to bring a new process up to date."""
        again = self.resume(self.game, self.seed, opening=bool(self._opening))
        while len(again.steps) < len(self.steps):
            action = self.steps[len(again.steps)]["action"]
            if again.actor == seat:
                yield again.turn(), action
            again.act(action)

    def act(self, answer: object) -> None:
        """Take the waiting seat's action, and roll up to the next decision. Or IllegalAction."""
        seat, actions = self.actor, self.actions()
        if seat is None:
            raise IllegalAction("The match is over.")
        action = chosen_action(answer, actions)
        if action is None:
            raise self._state.illegal(answer)
        self._decide(seat, action)

    def play(self, players: Sequence[Player]) -> Log:
        """Play until the rules or a forfeit end the match. A player's other errors pass through."""
        self._roll()
        while not self.result and (seat := self._state.actor) is not None:
            actions = self._state.actions()
            try:
                action = chosen_action(players[seat](self._turn(seat, actions)), actions)
            except Forfeit as forfeit:
                return self.forfeit(seat, forfeit.reason)
            if action is None:
                return self.forfeit(seat, "illegal")
            self._decide(seat, action)
        return self.log()

    def forfeit(self, seat: int, reason: str, *, loading: bool = False) -> Log:
        """End the match as the bot in `seat` fails, and give its log."""
        when = " while loading" if loading else ""
        detail = f"The bot in seat {seat} {FAILINGS[reason]}{when}."
        return self._end(Result(1 - seat, reason, detail))

    def resign(self, seat: int) -> Log:
        """End the match as a seat gives up, whoever is to act, and give its log."""
        return self._end(Result(1 - seat, RESIGNED))

    def log(self) -> Log:
        """The match so far, secrets and seed included. Its `result` is None until it is over."""
        opening = {"opening": len(self._opening)} if self._opening and self.steps else {}
        return {
            "format": FORMAT,
            "game": self.game.name,
            "rules": self.game.rules,
            **self.game.log_notes,
            "seed": self.seed,
            **opening,
            "players": [{}, {}],
            "steps": self.steps,
            "result": self.result and _logged(self.result),
        }

    def _end(self, result: Result) -> Log:
        if self.result:
            raise IllegalAction("The match is over.")
        self.result = result
        return self.log()

    def _turn(self, seat: int, actions: list[str]) -> Turn:
        """With copies of both lists, since a player may change them."""
        get_view = partial(self.view, seat, len(self.steps))
        return Turn(self.game, seat, actions[:], self._unseen[seat][:], get_view)

    def _decide(self, seat: int, action: str) -> None:
        self._unseen[seat] = []
        self._take(seat, action)
        self._roll()

    def _roll(self) -> None:
        """Take every step that the seed decides, up to the next decision or the end."""
        state = self._state
        while (actor := state.actor) is not None and not self.result:
            if len(self.steps) < len(self._opening):
                self._take(actor, self._opening[len(self.steps)])
            elif actor == CHANCE:
                self._take(actor, self._dice.roll(state))
            else:
                return

    def _take(self, actor: int, step: str) -> None:
        state = self._state
        self._unseen[0].append((actor, state.seen_by(0, step)))
        self._unseen[1].append((actor, state.seen_by(1, step)))
        state.apply(step)
        self.steps.append({"actor": actor, "action": step})
        self.result = state.result


def _logged(result: Result) -> Log:
    detail = {"detail": result.detail} if result.detail else {}
    return {"winner": result.winner, "reason": result.reason, **detail}
