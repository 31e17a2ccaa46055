"""The course of a match: set-up, rounds, conflicts and the end."""

from functools import cache

from engine.games.nine_nations import battle
from engine.games.nine_nations.cards import UNDEALT, without
from engine.games.nine_nations.facts import (
    COUNTRIES,
    DECK,
    HAND,
    MAX_ROUNDS,
    OPENING_UNITS,
    TO_CLAIM_AFTER_BATTLE,
    TO_CLAIM_UNOPPOSED,
    TO_WIN,
    UNITS,
)
from engine.games.nine_nations.tactics import PLAYS, Units, carry_out, legal_plays, supply
from engine.games.nine_nations.view import Phase
from engine.state import CHANCE, FIRST, Result, State

PLACE = {country: f"place {country}" for country in COUNTRIES}
_DRAW = {card: f"draw {card}" for card in DECK}
_CONFLICT = {country: f"conflict {country}" for country in COUNTRIES}
_PLACED, _DRAWN, _CONTESTED = (
    {step: name for name, step in steps.items()} for steps in (PLACE, _DRAW, _CONFLICT)
)


@cache
def _placements(open_countries: tuple[str, ...]) -> list[str]:
    return [PLACE[country] for country in open_countries]


class Rules(State):
    """The steps of a match. `NineNationsState` adds what the seats see of it."""

    # No slot's value is ever changed in place, so a copy shares them all.
    __slots__ = (
        "_cards",
        "_claims",
        "_conflict",
        "_conflicts",
        "_dice",
        "_leader",
        "_legal",
        "_mover",
        "_phase",
        "_round",
        "_units",
    )

    def __init__(self) -> None:
        self.actor, self.result = CHANCE, None
        self._phase: Phase = "first"
        self._legal: list[str] = []  # the acting seat's actions
        self._leader = self._mover = self._round = 0
        self._units: tuple[Units, Units] = (dict.fromkeys(COUNTRIES, 0),) * 2
        self._claims: dict[str, int] = {}  # country: the seat that claimed it
        self._cards = UNDEALT
        self._conflicts = [*COUNTRIES]  # the conflict pile
        self._conflict = ""  # where the battle is
        self._dice = ""  # seat 0's roll, until seat 1 has rolled

    def actions(self) -> list[str]:
        return self._legal.copy()

    def chances(self) -> dict[str, float]:
        if self._phase == "battle":
            return battle.chances(self._dice_due())
        pile = self._cards.pile
        sizes = {"first": 2, "deal": len(pile), "draw": len(pile), "conflict": len(self._conflicts)}
        lots = [self.outcome(number) for number in range(sizes.get(self._phase, 0))]
        return {step: lots.count(step) / len(lots) for step in lots}

    def outcome(self, number: int) -> str:
        phase = self._phase
        if phase == "battle":
            dice = self._dice_due()
            return battle.throw(dice, number % 6**dice)
        if phase == "draw" or phase == "deal":
            pile = self._cards.pile
            return _DRAW[pile[number % len(pile)]]
        if phase == "conflict":
            return _CONFLICT[self._conflicts[number % len(self._conflicts)]]
        if phase == "first":
            return [*FIRST][number % 2]
        raise self._no_chance()

    def apply(self, step: str) -> None:
        phase = self._phase
        if not isinstance(step, str):
            raise self._illegal(step)
        if step in self._legal:
            if phase == "play":
                self._play(step)
            else:
                self._place(_PLACED[step])
        elif phase in ("draw", "deal") and _DRAWN.get(step) in self._cards.pile:
            self._draw(_DRAWN[step])
        elif phase == "battle" and (dice := battle.read(step, self._dice_due())):
            self._roll(dice)
        elif phase == "conflict" and _CONTESTED.get(step) in self._conflicts:
            self._open_conflict(_CONTESTED[step])
        elif phase == "first" and step in FIRST:
            self._leader = FIRST[step]
            self._ask("setup", self._leader)
        else:
            raise self._illegal(step)

    def _ask(self, phase: Phase, seat: int) -> None:
        mine, enemy = self._units[seat], self._units[1 - seat]
        self._phase = phase
        self.actor = self._mover = seat
        if phase == "play":
            self._legal = legal_plays(self._cards.hands[seat], mine, enemy)
        elif phase == "setup":
            self._legal = [PLACE[country] for country in mine if not mine[country] + enemy[country]]
        else:
            self._legal = _placements(tuple(mine))

    def _await_chance(self, phase: Phase) -> None:
        self._phase, self.actor, self._legal = phase, CHANCE, []

    def _place(self, country: str) -> None:
        seat, (first, second) = self._mover, self._units
        mine = self._units[seat].copy()
        mine[country] += 1
        self._units = (first, mine) if seat else (mine, second)
        if self._phase == "place":
            self._ask("play", seat)
        elif self._phase == "claim":
            self._next_round()
        elif seat == self._leader or UNITS - supply(mine) < OPENING_UNITS:
            self._ask("setup", 1 - seat)
        else:
            self._mover = self._leader
            self._await_chance("deal")

    def _start_turn(self, seat: int) -> None:
        self._ask("place" if supply(self._units[seat]) else "play", seat)

    def _play(self, step: str) -> None:
        seat, play = self._mover, PLAYS[step]
        mine, enemy = carry_out(play, self._units[seat], self._units[1 - seat])
        self._units = (enemy, mine) if seat else (mine, enemy)
        self._cards = self._cards.played(seat, play.card)
        self._await_chance("draw")

    def _draw(self, card: str) -> None:
        seat = self._mover
        self._cards = self._cards.drawn(seat, card)
        if self._phase == "draw":
            if seat == self._leader:
                self._start_turn(1 - seat)
            else:
                self._phase = "conflict"
        elif len(self._cards.hands[seat]) == HAND:
            if seat == self._leader:
                self._mover = 1 - seat
            else:
                self._round = 1
                self._start_turn(self._leader)

    def _open_conflict(self, country: str) -> None:
        self._conflicts = without(self._conflicts, country)
        if self._units[0][country] and self._units[1][country]:
            self._phase, self._conflict = "battle", country
        else:
            self._settle(country, TO_CLAIM_UNOPPOSED)

    def _dice_due(self) -> int:
        return self._units[1 if self._dice else 0][self._conflict]

    def _roll(self, dice: str) -> None:
        if not self._dice:
            self._dice = dice
            return
        country, first, second = self._conflict, self._units[0].copy(), self._units[1].copy()
        lost_first, lost_second = battle.losses(self._dice, dice)
        first[country] -= lost_first
        second[country] -= lost_second
        self._units, self._dice = (first, second), ""
        if not (first[country] and second[country]):
            self._conflict = ""
            self._settle(country, TO_CLAIM_AFTER_BATTLE)

    def _settle(self, country: str, needed: int) -> None:
        """End the conflict in a country where at most one seat has units."""
        seat = 1 if self._units[1][country] else 0
        claimed = self._units[seat][country] >= needed
        if claimed:
            first, second = self._units = self._units[0].copy(), self._units[1].copy()
            del first[country], second[country]
            self._claims = {**self._claims, country: seat}
        if not self._conflicts:
            self._conflicts = [*self._units[0]]
        if not claimed:
            self._next_round()
        elif self._countries(seat) == TO_WIN:
            self._finish()
        else:
            self._ask("claim", seat)

    def _countries(self, seat: int) -> int:
        return [*self._claims.values()].count(seat)

    def _next_round(self) -> None:
        if self._round == MAX_ROUNDS:
            self._finish()
        else:
            self._round += 1
            self._leader = 1 - self._leader
            self._start_turn(self._leader)

    def _finish(self) -> None:
        self._phase, self.actor, self._legal = "over", None, []
        first, second = self._countries(0), self._countries(1)
        ahead = None if first == second else 0 if first > second else 1
        if TO_WIN in (first, second):
            self.result = Result(ahead, "countries")
        else:
            detail = f"The match ended at the limit of {MAX_ROUNDS} rounds."
            self.result = Result(ahead, "tie" if ahead is None else "lead", detail)
