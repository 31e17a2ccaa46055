"""Playing one trial in the sandbox."""

import threading
import time
from collections.abc import Sequence
from functools import cache

import msgspec
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import ordinal

from bots.arena import Arena, Played, StoredBundle
from bots.bundle import Bundle
from bots.house import house_bots, pinned_bot
from bots.limits import Limits
from bots.turns import ask_again
from bots.uploads import BadUpload, Upload, read_upload
from engine import Game, load_game
from engine.log import Log
from engine.outcome import FAILINGS, finishes, winner
from ladder.editor.code import FILENAME, place_in
from ladder.editor.models import Trial
from ladder.editor.series import DRAFT, Tally
from ladder.editor.trials import Result, result_of, terms_of
from ladder.roster.house import house_version
from ladder.roster.models import Version

# After so long, a series goes to the back of the line.
SLICE_SECONDS = 2


class DraftFailed(Exception):
    """In a match of a series, which ends there."""


class Playing:
    """Setting `dismissed` makes it raise SandboxFault, and `slow` lowers its bots' priority."""

    def __init__(
        self, arena: Arena, trial: Trial, dismissed: threading.Event, slow: threading.Event
    ) -> None:
        self._arena, self._trial, self._dismissed, self._slow = arena, trial, dismissed, slow
        self._game = load_game(trial.game, rules=trial.rules)
        self._terms = terms_of(trial)
        self._limits: Limits = settings.MATCH_LIMITS
        self._version = cache(Version.with_unlisted.select_related("bot__owner").get)

    def play(self) -> Result:
        """A result that has a `tally` is of a series that must go on."""
        work = self._terms.work
        try:
            draft = read_upload(FILENAME, work.as_upload(), settings.UPLOAD_LIMITS)
        except BadUpload as refusal:
            result = Result("Your bot could not start.", error=str(refusal))
        else:
            kinds = {"match": self._match, "series": self._series, "question": self._question}
            result = kinds[self._trial.kind](draft)
            result.notices = list(draft.notices)
        result.place = place_in(result.error, work.sources)
        return result

    def _match(self, draft: Upload) -> Result:
        terms = self._terms
        seated = [terms.opponent or DRAFT] * self._game.seats
        seated[terms.seat] = DRAFT
        played = self._play(draft, seated, terms.seed)
        return self._told(played, seated, terms.seat)

    def _series(self, draft: Upload) -> Result:
        game, active = self._game, self._version(pk=self._terms.opponent)
        if draft.sha256 == active.sha256:
            return Result(f"This is the same code as {active}. Change something first.")
        names = sorted(house_bots(game.name), key=lambda name: name != pinned_bot(game.name))
        house = [house_version(game.name, name).pk for name in names]
        tally = msgspec.convert(result_of(self._trial).tally or {}, Tally)

        def play(seated: Sequence[int], seed: str) -> Log:
            played = self._play(draft, seated, seed)
            for seat, report in enumerate(played.reports):
                if seated[seat] == DRAFT and report.error:
                    raise DraftFailed(report.error)
            return played.log

        before, started = tally.seconds, time.monotonic()
        while not tally.is_complete:
            if tally.seconds - before > SLICE_SECONDS:
                return Result(f"{tally.matches:,} matches played against {active}…", tally=tally)
            seed = f"{self._terms.seed}-{tally.seeds}"
            try:
                tally.play_seed(game, play, seed, active=active.pk, house=house)
            except DraftFailed as failure:
                return Result(f"No: it failed in a match against {active}.", error=str(failure))
            tally.seconds = before + time.monotonic() - started
        return Result(tally.verdict(game, str(active)))

    def _question(self, draft: Upload) -> Result:
        log, seat, step = self._terms.log, self._terms.seat, self._terms.step
        with self._arena.seat(
            self._game,
            draft,
            seat,
            log["seed"],
            self._limits,
            dismissed=self._dismissed,
            slow=self._slow,
        ) as bot:
            answer = ask_again(bot, log, seat, step)
        return Result(answer.words, answer.error, prints=answer.prints)

    def _play(self, draft: Bundle, seated: Sequence[int], seed: str) -> Played:
        bundles: list[Bundle | StoredBundle] = [
            draft if each == DRAFT else self._version(pk=each).stored_bundle() for each in seated
        ]
        return self._arena.play(
            self._game, bundles, seed, self._limits, dismissed=self._dismissed, slow=self._slow
        )

    def _told(self, played: Played, seated: Sequence[int], seat: int) -> Result:
        """Of the other seats it keeps only the names: their prints may be somebody's secret."""
        names = [self._version(pk=each).bot.name if each else "Your draft" for each in seated]
        log, report = played.log | {"players": [{"name": n} for n in names]}, played.reports[seat]
        words = _outcome(self._game, log, seat)
        return Result(words, report.error, prints=report.prints, log=log, seat=seat)


def _outcome(game: Game, log: Log, seat: int) -> str:
    seats = finishes(game, log["result"])
    own = seats[seat]
    if own.forfeit:
        return f"Your bot {FAILINGS[own.forfeit]}."
    if game.ranked_by == "score":
        words = f"Your bot scored {own.score:,.10g}."
    elif winner(seats) == seat:
        words = "Your bot won."
    elif game.seats == 2:
        words = "It was a draw." if own.place == 1 else "Your bot lost."
    else:
        words = f"Your bot came {ordinal(own.place)} of {game.seats}."
    failed = next((each.forfeit for each in seats if each.forfeit), "")
    return f"{words} An opponent {FAILINGS[failed]}." if failed else words
