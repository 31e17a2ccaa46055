"""The course of a match: roll the dice, ask the seats, and write the log.

A match is a row of rounds and chance steps. In a game of turns, a round asks one seat. The answers
of a round are held until the last is in, so until then nothing that any seat can see has changed.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

from engine.dice import Dice, opening_steps, stand_in_action
from engine.faults import failed, mistake_at, raised_by
from engine.game import Game
from engine.log import FORMAT, Log, logged_result
from engine.outcome import FAILINGS, RESIGNED
from engine.sources import Mistake
from engine.state import CHANCE, IllegalAction, Result, is_accepted, not_legal, round_of
from engine.turn import UNSEEN, Event, Turn, View

Player = Callable[[Turn], object]
Step = dict[str, Any]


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
    A mistake in the rules raises GameFault, after which the referee is of no more use.
    """

    def __init__(self, game: Game, seed: str, *, opening: bool = True) -> None:
        self.game = game
        self.seed = seed
        self.steps: list[Step] = []
        """Whole rounds only."""
        self.forfeits: dict[int, str] = {}
        """The reason of each seat for which a stand-in plays."""
        self.result: Result | None = None
        try:
            self._state = game.new_state()
            self._opening = opening_steps(game.new_state, seed, game.opening if opening else 0)
        except Exception as error:
            raise raised_by(game, error) from error
        self._dice = Dice(seed)
        self._unseen: dict[int, list[Event]] = {seat: [] for seat in range(game.seats)}
        self._untold: dict[int, set[int]] = {}  # the seats that never hear of a step, by its index
        self._round: dict[int, list[str]] = {}  # each seat that is asked, with its actions
        self._answers: dict[int, Step] = {}

    @classmethod
    def resume(
        cls,
        game: Game,
        seed: str,
        steps: Iterable[Mapping[str, Any]] = (),
        forfeits: Mapping[Any, str] | None = None,
        *,
        opening: bool = True,
    ) -> Self:
        """The match after its `steps` and then its `held` ones, waiting for the next decision.

        Raises IllegalAction if the rules or the seed do not allow them.
        """
        referee = cls(game, seed, opening=opening)
        referee.forfeits = {int(seat): reason for seat, reason in (forfeits or {}).items()}
        referee._roll()
        for number, step in enumerate(steps):
            if number >= len(referee.steps):
                referee._hold({**step, "action": referee._checked(step["action"], step["actor"])})
            elif referee.steps[number]["action"] != step["action"]:
                raise IllegalAction(f"Step {number + 1} is not the one that the seed gives.")
        referee._stand_in()
        return referee

    @property
    def waiting(self) -> list[int]:
        """The seats that have yet to answer in this round. They may do so in any order."""
        return [seat for seat in self._round if seat not in self._answers]

    @property
    def actor(self) -> int | None:
        """The first of those, or None once the match has its `result`."""
        for seat in self._round:
            if seat not in self._answers:
                return seat
        return None

    @property
    def held(self) -> list[Step]:
        """The answers of this round so far. They are secret, and in no log yet."""
        return [*self._answers.values()]

    def steps_known(self, seat: int | None = None) -> int:
        """How many steps a seat knows to have been played. By default, how many all of them do."""
        untold = sum(seat is None or seat in seats for seats in self._untold.values())
        return len(self.steps) - untold

    def step_of(self, seat: int) -> int:
        """The index in `steps` that a seat's action of this round will have."""
        return len(self.steps) + bisect_left([*self._round], seat)

    def actions(self, seat: int | None = None) -> list[str]:
        """What a seat may do, by default the `actor`. Nothing, unless the match waits for it."""
        seat = self.actor if seat is None else seat
        return self._round[seat][:] if seat in self._round and seat not in self._answers else []

    def view(self, seat: int, steps_played: int | None = None) -> View:
        """What a seat may know now, or knew after so many steps."""
        state = self._state
        if steps_played is not None and steps_played < len(self.steps):
            # Replaying for the rare bot that looks back spares a copy at every other decision.
            state = self.game.new_state()
            for step in self.steps[:steps_played]:
                state.apply(step["action"])
        try:
            return state.view(seat)
        except Exception as error:
            raise raised_by(self.game, error) from error

    def turn(self, seat: int | None = None) -> Turn:
        """A decision that the match waits for, as a bot is handed it. By default the `actor`'s."""
        seat = self.actor if seat is None else seat
        if seat not in self._round or seat in self._answers:
            raise ValueError("The match is not waiting for that seat.")
        get_view = partial(self.view, seat, len(self.steps))
        # With copies of both lists, since a player may change them.
        return Turn(self.game, seat, self._round[seat][:], self._unseen[seat][:], get_view)

    def past_turns(self, seat: int) -> Iterator[tuple[Turn, str]]:
        """Each decision that a seat has made, with its action: to bring a new process up to date.

        The last may be of a held answer.
        """
        again = self.resume(self.game, self.seed, opening=bool(self._opening))
        for step in again.retrace([*self.steps, *self.held]):
            if step["actor"] == seat and not step.get("stand_in"):
                yield again.turn(seat), step["action"]

    def retrace(self, steps: Iterable[Step]) -> Iterator[Step]:
        """Take a true match's steps from its start, and yield each answer before taking it."""
        for number, step in enumerate(steps):
            if number >= len(self.steps):  # or else the seed has decided it already
                yield step
                self._hold(step)

    def legal(self, answer: object, seat: int) -> str | None:
        """The action that the answer of a waiting seat names, or None if it is not legal."""
        actions, accepts = self._round[seat], self.game.accepts
        if accepts and isinstance(answer, str):
            text = str.__str__(answer)  # plain text, whatever class the answer has
            if text not in actions and is_accepted(accepts, self._state, seat, text):
                return text
        return chosen_action(answer, actions)

    def act(self, answer: object, seat: int | None = None, *, ms: float | None = None) -> None:
        """Take a seat's action, by default the `actor`'s, and go on as far as the match can.

        Or raise IllegalAction, and change nothing. `ms` is how long the seat took, for the log.
        """
        seat = self.actor if seat is None else seat
        step: Step = {"actor": seat, "action": self._checked(answer, seat)}
        if ms is not None:
            step["ms"] = ms
        self._hold(step)
        self._stand_in()

    def start(self) -> None:
        """Go on to the first decision. A seat that failed to load must have forfeited by then."""
        if not (self._round or self.result):
            self._roll()
            self._stand_in()

    def play(self, players: Sequence[Player]) -> Log:
        """Play to the end, with a player for each seat. Errors other than Forfeit pass through."""
        self.game.check_seats(len(players))
        self.start()
        while (seat := self.actor) is not None:
            try:
                action = self.legal(players[seat](self.turn(seat)), seat)
            except Forfeit as forfeit:
                self.forfeit(seat, forfeit.reason)
                continue
            if action is None:
                self.forfeit(seat, "illegal")
                continue
            self._hold({"actor": seat, "action": action})
            self._stand_in()
        return self.log()

    def forfeit(self, seat: int, reason: str, *, loading: bool = False) -> Log:
        """The bot in `seat` fails: the match ends, or a stand-in plays on. Gives the log so far."""
        when = " while loading" if loading else ""
        return self._leave(seat, reason, f"The bot in seat {seat} {FAILINGS[reason]}{when}.")

    def resign(self, seat: int) -> Log:
        """As `forfeit`, for a seat that gives up, whoever is to act."""
        return self._leave(seat, RESIGNED, None)

    def log(self) -> Log:
        """The match so far, secrets and seed included.

        Until it is over its `result` is None, and any `forfeits` stand beside that.
        """
        opening = {"opening": len(self._opening)} if self._opening and self.steps else {}
        gone = {str(seat): self.forfeits[seat] for seat in sorted(self.forfeits)}
        return {
            "format": FORMAT,
            "game": self.game.name,
            "rules": self.game.rules,
            **self.game.log_notes,
            "seed": self.seed,
            **opening,
            "players": [{} for _ in range(self.game.seats)],
            "steps": self.steps,
            **({"forfeits": gone} if gone and not self.result else {}),
            "result": self.result and logged_result(self.game, self.result, self.forfeits),
        }

    def _checked(self, answer: object, seat: int | None) -> str:
        if self.result:
            raise IllegalAction("The match is over.")
        if seat not in self._round or seat in self._answers:
            raise IllegalAction(f"The match is not waiting for seat {seat}.")
        action = self.legal(answer, seat)
        if action is None:
            raise not_legal(answer, self._round[seat])
        return action

    def _leave(self, seat: int, reason: str, detail: str | None) -> Log:
        if self.result:
            raise IllegalAction("The match is over.")
        if self.game.has_stand_ins:
            self.forfeits.setdefault(seat, reason)
            self._stand_in()
        else:
            # The steps end just before the decision that was not made.
            self.steps += [step for step in self.held if step["actor"] < min(self.waiting)]
            self.result, self._round, self._answers = Result(1 - seat, reason, detail), {}, {}
        return self.log()

    def _stand_in(self) -> None:
        """Act for the seats that have left, until the match waits only for the others."""
        while self.forfeits and (absent := self.forfeits.keys() & self.waiting):
            seat = min(absent)
            action = stand_in_action(self.seed, self.step_of(seat), self._round[seat])
            self._hold({"actor": seat, "action": action, "stand_in": True})

    def _hold(self, step: Step) -> None:
        """Take a legal answer. The last of a round sets the match going again."""
        self._answers[step["actor"]] = step
        if len(self._answers) == len(self._round):
            answers = []
            for seat in self._round:
                self._unseen[seat] = []
                answers.append(self._answers[seat])
            self._round, self._answers = {}, {}
            self._roll(answers)

    def _roll(self, answers: Sequence[Step] = ()) -> None:
        """Take these steps and then all that the seed decides, up to the next round or the end."""
        game, state, opening = self.game, self._state, self._opening
        try:
            for step in answers:
                self._take(step)
            while not state.result:
                if opening and len(self.steps) < len(opening):
                    self._take({"actor": state.actor, "action": opening[len(self.steps)]})
                elif state.actor == CHANCE:
                    self._take({"actor": CHANCE, "action": self._dice.roll(state)})
                else:
                    self._round = round_of(state, game.seats)
                    break
        except Exception as error:
            raise raised_by(game, error) from error
        if not self._round:
            self._finish()

    def _take(self, step: Step) -> None:
        state, actor, action = self._state, step["actor"], step["action"]
        for seat, events in self._unseen.items():
            if (seen := state.seen_by(seat, action)) != UNSEEN:
                events.append((actor, seen))
            elif seat != actor:
                self._untold.setdefault(len(self.steps), set()).add(seat)
        state.apply(action)
        self.steps.append(step)

    def _finish(self) -> None:
        game, state = self.game, self._state
        mistake = mistake_at(game, state)
        if mistake or not state.result:
            raise failed(game, mistake or Mistake("The match can neither go on nor end."))
        winner = logged_result(game, state.result, self.forfeits)["winner"]
        self.result = replace(state.result, winner=winner)
