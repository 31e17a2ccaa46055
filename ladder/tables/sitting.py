"""The bots of one table: their processes, which sleep between turns, and the turns they take."""

import threading
import time
from typing import NamedTuple

from django.db import transaction

from bots.arena import Arena, SandboxFault, SeatedBot
from engine.referee import Forfeit, Referee, Step
from ladder.matches.packing import pack, unpack
from ladder.tables import playing
from ladder.tables.models import Status, Table

# A quick bot's whole turn is stored at once. A slower one's steps are stored as they come.
SLICE_SECONDS = 0.05
SLOW_MATCH_SECONDS = 1.0
SLOW_DECISION_MS = 250
SHARED_MB = 40  # of a bot's memory, this much is Python and numpy, which all bots share


class Answer(NamedTuple):
    """What the bot in a seat did when the match had so many steps."""

    seat: int
    steps: int
    action: str = ""
    ms: float = 0
    forfeit: str = ""
    loading: bool = False

    def give_to(self, referee: Referee) -> bool:
        """Whether the match was waiting for it."""
        if len(referee.steps) != self.steps or self.seat not in referee.waiting:
            return False
        if self.forfeit:
            referee.forfeit(self.seat, self.forfeit, loading=self.loading)
        else:
            referee.act(self.action, self.seat, ms=self.ms)
        return True


def _steps_of(referee: Referee, seat: int) -> dict[int, Step]:
    """A seat's steps by their index in the log, with any that is held."""
    played = {at: step for at, step in enumerate(referee.steps) if step["actor"] == seat}
    return played | {referee.step_of(seat): step for step in referee.held if step["actor"] == seat}


class Sitting:
    """Used by one thread at a time."""

    def __init__(self, arena: Arena, table: Table) -> None:
        self.table_id = table.pk
        self.lease = table.lease
        self.party = next((host.user_id or host.address for host in table.people), None)
        """Whose share of the lane it uses.

        Guests at one address have one between them, and so have all tables without a person.
        """
        self.slow = any(
            version.seconds is None or version.seconds > SLOW_MATCH_SECONDS
            for version in table.bots.values()
        )
        self.dismissed = threading.Event()
        """Any thread may set it, which stops a bot in the middle of a decision."""
        self._arena = arena
        self._bots: dict[int, SeatedBot] = {}

    @property
    def memory_mb(self) -> float:
        return sum(max(0, bot.resident_mb - SHARED_MB) for bot in self._bots.values())

    @property
    def processes(self) -> int:
        return len(self._bots)

    def play(self) -> None:
        """Play the bots' turns, or else have their processes ready. Our faults are raised."""
        in_play = Table.objects.with_seats().filter(status=Status.PLAYING)
        if not (table := in_play.filter(pk=self.table_id).first()):
            return
        try:
            if table.waits_for_bot:
                self._take_turns(table, table.referee())
            else:
                self._get_ready(table, table.referee())
        except BaseException:
            self.close()  # a bot may have taken a turn that was not stored
            raise

    def close(self) -> None:
        while self._bots:
            self._bots.popitem()[1].close()

    def _get_ready(self, table: Table, referee: Referee) -> None:
        for number in table.bots.keys() - self._bots.keys() - referee.forfeits.keys():
            try:
                self._start(table, referee, number)
            except Forfeit:  # a bot loses only on its own turn, when it gets another try
                self._bots.pop(number).close()

    def _start(self, table: Table, referee: Referee, number: int) -> None:
        """Asking a new process each turn so far rebuilds its memory and its clock."""
        bundle = table.bots[number].stored_bundle()
        bot = self._bots[number] = self._arena.seat(
            referee.game, bundle, number, referee.seed, table.limits, dismissed=self.dismissed
        )
        # A step without a time was chosen by the seed.
        taken = {at: step for at, step in _steps_of(referee, number).items() if "ms" in step}
        try:
            bot.load()
            for (at, step), (turn, _) in zip(
                taken.items(), referee.past_turns(number), strict=True
            ):
                bot.ask_again(turn, at, step["ms"] / 1000)
        except Forfeit as forfeit:
            if taken:  # it passed these turns once, and must not lose by our asking again
                raise SandboxFault(f"The bot failed as it caught up: {forfeit.reason}.") from None
            raise
        # Asked again, it may choose other moves, and print its reasons for those.
        if stored := table.seats.values_list("output", flat=True).get(number=number):
            output = unpack(stored)
            bot.prints.restore(output["prints"], output.get("left_out", 0))

    def _take_turns(self, table: Table, referee: Referee) -> None:
        answers, deadline = list[Answer](), time.monotonic() + SLICE_SECONDS
        while asked := table.bots.keys() & referee.waiting:
            answers.append(self._take_turn(table, referee, min(asked)))
            if time.monotonic() > deadline:
                break
        # A person may have moved in the same round meanwhile, which leaves the answers good.
        while not self._store(table, referee, {answer.seat for answer in answers}):
            table = table.afresh()
            referee = table.referee()
            if table.status != Status.PLAYING or not all(a.give_to(referee) for a in answers):
                self.close()
                return
        for number in self._bots.keys() & referee.forfeits.keys():
            self._bots.pop(number).close()

    def _take_turn(self, table: Table, referee: Referee, number: int) -> Answer:
        steps, at, loading = len(referee.steps), referee.step_of(number), number not in self._bots
        try:
            if loading:
                self._start(table, referee, number)
                loading = False
            self._bots[number].take_turn(referee)
        except Forfeit as forfeit:
            referee.forfeit(number, forfeit.reason, loading=loading)
            return Answer(number, steps, forfeit=forfeit.reason, loading=loading)
        step = _steps_of(referee, number)[at]
        self.slow |= step["ms"] > SLOW_DECISION_MS
        return Answer(number, steps, step["action"], step["ms"])

    @transaction.atomic
    def _store(self, table: Table, referee: Referee, asked: set[int]) -> bool:
        if not playing.record(table, referee):
            return False
        for number in asked:
            if any(person.owns(table.bots[number]) for person in table.people):
                bot = self._bots[number]
                report = bot.report()
                output = {"prints": report.prints, "left_out": bot.prints.left_out}
                packed = pack(output | {"error": report.error})
                table.seats.filter(number=number).update(output=packed)
        return True
