"""A match as each seat sees it, back again, and as text."""

from random import Random
from typing import Literal, Self

from engine.games.nine_nations.cards import cards_from_view
from engine.games.nine_nations.facts import COUNTRIES
from engine.games.nine_nations.rules import Rules
from engine.games.nine_nations.tactics import supply
from engine.games.nine_nations.view import View
from engine.state import check_seat


class NineNationsState(Rules):
    __slots__ = ()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.actor = self.actor
        twin.result = self.result
        twin._phase = self._phase
        twin._legal = self._legal
        twin._leader = self._leader
        twin._mover = self._mover
        twin._round = self._round
        twin._units = self._units
        twin._claims = self._claims
        twin._cards = self._cards
        twin._conflicts = self._conflicts
        twin._conflict = self._conflict
        twin._dice = self._dice
        return twin

    def seen_by(self, seat: int, step: str) -> str:
        return "draw ?" if self._phase in ("deal", "draw") and seat != self._mover else step

    def view(self, seat: int) -> View:
        check_seat(seat)
        mine, enemy, cards = self._units[seat], self._units[1 - seat], self._cards
        claimed: dict[str, Literal["mine", "enemy"]] = {
            country: "mine" if by == seat else "enemy" for country, by in self._claims.items()
        }
        begun = self._phase != "first"
        return {
            "seat": seat,
            "phase": self._phase,
            "mover": self._mover if begun else None,
            "leader": self._leader if begun else None,
            "round": self._round,
            "countries": {
                c: {"mine": mine.get(c, 0), "enemy": enemy.get(c, 0), "claimed_by": claimed.get(c)}
                for c in COUNTRIES
            },
            "supply": {"mine": supply(mine), "enemy": supply(enemy)},
            "hand": [*cards.hands[seat]],
            "enemy_hand_size": len(cards.hands[1 - seat]),
            "enemy_known": [*cards.known[1 - seat]],
            "tactic_discards": sorted(cards.discards),
            "conflict_pile": [*self._conflicts],
            "conflict_discards": [
                c for c in mine if c not in self._conflicts and c != self._conflict
            ],
            "conflict": self._conflict or None,
            "dice": [*map(int, self._dice)] if self._dice else None,
        }

    @classmethod
    def from_view(cls, view: View, rng: Random) -> Self:
        """A state that agrees with the view, the enemy's unknown cards drawn at random."""
        state, seat, phase = cls(), view["seat"], view["phase"]
        mine, enemy, claims = {}, {}, {}
        for country in COUNTRIES:
            seen = view["countries"][country]
            if seen["claimed_by"]:
                claims[country] = seat if seen["claimed_by"] == "mine" else 1 - seat
            else:
                mine[country], enemy[country] = seen["mine"], seen["enemy"]
        state._units, state._claims = (enemy, mine) if seat else (mine, enemy), claims
        state._leader, state._mover = view["leader"] or 0, view["mover"] or 0
        state._round = view["round"]
        state._cards = cards_from_view(view, rng)
        state._conflicts, state._conflict = [*view["conflict_pile"]], view["conflict"] or ""
        state._dice = "".join(map(str, view["dice"] or ()))
        if phase == "over":
            state._finish()
        elif phase in ("setup", "place", "play", "claim"):
            state._ask(phase, state._mover)
        else:
            state._await_chance(phase)
        return state

    def __str__(self) -> str:
        """One line a country, then one a seat, secrets shown."""
        heading = f"Nine Nations, round {self._round}: {self._phase}"
        if self.result:
            heading += f", {self.result}"
        elif self._conflict:
            heading += f" in {self._conflict}"
        elif self._phase not in ("first", "conflict"):
            heading += f", seat {self._mover}"
        lines = [heading]
        for country in COUNTRIES:
            if country in self._claims:
                lines.append(f"{country:8} claimed by seat {self._claims[country]}")
            else:
                units = f"{self._units[0][country]:2} v {self._units[1][country]:<2}"
                pile = " in the conflict pile" if country in self._conflicts else ""
                lines.append(f"{country:8}{units}{pile}".rstrip())
        for seat, hand in enumerate(self._cards.hands):
            cards = ", ".join(hand) or "no cards"
            lines.append(f"seat {seat}: {supply(self._units[seat])} in supply; {cards}")
        return "\n".join(lines)
