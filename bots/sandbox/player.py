"""The referee's side of the pipe: a player that believes nothing its process says."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

import msgspec

from bots.answers import refused
from bots.limits import Clock, Limits
from bots.runner import messages
from bots.runner.messages import Failure, Reply
from bots.sandbox.prints import Prints, storable
from bots.sandbox.process import KILLED_FROM_OUTSIDE, Process, SandboxFault, last_line, send_signal
from bots.sandbox.stopwatch import Stopwatch
from engine import apart
from engine.referee import Forfeit, Referee
from engine.state import IllegalAction
from engine.turn import Turn, View

_LAST_WORDS_SECONDS = 0.3
_OVERDUE = "not an action: the bot has not answered in time"


def share_of_the_bound(clock: Clock) -> float:
    """What each seat adds to the wall time that a match may last: ten times what a clock holds."""
    return 10 * (clock.load + clock.bank + 1000 * clock.increment) + 30


@dataclass(frozen=True)
class Report:
    """What one bot's owner, and nobody else, may be told."""

    prints: list[tuple[int, str]]
    """The index in the log of the step in play (0 while loading), and what it printed then."""
    error: str
    """Why it forfeited, with the file, the line and its own traceback. Empty if it did not."""
    seconds: float
    """The time that it was charged, loading included."""


class Contestant(Protocol):
    """Whatever fills a seat, in a process of its own or in this one."""

    @property
    def times(self) -> list[float]:
        """The seconds that it took to load, and then for each decision."""

    def load(self) -> None: ...

    def ask(self, turn: Turn, step: int) -> object: ...

    def forfeit(self, reason: str, error: str) -> Forfeit:
        """Put `error` in its report, and give what to raise."""

    def report(self) -> Report: ...


def take_turn(contestant: Contestant, referee: Referee, seat: int) -> None:
    """Have it make the decision that the referee waits for. Raises Forfeit if it fails to."""
    try:
        answer = contestant.ask(referee.turn(seat), referee.step_of(seat))
    except Forfeit as forfeit:
        _excuse(referee, forfeit.reason, contestant.report().error)
        raise
    try:
        referee.act(answer, seat, ms=round(contestant.times[-1] * 10_000) / 10)
    except IllegalAction:
        told = refused(answer, referee.actions(seat), lists_some=referee.game.accepts is not None)
        raise contestant.forfeit("illegal", told) from None


def _excuse(referee: Referee, reason: str, error: str) -> None:
    """Raise GameFault if the bot met a fault of the rules as it tried moves out in its process.

    Its word is not taken for that: the rules must fail in the same way without it.
    """
    if reason == "illegal" or not referee.game.can_sample:
        return
    if fault := apart.fault_ahead(referee.game, [step["action"] for step in referee.steps]):
        raised = fault.trace.strip().rpartition("\n")[2].partition(":")[0]
        hung = fault.trace.startswith("Timeout")
        is_alike = hung if reason == "timeout" else not hung and raised in error
        if is_alike:
            raise fault


