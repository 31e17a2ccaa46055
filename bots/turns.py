"""The turns that a bot was handed, found again from a match's log and put to other code."""

import math
from collections.abc import Collection, Iterator
from itertools import accumulate
from pprint import PrettyPrinter
from typing import Any, NamedTuple

from bots.answers import refused
from bots.arena import SeatedBot
from engine import Turn, apart
from engine.frames import Clocks, frames
from engine.log import Log, game_of, moments
from engine.outcome import FORFEITS, forfeits
from engine.referee import Forfeit, Referee


class Decision(NamedTuple):
    at: int
    """Its index among the steps of the log."""
    turn: Turn
    action: str | None
    """None where the bot failed."""

    def fields(self) -> dict[str, Any]:
        names = ("seat", "actions", "events", "time_left", "view")
        return {name: getattr(self.turn, name) for name in names}

    def fields_as_python(self) -> dict[str, str]:
        printer = PrettyPrinter(width=60, compact=True, sort_dicts=False)
        return {name: printer.pformat(value) for name, value in self.fields().items()}


class Answer(NamedTuple):
    words: str
    action: str | None
    """None if the code failed."""
    error: str
    prints: list[tuple[int, str]]


def decisions(log: Log, seats: Collection[int]) -> Iterator[Decision]:
    """Those of these seats, in a true log that has its seed."""
    game, clocks = game_of(log), Clocks(log)
    referee = Referee.resume(apart.guarded(game), log["seed"], opening="opening" in log)

    def decision(seat: int, action: str | None, ms: object) -> Decision:
        spent = ms if isinstance(ms, int | float) and 0 <= ms < 1e12 else 0
        turn, left = referee.turn(seat), clocks.charge(seat, spent)
        turn.time_left = math.inf if left is None else round(left + spent / 1000, 2)
        return Decision(referee.step_of(seat), turn, action)

    failing = [seat for seat, why in forfeits(game, log["result"]).items() if why in FORFEITS]
    for step in referee.retrace(log["steps"]):
        seat = step["actor"]
        if seat in seats and not step.get("stand_in"):
            yield decision(seat, step["action"], step.get("ms"))
        elif seat in seats and seat in failing:
            failing.remove(seat)
            yield decision(seat, None, 0)
    yield from (decision(s, None, 0) for s in failing if s in seats and s in referee.waiting)


def decision_at(
    log: Log, seats: Collection[int], step: int, seen_by: int | None = None
) -> Decision | None:
    """The last of these seats' decisions up to a step of the replay, or else their first.

    `seen_by` is the replay's point of view, since a seat's replay may have fewer steps.
    """
    played, found = apart.with_log(_played_by, log, step, seen_by), None
    for decision in decisions(log, seats):
        if found and decision.at >= played:
            break
        found = decision
    return found


def step_of(log: Log, decision: Decision) -> int:
    """Its step in the whole table's replay, which counts a round of moves at once as one."""
    ends = accumulate(map(len, apart.with_log(moments, log)))
    return 1 + sum(end <= decision.at for end in ends)


def ask_again(bot: SeatedBot, log: Log, seat: int, index: int) -> Answer:
    """Load a bot and ask it for one decision. It gets the earlier ones too, to remember them."""
    words, answer, at, error = "Your bot had no decision at that step.", None, None, ""
    try:
        bot.load()
        for at, turn, action in decisions(log, [seat]):
            given = bot.ask(turn, at)
            if at == index:
                answer = _legal(log, at, turn, given)
                then = f"it played “{action}”" if action else "it failed"
                words = f"Your code would now play “{answer}”. In the match {then}."
                break
    except Forfeit as forfeit:
        words = f"Your code now fails {'at' if at == index else 'before'} this step."
        error = forfeit.error
    report = bot.report()
    prints = [each for each in report.prints if each[0] == at]
    return Answer(words, answer, report.error or error, prints)


def _legal(log: Log, at: int, turn: Turn, answer: str) -> str:
    """The action that an answer names. Only the rules can judge one that they do not list."""
    if answer in turn.actions:
        return answer
    game, steps = apart.guarded(game_of(log)), log["steps"][:at]
    referee = Referee.resume(game, log["seed"], steps, opening="opening" in log)
    if (action := referee.legal(answer, turn.seat)) is None:
        raise Forfeit("illegal", refused(answer, turn.actions, lists_some=True))
    return action


def _played_by(log: Log, step: int, seen_by: int | None) -> float:
    frame = next(frames(log, seen_by, start=min(step, len(log["steps"]) + 1)), None)
    is_ending = frame is None or (step > 0 and not frame.moves)
    return frame.played if frame and not is_ending else math.inf
