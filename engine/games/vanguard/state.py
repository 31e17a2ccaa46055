"""The course of a match: set-up, turns and the end."""

from functools import cache
from random import Random
from typing import Any, Self

from engine.games.vanguard.board import EMPTY
from engine.games.vanguard.facts import ARMY, COLUMNS, LENGTHS, MARKERS, MAX_BUSTS, MAX_TURNS
from engine.games.vanguard.orders import FITS, MARKED, ROLLS, THROWS, advances
from engine.games.vanguard.pieces import Piece
from engine.games.vanguard.sight import board_from_view, draw, pieces_seen
from engine.games.vanguard.view import Phase, View
from engine.state import CHANCE, FIRST, State, check_seat

_RANKS = tuple(rank for rank, count in ARMY.items() for _ in range(count))
_DECISIONS = {"roll": True, "stop": False}


@cache
def _placements(hand: tuple[str, ...]) -> dict[str, tuple[int, str, tuple[str, ...]]]:
    """Each way to fill the next column from these ranks, with the ranks that it leaves."""
    column = COLUMNS[-len(hand)]
    return {
        f"place {column} {rank}": (column, rank, hand[:at] + hand[at + 1 :])
        for at, rank in enumerate(hand)
    }


class VanguardState(State):
    # No slot's value is ever changed in place, so a copy shares them all.
    __slots__ = (
        "_bits",
        "_legal",
        "board",
        "busts_in_a_row",
        "dice",
        "markers",
        "mover",
        "phase",
        "turn",
    )

    def __init__(self) -> None:
        self.actor = self.mover = 0
        self.result = None
        self.phase: Phase = "setup"
        self._legal: dict[str, Any] = _placements(_RANKS)  # each step, and what it stands for
        self.board = EMPTY
        self.markers: dict[int, int] = {}  # column: spaces left ahead of its marker
        self._bits = 0  # what the mover's columns can take, markers counted
        self.dice: tuple[int, ...] = ()
        self.turn = self.busts_in_a_row = 0

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.actor = self.actor
        twin.result = self.result
        twin.phase = self.phase
        twin._legal = self._legal
        twin.mover = self.mover
        twin.board = self.board
        twin.markers = self.markers
        twin._bits = self._bits
        twin.dice = self.dice
        twin.turn = self.turn
        twin.busts_in_a_row = self.busts_in_a_row
        return twin

    def actions(self) -> list[str]:
        return [] if self.actor == CHANCE else [*self._legal]

    def chances(self) -> dict[str, float]:
        if self.phase == "dice":
            return {step: roll.ways / len(THROWS) for step, roll in ROLLS.items()}
        return dict.fromkeys(FIRST, 0.5) if self.phase == "first" else {}

    def outcome(self, number: int) -> str:
        if self.phase == "dice":
            return THROWS[number % len(THROWS)]
        if self.phase == "first":
            return [*FIRST][number % 2]
        raise self._no_chance()

    def seen_by(self, seat: int, step: str) -> str:
        if self.phase == "setup" and seat != self.mover:
            return step.rpartition(" ")[0] + " ?"
        return step

    def apply(self, step: str) -> None:
        try:
            meaning = self._legal[step]
        except (KeyError, TypeError):
            raise self.illegal(step) from None
        phase = self.phase
        if phase == "dice":
            legal = advances(step, self._bits & meaning.bits, MARKERS - len(self.markers))
            if legal:
                self.dice = meaning.dice
                self.phase, self.actor, self._legal = "advance", self.mover, legal
            else:
                self._end_turn(self.busts_in_a_row + 1)
        elif phase == "advance":
            self._advance(meaning)
        elif step == "roll":
            self.phase, self.actor, self._legal = "dice", CHANCE, ROLLS
        elif step == "stop":
            self.board = self.board.stopped(self.mover, self.markers)
            self._end_turn(0)
        elif phase == "setup":
            self._place(*meaning)
        else:
            self._start_turn(meaning)

    def _place(self, column: int, rank: str, hand: tuple[str, ...]) -> None:
        self.board = self.board.placed(column, Piece(self.mover, rank))
        if hand:
            self._legal = _placements(hand)
        elif self.mover == 0:
            self.actor = self.mover = 1
            self._legal = _placements(_RANKS)
        else:
            self.phase, self.actor, self._legal = "first", CHANCE, FIRST

    def _start_turn(self, mover: int) -> None:
        self.mover, self._bits = mover, self.board.bits[mover]
        self.phase, self.actor, self._legal = "dice", CHANCE, ROLLS

    def _advance(self, columns: tuple[int, ...]) -> None:
        markers, bits = self.markers.copy(), self._bits
        for column in columns:
            if column in markers:
                left = markers[column]
            else:
                left = self.board.room[self.mover][column]
                bits |= MARKED[column]
            markers[column] = left - 1
            if left <= 2:
                bits += FITS[column][left - 1] - FITS[column][left]
        self.markers, self._bits = markers, bits
        self.phase, self._legal = "decide", _DECISIONS

    def _end_turn(self, busts: int) -> None:
        self.markers, self.busts_in_a_row = {}, busts
        self.turn += 1
        first_marches, second_marches = self.board.bits
        if first_marches and second_marches and self.turn < MAX_TURNS and busts < MAX_BUSTS:
            self._start_turn(1 - self.mover)
        else:
            self._finish()

    def _finish(self) -> None:
        if not all(self.board.bits):
            detail = None
        elif self.busts_in_a_row >= MAX_BUSTS:
            detail = f"The match ended after {MAX_BUSTS} busts in a row."
        else:
            detail = f"The match ended at the limit of {MAX_TURNS} turns."
        self.phase, self.actor, self._legal = "over", None, {}
        self.result = self.board.judge(detail)

    def view(self, seat: int) -> View:
        check_seat(seat)
        phase, room = self.phase, self.board.room[self.mover]
        mine, enemy, hidden = pieces_seen(self.board, seat, over=phase == "over")
        return {
            "seat": seat,
            "phase": phase,
            "mover": None if phase == "first" else self.mover,
            "turn": self.turn,
            "busts_in_a_row": self.busts_in_a_row,
            "dice": [*self.dice] if phase == "advance" else None,
            "markers": [
                {"column": column, "progress": LENGTHS[column] - left, "gain": room[column] - left}
                for column, left in sorted(self.markers.items())
            ],
            "mine": mine,
            "enemy": enemy,
            "enemy_hidden": hidden,
        }

    @classmethod
    def from_view(cls, view: View, rng: Random) -> Self:
        """A state that agrees with the view, the hidden ranks dealt at random."""
        state, board, phase = cls(), board_from_view(view, rng), view["phase"]
        if phase in ("setup", "first"):
            for seat in (0, 1):
                for column, lane in board.lanes.items():
                    if len(lane) > seat:
                        state.apply(f"place {column} {lane[seat].rank}")
            return state
        state.board, state.turn, state.busts_in_a_row = board, view["turn"], view["busts_in_a_row"]
        state._start_turn(view["mover"] or 0)
        # Play the turn so far again: every order at once, and then the roll if there was one.
        state._advance(tuple(m["column"] for m in view["markers"] for _ in range(m["gain"])))
        state.actor = state.mover
        if phase == "over":
            state._finish()
        elif phase != "decide":
            state.apply("roll")
        if view["dice"]:
            state.apply("dice {} {} {} {}".format(*view["dice"]))
        return state

    def __str__(self) -> str:
        return draw(self.view(0), self.board, self.result)
