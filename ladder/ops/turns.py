"""Which request a web process serves next, so that one greedy caller keeps nobody else waiting.

Python runs one thread at a time, so a request that is being served slows all the others. The time
that each address has lately used is therefore counted, and the least goes first. The requests of
an address that has used much are heavy: they are served one at a time, and after each the others
finish undisturbed. A long read that was in somebody's way is followed by a rest.

A whole class may share an address. So within it the least used route goes first, and within a
route those who have used little under their own session or token.
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from queue import SimpleQueue
from typing import NamedTuple

logger = logging.getLogger(__name__)

THREADS = 10
MOST_WRITING = 4  # these may all be waiting for the database, and pages must go on
MOST_FOR_AN_ADDRESS, MOST_FOR_A_ROUTE = 4, 2  # at once, of its reads and again of its writes
HEAVY_SECONDS = 0.2  # of use, which halves each second
LONG_SECONDS, REST = 0.25, 3  # the rest is so many times as long as the request
STUCK_SECONDS = 2  # after so long, a request is waited for no longer
TICK_SECONDS = 0.05


class Caller(NamedTuple):
    address: str
    route: str
    credential: str
    """A token or a session. It is not checked, so a false one can at best win a tie."""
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
    begin: Callable[["Turn"], object]
    started: float = 0
    is_heavy: bool = False
    is_in_the_way: bool = False


class Queue:
    """The rules alone, with no threads and no clock."""

    def __init__(self) -> None:
        self.waiting: list[Turn] = []
        self.running: list[Turn] = []
        self._use = defaultdict[tuple[str, ...], float](float)
        self._rests_until: dict[tuple[str, str], float] = {}
        self._counted = self._halved = self._heavy_ended = 0.0

    def add(self, turn: Turn) -> None:
        self.waiting.append(turn)
        for other in self.running:
            other.is_in_the_way |= self._rank(turn) < self._rank(other)

    def start_next(self, now: float) -> Turn | None:
        self._count_use(now)
        allowed = (turn for turn in self.waiting if self._may_start(turn.caller, now))
        turn = min(allowed, key=self._rank, default=None)
        if turn:
            turn.started, turn.is_heavy = now, self._is_heavy(turn.caller)
            self.waiting.remove(turn)
            self.running.append(turn)
        return turn

    def end(self, turn: Turn, now: float) -> None:
        self._count_use(now)
        self.running.remove(turn)
        if turn.is_heavy:
            self._heavy_ended = now
            seconds = now - turn.started
            if turn.is_in_the_way and seconds > LONG_SECONDS and not turn.caller.writes:
                self._rests_until[turn.caller.line] = now + REST * min(seconds, STUCK_SECONDS)

    def _may_start(self, caller: Caller, now: float) -> bool:
        alike = [turn for turn in self.running if turn.caller.writes == caller.writes]
        routes = [turn.caller.route for turn in alike if turn.caller.address == caller.address]
        if (
            (caller.writes and len(alike) >= MOST_WRITING)
            or len(routes) >= MOST_FOR_AN_ADDRESS
            or routes.count(caller.route) >= MOST_FOR_A_ROUTE
            or now < self._rests_until.get(caller.line, 0)
        ):
            return False
        return not self._is_heavy(caller) or not any(
            turn.is_heavy
            or turn.caller.address == caller.address
            or turn.started < self._heavy_ended
            for turn in (self.running if caller.writes else alike)
            if now - turn.started < STUCK_SECONDS
        )

    def _is_heavy(self, caller: Caller) -> bool:
        return self._use.get((caller.address,), 0) > HEAVY_SECONDS

    def _rank(self, turn: Turn) -> tuple[float, float, bool]:
        address, route, own = (self._use.get(account, 0) for account in turn.caller.accounts)
        return address, route, own > HEAVY_SECONDS

    def _count_use(self, now: float) -> None:
        if (seconds := now - self._halved) >= 1:
            faded = ((account, use * 0.5**seconds) for account, use in self._use.items())
            self._use = defaultdict(float, {account: use for account, use in faded if use > 0.001})
            self._rests_until = {line: end for line, end in self._rests_until.items() if end > now}
            self._halved = now
        for turn in self.running:
            for account in turn.caller.accounts:
                self._use[account] += now - self._counted
        self._counted = now


class Threads:
    """Serves the queue."""

    def __init__(self) -> None:
        self._queue = Queue()
        self._changing = threading.Condition()
        self._begun = SimpleQueue[tuple[Turn, Callable[[], object]]]()
        self._own = threading.local()
        for work in (self._keep_time, *[self._serve] * THREADS):
            threading.Thread(target=work, daemon=True).start()

    def add(self, caller: Caller, serve: Callable[[], object]) -> None:
        self._add(Turn(caller, lambda turn: self._begun.put((turn, serve))))

    def in_turns(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """A long answer, each part of which takes a turn. None is held while the client reads."""
        for chunk in chunks:
            self._end(self._own.turn)
            yield chunk
            begun = SimpleQueue[Turn]()
            self._add(Turn(self._own.turn.caller, begun.put))
            self._own.turn = begun.get()

    def shutdown(self) -> None:
        """Start no more, and give those that have started a few seconds to end."""
        with self._changing:
            self._queue.waiting.clear()
            self._changing.wait_for(lambda: not self._queue.running, timeout=5)

    def _serve(self) -> None:
        while True:
            self._own.turn, serve = self._begun.get()
            try:
                serve()
            except BaseException:  # even a game's `sys.exit()` must not cost a thread
                logger.exception("A request for %s was not answered.", self._own.turn.caller.route)
            self._end(self._own.turn)

    def _keep_time(self) -> None:
        """A rest ends, and a request becomes stuck, by time alone."""
        while True:
            with self._changing:
                self._begin_some()
                self._changing.wait_for(lambda: self._queue.waiting)
            time.sleep(TICK_SECONDS)

    def _add(self, turn: Turn) -> None:
        with self._changing:
            self._queue.add(turn)
            self._begin_some()

    def _end(self, turn: Turn) -> None:
        with self._changing:
            if turn in self._queue.running:  # a client may leave between two parts of an answer
                self._queue.end(turn, time.monotonic())
                self._begin_some()

    def _begin_some(self) -> None:
        while turn := self._queue.start_next(time.monotonic()):
            turn.begin(turn)
        self._changing.notify_all()
