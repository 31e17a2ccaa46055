"""A match as each seat sees it, back again, and as text."""

from random import Random
from typing import Literal, Self

from engine.games.nine_nations.cards import cards_from_view
from engine.games.nine_nations.rules import Rules
from engine.games.nine_nations.view import View
from engine.games.nine_nations.world import ORIGINAL, World
from engine.state import check_seat


class NineNationsState(Rules):
    __slots__ = ()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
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

    def __str__(self) -> str:
        """One line a country, then one a seat, secrets shown."""
        heading = f"Nine Nations, round {self.round}: {self.phase}"
        if self.result:
            heading += f", {self.result}"
        elif self.conflict:
            heading += f" in {self.conflict}"
        elif self.phase not in ("first", "conflict"):
            heading += f", seat {self.mover}"
        lines = [heading]
        for country in self.world.countries:
            if country in self.claims:
                lines.append(f"{country:8} claimed by seat {self.claims[country]}")
            else:
                units = f"{self.units[0][country]:2} v {self.units[1][country]:<2}"
                pile = " in the conflict pile" if country in self.conflict_pile else ""
                lines.append(f"{country:8}{units}{pile}".rstrip())
        for seat, hand in enumerate(self.cards.hands):
            cards = ", ".join(hand) or "no cards"
            supply = self.world.tactics.supply(self.units[seat])
            lines.append(f"seat {seat}: {supply} in supply; {cards}")
        return "\n".join(lines)
