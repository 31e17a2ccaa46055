"""Which request a web process serves next, so that one greedy caller keeps nobody else waiting.

Python runs one thread at a time, so any request that is being served slows all the others. The
processor time that each caller has lately used is therefore counted, and the least goes first.
An address that has used much on one route is heavy there. Heavy requests are served one at a
time, and after each the others finish undisturbed. A long one that was in somebody's way is
followed by a rest.

A whole class may share an address. So a flood on one route leaves its other routes light, and
on that route those who are signed in take turns with the flood.
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

logger = logging.getLogger(__name__)

THREADS = 10
MOST_WRITING = 4  # these may all be waiting for the database, and pages must go on
MOST_FOR_AN_ADDRESS, MOST_FOR_A_ROUTE = 3, 2  # at once, of its reads and again of its writes
HEAVY_SECONDS = 0.2  # of use, which halves each second
LONG_SECONDS, REST = 0.1, 3  # the rest is so many times what the long request used
STUCK_SECONDS = 2  # after so long, a request holds no others back
TICK_SECONDS = 0.05


class Caller(NamedTuple):
    address: str
    route: str
    credential: str
    """A token or a session. It is not checked, so it decides only within an address's route."""
    writes: bool

    @property
    def line(self) -> tuple[str, str]:
        return self.address, self.route

    @property
    def accounts(self) -> tuple[tuple[str, ...], ...]:
        """What its use is counted under, the widest first."""
        return (self.address,), self.line, (*self.line, self.credential)


@dataclass(eq=False)
class Turn:
    caller: Caller
    serve: Callable[[], object]
    started: float = 0
    is_heavy: bool = False
    is_streaming: bool = False
    is_in_the_way: bool = False


class Queue:
    """The rules alone, with no threads and no clock."""

    def __init__(self) -> None:
        self.waiting: list[Turn] = []
        self.running: list[Turn] = []
        self._use = defaultdict[tuple[str, ...], float](float)
        self._halved = 0.0
        self._heavy_ended = 0.0
        self._rests_until: dict[tuple[str, ...], float] = {}

    def add(self, turn: Turn) -> None:
        self.waiting.append(turn)
        for other in self.running:
            other.is_in_the_way |= self._use_of(turn.caller) < self._use_of(other.caller)

    def start_next(self, now: float) -> Turn | None:
        self._fade(now)
        busy = self.busy(now)
        allowed = (turn for turn in self.waiting if self._may_start(turn.caller, busy, now))
        turn = min(allowed, key=lambda turn: self._use_of(turn.caller), default=None)
        if turn:
            turn.started, turn.is_heavy = now, self._is_heavy(turn.caller)
            self.waiting.remove(turn)
            self.running.append(turn)
        return turn

    def end(self, turn: Turn, seconds_used: float, now: float) -> None:
        self._fade(now)
        self.running.remove(turn)
        for account in turn.caller.accounts:
            self._use[account] += seconds_used
        if turn.is_heavy:
            self._heavy_ended = now
            if turn.is_in_the_way and seconds_used > LONG_SECONDS and not turn.is_streaming:
                self._rests_until[turn.caller.line] = now + REST * min(seconds_used, STUCK_SECONDS)

    def busy(self, now: float) -> list[Turn]:
        """Those that others make room for."""
        recent = (turn for turn in self.running if now - turn.started < STUCK_SECONDS)
        return [turn for turn in recent if not turn.is_streaming]

    def _may_start(self, caller: Caller, busy: list[Turn], now: float) -> bool:
        if caller.writes and sum(turn.caller.writes for turn in self.running) >= MOST_WRITING:
            return False
        if now < self._rests_until.get(caller.line, 0):
            return False
        if self._is_heavy(caller):
            return not any(turn.is_heavy or turn.started < self._heavy_ended for turn in busy)
        routes = [
            turn.caller.route
            for turn in busy
            if (turn.caller.address, turn.caller.writes) == (caller.address, caller.writes)
        ]
        return len(routes) < MOST_FOR_AN_ADDRESS and routes.count(caller.route) < MOST_FOR_A_ROUTE

    def _is_heavy(self, caller: Caller) -> bool:
        return self._use.get(caller.line, 0) > HEAVY_SECONDS

    def _use_of(self, caller: Caller) -> list[float]:
        return [self._use.get(account, 0) for account in caller.accounts]

    def _fade(self, now: float) -> None:
        if (seconds := now - self._halved) >= 1:
            faded = ((account, use * 0.5**seconds) for account, use in self._use.items())
            self._use = defaultdict(float, {account: use for account, use in faded if use > 0.001})
            self._rests_until = {line: end for line, end in self._rests_until.items() if end > now}
            self._halved = now


class Threads:
    """Serves the queue."""

    def __init__(self) -> None:
        self._queue = Queue()
        lock = threading.Lock()
        self._may_start, self._ended = threading.Condition(lock), threading.Condition(lock)
        self._own = threading.local()
        for _ in range(THREADS):
            threading.Thread(target=self._work, daemon=True).start()

    def add(self, caller: Caller, serve: Callable[[], object]) -> None:
        with self._may_start:
            self._queue.add(Turn(caller, serve))
            self._may_start.notify()

    def in_the_gaps(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """A long answer, whose parts each wait for the requests that are being served."""
        for chunk in chunks:
            yield chunk
            with self._ended:
                self._own.turn.is_streaming = True
                for other in self._queue.busy(time.monotonic()):
                    while other in self._queue.busy(time.monotonic()):
                        self._ended.wait(TICK_SECONDS)

    def shutdown(self) -> None:
        """Start no more, and give those that have started a few seconds to end."""
        with self._ended:
            self._queue.waiting.clear()
            self._ended.wait_for(lambda: not self._queue.running, timeout=5)

    def _work(self) -> None:
        while True:
            with self._may_start:
                while not (turn := self._queue.start_next(time.monotonic())):
                    self._may_start.wait(TICK_SECONDS if self._queue.waiting else None)
                if self._queue.waiting:
                    self._may_start.notify()
            self._own.turn, before = turn, time.thread_time()
            try:
                turn.serve()
            except BaseException:  # even a game's `sys.exit()` must not cost a thread
                logger.exception("A request for %s was not answered.", turn.caller.route)
            with self._ended:
                self._queue.end(turn, time.thread_time() - before, time.monotonic())
                self._ended.notify_all()
