"""The course of a match: set-up, rounds, conflicts and the end."""

from functools import lru_cache
from random import Random
from typing import Literal, Self

from engine.state import CHANCE, FIRST, Result, State, check_seat

from . import battle
from .cards import cards_from_view, without
from .tactics import Units, carry_out
from .text import with_secrets
from .view import Phase, View
from .world import (
    CARDS,
    HAND,
    MAX_ROUNDS,
    ORIGINAL,
    TO_CLAIM_AFTER_BATTLE,
    TO_CLAIM_UNOPPOSED,
    World,
)

_blank = object.__new__  # named here, since a search makes millions of copies
_DRAW = {card: f"draw {card}" for card in CARDS}
_DRAWN = {step: card for card, step in _DRAW.items()}


@lru_cache(maxsize=1024)
def _placements(open_countries: tuple[str, ...]) -> list[str]:
    return [f"place {country}" for country in open_countries]


class NineNationsState(State):
    # No slot's value is ever changed in place, so a copy shares them all.
    __slots__ = (
        "_legal",
        "cards",
        "claims",
        "conflict",
        "conflict_pile",
        "dice",
        "leader",
        "mover",
        "phase",
        "round",
        "units",
        "world",
    )

    def __init__(self, world: World = ORIGINAL) -> None:
        self.world = world
        self.actor, self.result = CHANCE, None
        self.phase: Phase = "first"
        self._legal: list[str] = []  # the acting seat's actions
        self.leader = self.mover = self.round = 0
        self.units: tuple[Units, Units] = (dict.fromkeys(world.countries, 0),) * 2
        self.claims: dict[str, int] = {}  # country: the seat that claimed it
        self.cards = world.undealt
        self.conflict_pile = [*world.countries]
        self.conflict = ""  # where the battle is
        self.dice = ""  # seat 0's roll, until seat 1 has rolled

    # The rules, in the order of a match.

    def apply(self, step: str) -> None:
        phase = self.phase
        if not isinstance(step, str):
            raise self.illegal(step)
        if step in self._legal:
            if phase == "play":
                self._play(step)
            else:
                self._place(self.world.placements[step])
        elif phase in ("draw", "deal") and _DRAWN.get(step) in self.cards.pile:
            self._draw(_DRAWN[step])
        elif phase == "battle" and (dice := battle.read(step, self._dice_due())):
            self._roll(dice)
        elif phase == "conflict" and self.world.conflicts.get(step) in self.conflict_pile:
            self._open_conflict(self.world.conflicts[step])
        elif phase == "first" and step in FIRST:
            self.leader = FIRST[step]
            self._ask("setup", self.leader)
        else:
            raise self.illegal(step)

    def _ask(self, phase: Phase, seat: int) -> None:
        mine, enemy = self.units[seat], self.units[1 - seat]
        self.phase = phase
        self.actor = self.mover = seat
        if phase == "play":
            self._legal = self.world.tactics.legal_plays(self.cards.hands[seat], mine, enemy)
        elif phase == "setup":
            self._legal = _placements(tuple(c for c in mine if not mine[c] + enemy[c]))
        else:
            self._legal = _placements(tuple(mine))

    def _await_chance(self, phase: Phase) -> None:
        self.phase, self.actor, self._legal = phase, CHANCE, []

    def _place(self, country: str) -> None:
        seat, (first, second) = self.mover, self.units
        mine = self.units[seat].copy()
        mine[country] += 1
        self.units = (first, mine) if seat else (mine, second)
        if self.phase == "place":
            self._ask("play", seat)
        elif self.phase == "claim":
            self._next_round()
        elif seat == self.leader or sum(mine.values()) < self.world.opening_units:
            self._ask("setup", 1 - seat)
        else:
            self.mover = self.leader
            self._await_chance("deal")

    def _start_turn(self, seat: int) -> None:
        self._ask("place" if self.world.tactics.supply(self.units[seat]) else "play", seat)

    def _play(self, step: str) -> None:
        seat, play = self.mover, self.world.tactics.plays[step]
        mine, enemy = carry_out(play, self.units[seat], self.units[1 - seat])
        self.units = (enemy, mine) if seat else (mine, enemy)
        self.cards = self.cards.played(seat, play.card)
        self.phase, self.actor, self._legal = "draw", CHANCE, []

    def _draw(self, card: str) -> None:
        seat = self.mover
        self.cards = self.cards.drawn(seat, card)
        if self.phase == "draw":
            if seat == self.leader:
                self._start_turn(1 - seat)
            else:
                self.phase = "conflict"
        elif len(self.cards.hands[seat]) == HAND:
            if seat == self.leader:
                self.mover = 1 - seat
            else:
                self.round = 1
                self._start_turn(self.leader)

    def _open_conflict(self, country: str) -> None:
        self.conflict_pile = without(self.conflict_pile, country)
        if self.units[0][country] and self.units[1][country]:
            self.phase, self.conflict = "battle", country
        else:
            self._settle(country, TO_CLAIM_UNOPPOSED)

    def _dice_due(self) -> int:
        return self.units[1 if self.dice else 0][self.conflict]

    def _roll(self, dice: str) -> None:
        if not self.dice:
            self.dice = dice
            return
        country, first, second = self.conflict, self.units[0].copy(), self.units[1].copy()
        lost_first, lost_second = battle.losses(self.dice, dice)
        first[country] -= lost_first
        second[country] -= lost_second
        self.units, self.dice = (first, second), ""
        if not (first[country] and second[country]):
            self.conflict = ""
            self._settle(country, TO_CLAIM_AFTER_BATTLE)

    def _settle(self, country: str, needed: int) -> None:
        """End the conflict in a country where at most one seat has units."""
        seat = 1 if self.units[1][country] else 0
        claimed = self.units[seat][country] >= needed
        if claimed:
            first, second = self.units = self.units[0].copy(), self.units[1].copy()
            del first[country], second[country]
            self.claims = {**self.claims, country: seat}
        if not self.conflict_pile:
            self.conflict_pile = [*self.units[0]]
        if not claimed:
            self._next_round()
        elif self._claimed_by(seat) == self.world.to_win:
            self._finish()
        else:
            self._ask("claim", seat)

    def _claimed_by(self, seat: int) -> int:
        return [*self.claims.values()].count(seat)

    def _next_round(self) -> None:
        if self.round == MAX_ROUNDS:
            self._finish()
        else:
            self.round += 1
            self.leader = 1 - self.leader
            self._start_turn(self.leader)

    def _finish(self) -> None:
        self.phase, self.actor, self._legal = "over", None, []
        first, second = self._claimed_by(0), self._claimed_by(1)
        ahead = None if first == second else 0 if first > second else 1
        if self.world.to_win in (first, second):
            self.result = Result(ahead, "countries")
        else:
            detail = f"The match ended at the limit of {MAX_ROUNDS} rounds."
            self.result = Result(ahead, "tie" if ahead is None else "lead", detail)

    # What may come next.

    def actions(self) -> list[str]:
        return self._legal.copy()

    def chances(self) -> dict[str, float]:
        if self.phase == "battle":
            return battle.chances(self._dice_due())
        cards = len(self.cards.pile)
        sizes = {"first": 2, "deal": cards, "draw": cards, "conflict": len(self.conflict_pile)}
        lots = [self.outcome(number) for number in range(sizes.get(self.phase, 0))]
        return {step: lots.count(step) / len(lots) for step in lots}

    def outcome(self, number: int) -> str:
        phase = self.phase
        if phase == "battle":
            dice = self._dice_due()
            return battle.throw(dice, number % 6**dice)
        if phase == "draw" or phase == "deal":
            pile = self.cards.pile
            return _DRAW[pile[number % len(pile)]]
        if phase == "conflict":
            return "conflict " + self.conflict_pile[number % len(self.conflict_pile)]
        if phase == "first":
            return [*FIRST][number % 2]
        raise self._no_chance()

    # What a seat sees, and back again.

    def seen_by(self, seat: int, step: str) -> str:
        return "draw ?" if self.phase in ("deal", "draw") and seat != self.mover else step

    def view(self, seat: int) -> View:
        check_seat(seat)
        mine, enemy, cards = self.units[seat], self.units[1 - seat], self.cards
        claimed: dict[str, Literal["mine", "enemy"]] = {
            country: "mine" if by == seat else "enemy" for country, by in self.claims.items()
        }
        supply = self.world.tactics.supply
        begun = self.phase != "first"
        return {
            "seat": seat,
            "phase": self.phase,
            "mover": self.mover if begun else None,
            "leader": self.leader if begun else None,
            "round": self.round,
            "countries": {
                c: {"mine": mine.get(c, 0), "enemy": enemy.get(c, 0), "claimed_by": claimed.get(c)}
                for c in self.world.countries
            },
            "supply": {"mine": supply(mine), "enemy": supply(enemy)},
            "hand": [*cards.hands[seat]],
            "enemy_hand_size": len(cards.hands[1 - seat]),
            "enemy_known": [*cards.known[1 - seat]],
            "tactic_discards": sorted(cards.discards),
            "conflict_pile": [*self.conflict_pile],
            "conflict_discards": [
                c for c in mine if c not in self.conflict_pile and c != self.conflict
            ],
            "conflict": self.conflict or None,
            "dice": [*map(int, self.dice)] if self.dice else None,
        }

    @classmethod
    def from_view(cls, view: View, rng: Random, world: World = ORIGINAL) -> Self:
        """A state that agrees with the view, the enemy's unknown cards drawn at random."""
        state, seat, phase = cls(world), view["seat"], view["phase"]
        mine, enemy, claims = {}, {}, {}
        for country in world.countries:
            seen = view["countries"][country]
            if seen["claimed_by"]:
                claims[country] = seat if seen["claimed_by"] == "mine" else 1 - seat
            else:
                mine[country], enemy[country] = seen["mine"], seen["enemy"]
        state.units, state.claims = (enemy, mine) if seat else (mine, enemy), claims
        state.leader, state.mover = view["leader"] or 0, view["mover"] or 0
        state.round = view["round"]
        state.cards = cards_from_view(view, world.undealt, rng)
        state.conflict_pile, state.conflict = [*view["conflict_pile"]], view["conflict"] or ""
        state.dice = "".join(map(str, view["dice"] or ()))
        if phase == "over":
            state._finish()
        elif phase in ("setup", "place", "play", "claim"):
            state._ask(phase, state.mover)
        else:
            state._await_chance(phase)
        return state

    def copy(self) -> Self:
        twin = _blank(type(self))
        twin.actor = self.actor
        twin.result = self.result
        twin.world = self.world
        twin.phase = self.phase
        twin._legal = self._legal
        twin.leader = self.leader
        twin.mover = self.mover
        twin.round = self.round
        twin.units = self.units
        twin.claims = self.claims
        twin.cards = self.cards
        twin.conflict_pile = self.conflict_pile
        twin.conflict = self.conflict
        twin.dice = self.dice
        return twin

    def __str__(self) -> str:
        return with_secrets(self.view(0), self.cards.hands, self.result)