class ProcessPlayer:
    """A bot in a process. Each call ends in an action, a Forfeit or a SandboxFault.

    `check` may raise to stop the match. `view_at` gives its view at a step, should it ask for one.
    Without that, it is sent its view with every decision.
    """

    def __init__(
        self,
        process: Process,
        limits: Limits,
        check: Callable[[], None],
        view_at: Callable[[int], View] | None,
    ) -> None:
        self.prints = Prints(limits.output_kb * 1024)
        self.error = ""
        self.times: list[float] = []
        """The seconds charged for loading, and then for each decision."""
        self._process = process
        self._limits = limits
        self._step = 0
        self._check = check
        self._view_at = view_at
        self._stopwatch = Stopwatch()
        self._bank = limits.clock.bank
        self._grace = 0.0
        self._entry = ""
        self._begun = self._loaded = self._asked = self._frozen = self._lists_some = False
        self._share = share_of_the_bound(limits.clock)
        self._heard = b""
        self._reads_views = view_at is None
        self._views_owed: dict[int, int] = {}  # the step of each decision that came without one

    def send_load(self, load: messages.Load) -> None:
        """Have it load the bot. The process must be ready by now."""
        self._entry, self._lists_some = load.entry, load.lists_some
        self._stopwatch.watch(self._process.pid)
        if self._exchange(load, self._limits.clock.load) is not None:
            raise self.forfeit("crash", self._garbled())
        self._loaded = True

    def ask(self, turn: Turn, step: int) -> str:
        """Its answer. `step` is the turn's index in the log, under which its prints are filed.

        That is one of the turn's actions, but for a game with `accepts`, whose referee must judge.
        """
        if self._frozen:
            send_signal(self._process.pid, "SIGCONT")
        self._step = step
        self._bank += self._limits.clock.increment
        view = turn.view if self._reads_views else None
        if view is None:
            self._views_owed[len(self.times) - 1] = step
        reply = self._exchange(
            messages.Ask(turn.actions, turn.events, self._bank, view), self._bank + self._grace
        )
        if not isinstance(reply, str) or not (self._lists_some or reply in turn.actions):
            raise self.forfeit("illegal", self._garbled())
        self._bank -= self.times[-1]
        return reply

    @contextmanager
    def charging(self, seconds: float) -> Iterator[None]:
        """Charge `seconds` for one decision, which may overrun the clock by up to a whole bank."""
        self._grace = self._limits.clock.bank
        try:
            yield
        finally:
            self._grace = 0.0
        self._bank += self.times[-1] - seconds
        self.times[-1] = seconds

    def freeze_if_spent(self) -> None:
        """A seat may sit out the rest of a match. It must not take the processor all that time."""
        allowance = self._bank + self._limits.clock.increment
        if self._loaded and not self._asked and self._stopwatch.used > allowance:
            self._frozen = True
            send_signal(self._process.pid, "SIGSTOP")

    def report(self) -> Report:
        return Report(self.prints.by_step(), self.error, sum(self.times))

    def close(self) -> None:
        self._stopwatch.close()

    def _exchange(self, message: object, allowance: float) -> Reply:
        self._stopwatch.start()
        self._process.send(messages.line(message))
        self._asked = True
        try:
            reply = self._await_reply(allowance)
        finally:
            self.times.append(self._stopwatch.stop())
        if reply is _OVERDUE or self.times[-1] > allowance or self._stopwatch.held > self._share:
            raise self._timeout(allowance, reply)
        if isinstance(reply, Failure):
            raise self._failure(reply)
        self._asked = False
        return reply

    def _await_reply(self, allowance: float) -> Reply:
        while True:
            if self._has_spoken():
                reply = self._next_reply()
                if not (isinstance(reply, int) and reply in self._views_owed and self._view_at):
                    return reply
                self._reads_views = True
                self._process.send(messages.line(self._view_at(self._views_owed.pop(reply))))
            elif self._process.status is not None:
                raise self._death(self._process.status)
            if self._stopwatch.has_passed(allowance) or self._stopwatch.held > self._share:
                return _OVERDUE

    def _has_spoken(self) -> bool:
        """Whether a line is waiting, or more than any line may be. If not, listen once."""
        self._check()
        if b"\n" not in self._heard:
            said, printed = self._process.read()
            if said and not self._begun:
                self._begun, said = True, said.removeprefix(messages.READY)
            self._heard += said
            if printed:
                self.prints.add(self._step, printed)
        return b"\n" in self._heard or len(self._heard) > messages.LONGEST_REPLY

    def _next_reply(self) -> Reply:
        line, _, self._heard = self._heard.partition(b"\n")
        try:
            return messages.REPLY.decode(line[: messages.LONGEST_REPLY])
        except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
            return Failure("illegal", self._garbled())

    def _failure(self, failure: Failure) -> Forfeit:
        if failure.reason == "memory":
            limit = f"The limit is {self._limits.memory_mb} MB."
            return self.forfeit("memory", _after_first_line(failure.error, limit))
        # No action can be illegal before one has been asked for.
        return self.forfeit(failure.reason if self._loaded else "crash", failure.error)

    def _timeout(self, allowance: float, reply: Reply) -> Forfeit:
        last_words = reply if isinstance(reply, Failure) else self._ask_where_it_is()
        error = f"{self._entry}: the bot ran out of time."
        if isinstance(last_words, Failure) and last_words.reason == "timeout":
            error = last_words.error
        what = f"left of its clock, {self._limits.clock}" if self._loaded else "to load"
        had = f"It had {allowance:.3g} s {what}."
        if self._stopwatch.held > self._share:
            had = f"Its thinking, short sleeps or waits held the match up for {self._share:.0f} s."
        return self.forfeit("timeout", _after_first_line(error, had))

    def _ask_where_it_is(self) -> Reply:
        if sys.platform == "win32":
            return None
        send_signal(self._process.pid, "SIGXCPU")
        self._stopwatch.start()
        while self._process.status is None and not self._stopwatch.has_passed(_LAST_WORDS_SECONDS):
            if self._has_spoken() and isinstance(reply := self._next_reply(), Failure):
                return reply
        return None

    def _death(self, status: int) -> Exception:
        if status in KILLED_FROM_OUTSIDE:
            return SandboxFault("A bot's process was killed from outside.")
        if not self._begun:
            why = last_line("".join(text for _, text in self.prints.by_step()).encode())
            return SandboxFault(f"A process failed before its bot's first line: {why}")
        how = f"with status {status}"
        if status < 0 or status - 128 in signal.valid_signals():
            how = f"by a signal ({signal.strsignal(abs(status) % 128)})"
        return self.forfeit(
            "crash", f"{self._entry}: the bot's process was ended {how}. Its prints may say why."
        )

    def _garbled(self) -> str:
        return f"{self._entry}: the bot wrote to the referee's pipe. Return the action from act()."

    def forfeit(self, reason: str, error: str) -> Forfeit:
        self.error = storable(error) or f"{self._entry}: the bot gave up."
        return Forfeit(reason)


def _after_first_line(error: str, sentence: str) -> str:
    first, newline, rest = error.partition("\n")
    return f"{first} {sentence}{newline}{rest}"
