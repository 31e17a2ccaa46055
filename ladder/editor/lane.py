"""The trial lane, which plays the editor's trials ahead of the ladder.

A user has one trial at a time, so the order of arrival is fair. A trial that proves slow leaves
its place, and its priority for the processor, to the quick ones.
"""

import logging
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import F
from django.db.models.functions import Now

from bots.arena import Arena, SandboxFault
from engine.faults import GameFault
from engine.registry import find_game
from ladder.core.lanes import Lane
from ladder.core.leases import RENEW_SECONDS
from ladder.editor.models import Trial, TrialQuerySet
from ladder.editor.playing import Playing
from ladder.editor.trials import Result
from ladder.faults import services as faults
from ladder.matches.packing import pack

BUSY_TICK_SECONDS = 0.05
IDLE_TICK_SECONDS = 0.5
BUSY_SECONDS = 120  # after the last trial
QUICK_PLACES = SLOW_PLACES = 3
SLOW_SECONDS = 2
ATTEMPTS = 3
OUR_FAULT = "The site could not play this, through no fault of your bot. Try again."

logger = logging.getLogger(__name__)


@dataclass
class Place:
    trial: Trial
    started: float = field(default_factory=time.monotonic)
    dismissed: threading.Event = field(default_factory=threading.Event)
    slow: threading.Event = field(default_factory=threading.Event)

    @property
    def row(self) -> TrialQuerySet:
        """Empty once the trial is stopped or replaced, or is another lane's."""
        return Trial.objects.filter(pk=self.trial.pk, lease=self.trial.lease)


class TrialLane(Lane):
    def __init__(self) -> None:
        super().__init__("editor's trials", threads=QUICK_PLACES + SLOW_PLACES)
        self._places: dict[Future[None], Place] = {}
        self._renewed = self._busy_until = 0.0

    def _pause(self) -> float:
        return BUSY_TICK_SECONDS if time.monotonic() < self._busy_until else IDLE_TICK_SECONDS

    def _leave(self) -> None:
        for place in self._places.values():
            place.dismissed.set()
        self._threads.shutdown()
        self._arena.close()

    def _tick(self) -> None:
        self._places = {job: place for job, place in self._places.items() if not job.done()}
        unfinished = Trial.objects.unfinished()
        leases = set(unfinished.values_list("lease", flat=True))
        for place in self._places.values():
            if place.trial.lease not in leases:
                place.dismissed.set()
        if not leases:
            return
        now = time.monotonic()
        self._busy_until = now + BUSY_SECONDS
        if now - self._renewed > RENEW_SECONDS:
            unfinished.filter(lease__in=[p.trial.lease for p in self._places.values()]).renew()
            self._renewed = now
        self._move_the_slow(now)
        waiting = unfinished.free().order_by("waiting_since")
        for pk, slow, game, rules in waiting.values_list("pk", "slow", "game", "rules"):
            if self._has_room(slow=slow) and find_game(game, rules):
                self._claim(Trial.objects.unfinished().filter(pk=pk))

    def _has_room(self, *, slow: bool) -> bool:
        taken = sum(place.trial.slow == slow for place in self._places.values())
        return taken < (SLOW_PLACES if slow else QUICK_PLACES)

    def _move_the_slow(self, now: float) -> None:
        """One that finds no slow place free must wait for one, and then starts again."""
        for place in self._places.values():
            if not place.trial.slow and now - place.started > SLOW_SECONDS:
                if not self._has_room(slow=True):
                    place.dismissed.set()
                place.trial.slow = True
            if place.trial.slow:
                place.slow.set()

    def _claim(self, row: TrialQuerySet) -> None:
        lease = row.take(attempts=F("attempts") + 1)
        if lease and (trial := row.filter(lease=lease).first()):
            place = Place(trial)
            self._places[self._start(partial(self._attend, place))] = place

    def _attend(self, place: Place) -> None:
        try:
            attend(self._arena, place)
        except DatabaseError as error:  # its lease will run out
            logger.warning("%s waits, as the database failed: %s", place.trial, error)
        finally:
            connection.close()


def attend(arena: Arena, place: Place) -> None:
    """Play a claimed trial and store what came of it, if it is still wanted."""
    result = _play(arena, place)
    if result is None:
        attempts = 0 if place.dismissed.is_set() else place.trial.attempts
        place.row.release(attempts=attempts, slow=place.trial.slow)
    elif result.tally:
        place.row.release(attempts=0, result=pack(result), waiting_since=Now())
    else:
        place.row.release(finished=True, result=pack(result), terms=b"")


def _play(arena: Arena, place: Place) -> Result | None:
    """None if it must start again, as it was dismissed or its sandbox failed."""
    if place.trial.attempts > ATTEMPTS:
        return Result(OUR_FAULT)
    try:
        return Playing(arena, place.trial, place.dismissed, place.slow).play()
    except DatabaseError:
        raise
    except GameFault as fault:
        faults.note(fault, during="a run in the editor")
        return Result("The game's own rules failed, through no fault of your bot. Staff are told.")
    except SandboxFault as fault:
        if not place.dismissed.is_set():
            logger.warning("%s could not be played: %s", place.trial, fault)
        return None
    except Exception:
        logger.exception("%s could not be played", place.trial)
    return Result(OUR_FAULT)
