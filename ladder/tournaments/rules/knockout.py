"""Single and double elimination. A bracket's shape follows from the size of its field alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from ladder.tournaments.rules.series import Pairing, Result

Part = Literal["winners", "losers", "final", "replay"]


class Place(NamedTuple):
    round: int
    position: int


class Qualifier(NamedTuple):
    """Whoever wins, or loses, the series at an earlier place."""

    of: Place
    won: bool


Source = int | Qualifier


@dataclass(frozen=True)
class Slot:
    """A series of the bracket, or a bye of its first round."""

    place: Place
    part: Part
    first: Source
    second: Source | None


def seeding(players: int) -> list[int | None]:
    """The first round from top to bottom, in which the best meet last. None is a bye."""
    order = [1]
    while len(order) < players:
        order = [seed for top in order for seed in (top, 2 * len(order) + 1 - top)]
    return [seed if seed <= players else None for seed in order]


@lru_cache(maxsize=8)
def bracket(players: int, lives: int) -> Sequence[Slot]:
    """Every slot in order of play, ending with the replay of the grand final if lives is 2."""
    plan = _Plan()
    upper: Sequence[Source | None] = seeding(players)
    fallen: list[list[Source | None]] = []
    while len(upper) > 1:
        upper, losers = plan.add("winners", len(fallen) + 1, upper[::2], upper[1::2])
        fallen.append(losers)
    if lives == 2:
        lower = fallen[0]
        for stage, newcomers in enumerate(fallen[1:], start=1):
            lower, _ = plan.add("losers", 2 * stage, lower[::2], lower[1::2])
            lower, _ = plan.add("losers", 2 * stage + 1, _crossed(newcomers, stage), lower)
        winner, loser = plan.add("final", 2 * len(fallen), upper, lower)
        plan.add("replay", 2 * len(fallen) + 1, winner, loser)
    return sorted(plan.slots, key=lambda slot: slot.place)


def pair(players: int, lives: int, round: int, results: Sequence[Result]) -> list[Pairing]:
    """That round, given all before it. It is empty once there is a champion."""
    decided = {Place(result.round, result.position): result for result in results}
    pairings = []
    for slot in bracket(players, lives):
        if slot.place.round == round and (slot.part != "replay" or _needs_replay(results)):
            first = _occupant(slot.first, decided)
            assert first is not None
            pairings.append(Pairing(first, _occupant(slot.second, decided)))
    return pairings


def _needs_replay(results: Sequence[Result]) -> bool:
    """Whether the grand final, the last of these results, was its loser's first defeat."""
    final = max(results, key=lambda result: result.round)
    return final.winner == final.second


def _occupant(source: Source | None, decided: dict[Place, Result]) -> int | None:
    """The player that a source stands for. Its round must be decided."""
    if not isinstance(source, Qualifier):
        return source
    result = decided[source.of]
    assert result.winner, "A bracket's series always has a winner."
    return result.winner if source.won else result.opponent(result.winner)


def _crossed(newcomers: list[Source | None], stage: int) -> list[Source | None]:
    """Drop losers in on the far side from those whom they beat, to put rematches off."""
    half = len(newcomers) // 2
    order = newcomers[::-1] if stage % 2 else newcomers
    return order[half:] + order[:half] if stage % 4 in (2, 3) else order


class _Plan:
    def __init__(self) -> None:
        self.slots: list[Slot] = []
        self._positions: Counter[int] = Counter()

    def add(
        self,
        part: Part,
        round: int,
        firsts: Sequence[Source | None],
        seconds: Sequence[Source | None],
    ) -> tuple[list[Source | None], list[Source | None]]:
        """Pair two lists off. Returns the winners and the losers, with None for nobody."""
        winners: list[Source | None] = []
        losers: list[Source | None] = []
        for first, second in zip(firsts, seconds, strict=True):
            place = Place(round, self._positions[round])
            if first and (second or part == "winners"):
                self._positions[round] += 1
                self.slots.append(Slot(place, part, first, second))
            # A bye has no loser, so whoever would have met that loser walks on.
            winners.append(Qualifier(place, won=True) if first and second else first or second)
            losers.append(Qualifier(place, won=False) if first and second else None)
        return winners, losers
