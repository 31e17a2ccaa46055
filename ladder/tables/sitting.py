"""One bot at one table: its process, which sleeps between turns, and the turns that it takes."""

import threading
import time

from django.db import transaction

from bots.arena import Arena, SandboxFault, SeatedBot
from engine.referee import Forfeit, Referee
from ladder.matches.packing import pack, unpack
from ladder.roster.models import Version
from ladder.tables import services
from ladder.tables.models import Seat, Status, Table

# A quick bot's whole turn is stored at once. A slower one's steps are stored as they come.
SLICE_SECONDS = 0.05
SLOW_MATCH_SECONDS = 1.0
SLOW_DECISION_SECONDS = 0.25


class Sitting:
    """Used by one thread at a time."""

    def __init__(self, arena: Arena, seat: Seat, version: Version) -> None:
        self.seat = seat
        self.slow = version.seconds is None or version.seconds > SLOW_MATCH_SECONDS
        self.bot: SeatedBot | None = None
        self.dismissed = threading.Event()
        """Any thread may set it, which stops the bot in the middle of a decision."""
        host = seat.table.seats.filter(version=None).earliest("pk")
        self.party = host.user_id or host.address
        """Whose share of the lane it uses. Guests at one address have one between them."""
        self._arena = arena
        self._version = version

    def play(self) -> None:
        """Have the process ready, and play if it is the bot's turn. Our faults are raised."""
        playing = Table.objects.with_seats().filter(status=Status.PLAYING)
        if not (table := playing.filter(pk=self.seat.table_id).first()):
            return
        try:
            self._play(table, table.referee())
        except BaseException:
            self.close()  # it may have taken a turn that was not stored
            raise

    def close(self) -> None:
        bot, self.bot = self.bot, None
        if bot:
            bot.close()

    def _play(self, table: Table, referee: Referee) -> None:
        number, loading = self.seat.number, self.bot is None
        bot = self.bot = self.bot or self._start(table, referee)
        try:
            if loading:
                self._bring_up_to_date(bot, referee)
                loading = False
            self._take_turns(bot, referee)
        except Forfeit as forfeit:
            self.close()
            # A bot loses only on its own turn, so one that failed to load early gets another try.
            if referee.actor == number:
                referee.forfeit(number, forfeit.reason, loading=loading)
        if referee.result or len(referee.steps) > table.step:
            self._store(table, referee, bot)

    def _start(self, table: Table, referee: Referee) -> SeatedBot:
        bundle, number = self._version.stored_bundle(), self.seat.number
        return self._arena.seat(
            referee.game, bundle, number, referee.seed, table.limits, dismissed=self.dismissed
        )

    def _bring_up_to_date(self, bot: SeatedBot, referee: Referee) -> None:
        """Asking a new process each turn so far rebuilds its memory and its clock."""
        taken = [n for n, step in enumerate(referee.steps) if step["actor"] == self.seat.number]
        try:
            bot.load()
            for step, (turn, _) in zip(taken, referee.past_turns(self.seat.number), strict=True):
                bot.ask_again(turn, step, referee.steps[step]["ms"] / 1000)
        except Forfeit as forfeit:
            if taken:  # it passed these turns once, and must not lose by our asking again
                raise SandboxFault(f"The bot failed as it caught up: {forfeit.reason}.") from None
            raise
        # Asked again, it may choose other moves, and print its reasons for those.
        if stored := Seat.objects.values_list("output", flat=True).get(pk=self.seat.pk):
            output = unpack(stored)
            bot.prints.restore(output["prints"], output.get("left_out", 0))

    def _take_turns(self, bot: SeatedBot, referee: Referee) -> None:
        deadline = time.monotonic() + SLICE_SECONDS
        while referee.actor == self.seat.number:
            step = len(referee.steps)
            referee.act(bot.ask(referee.turn(), step))
            referee.steps[step]["ms"] = round(bot.times[-1] * 1000, 1)
            self.slow |= bot.times[-1] > SLOW_DECISION_SECONDS
            if time.monotonic() > deadline:
                return

    @transaction.atomic
    def _store(self, table: Table, referee: Referee, bot: SeatedBot) -> None:
        if not services.record(table, referee):
            self.close()
        elif any(seat.owns(self.seat) for seat in table.seats.all()):
            report = bot.report()
            output = {
                "prints": report.prints,
                "left_out": bot.prints.left_out,
                "error": report.error,
            }
            Seat.objects.filter(pk=self.seat.pk).update(output=pack(output))
