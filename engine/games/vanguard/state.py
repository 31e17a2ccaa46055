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
        "_board",
        "_busts",
        "_dice",
        "_legal",
        "_markers",
        "_mover",
        "_phase",
        "_turn",
    )

    def __init__(self) -> None:
        self.actor = self._mover = 0
        self.result = None
        self._phase: Phase = "setup"
        self._legal: dict[str, Any] = _placements(_RANKS)  # each step, and what it stands for
        self._board = EMPTY
        self._markers: dict[int, int] = {}  # column: spaces left ahead of its marker
        self._bits = 0  # what the mover's columns can take, markers counted
        self._dice: tuple[int, ...] = ()
        self._turn = self._busts = 0

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.actor = self.actor
        twin.result = self.result
        twin._phase = self._phase
        twin._legal = self._legal
        twin._mover = self._mover
        twin._board = self._board
        twin._markers = self._markers
        twin._bits = self._bits
        twin._dice = self._dice
        twin._turn = self._turn
        twin._busts = self._busts
        return twin

    def actions(self) -> list[str]:
        return [] if self.actor == CHANCE else [*self._legal]

    def chances(self) -> dict[str, float]:
        if self._phase == "dice":
            return {step: roll.ways / len(THROWS) for step, roll in ROLLS.items()}
        return dict.fromkeys(FIRST, 0.5) if self._phase == "first" else {}

    def outcome(self, number: int) -> str:
        if self._phase == "dice":
            return THROWS[number % len(THROWS)]
        if self._phase == "first":
            return [*FIRST][number % 2]
        raise self._no_chance()

    def seen_by(self, seat: int, step: str) -> str:
        if self._phase == "setup" and seat != self._mover:
            return step.rpartition(" ")[0] + " ?"
        return step

    def apply(self, step: str) -> None:
        try:
            meaning = self._legal[step]
        except (KeyError, TypeError):
            raise self._illegal(step) from None
        phase = self._phase
        if phase == "dice":
            legal = advances(step, self._bits & meaning.bits, MARKERS - len(self._markers))
            if legal:
                self._dice = meaning.dice
                self._phase, self.actor, self._legal = "advance", self._mover, legal
            else:
                self._end_turn(self._busts + 1)
        elif phase == "advance":
            self._advance(meaning)
        elif step == "roll":
            self._phase, self.actor, self._legal = "dice", CHANCE, ROLLS
        elif step == "stop":
            self._board = self._board.stopped(self._mover, self._markers)
            self._end_turn(0)
        elif phase == "setup":
            self._place(*meaning)
        else:
            self._start_turn(meaning)

    def _place(self, column: int, rank: str, hand: tuple[str, ...]) -> None:
        self._board = self._board.placed(column, Piece(self._mover, rank))
        if hand:
            self._legal = _placements(hand)
        elif self._mover == 0:
            self.actor = self._mover = 1
            self._legal = _placements(_RANKS)
        else:
            self._phase, self.actor, self._legal = "first", CHANCE, FIRST

    def _start_turn(self, mover: int) -> None:
        self._mover, self._bits = mover, self._board.bits[mover]
        self._phase, self.actor, self._legal = "dice", CHANCE, ROLLS

    def _advance(self, columns: tuple[int, ...]) -> None:
        markers, bits = self._markers.copy(), self._bits
        for column in columns:
            if column in markers:
                left = markers[column]
            else:
                left = self._board.room[self._mover][column]
                bits |= MARKED[column]
            markers[column] = left - 1
            if left <= 2:
                bits += FITS[column][left - 1] - FITS[column][left]
        self._markers, self._bits = markers, bits
        self._phase, self._legal = "decide", _DECISIONS

    def _end_turn(self, busts: int) -> None:
        self._markers, self._busts = {}, busts
        self._turn += 1
        first_marches, second_marches = self._board.bits
        if first_marches and second_marches and self._turn < MAX_TURNS and busts < MAX_BUSTS:
            self._start_turn(1 - self._mover)
        else:
            self._finish()

    def _finish(self) -> None:
        if not all(self._board.bits):
            detail = None
        elif self._busts >= MAX_BUSTS:
            detail = f"The match ended after {MAX_BUSTS} busts in a row."
        else:
            detail = f"The match ended at the limit of {MAX_TURNS} turns."
        self._phase, self.actor, self._legal = "over", None, {}
        self.result = self._board.judge(detail)

    def view(self, seat: int) -> View:
        check_seat(seat)
        phase, room = self._phase, self._board.room[self._mover]
        mine, enemy, hidden = pieces_seen(self._board, seat, over=phase == "over")
        return {
            "seat": seat,
            "phase": phase,
            "mover": None if phase == "first" else self._mover,
            "turn": self._turn,
            "busts_in_a_row": self._busts,
            "dice": [*self._dice] if phase == "advance" else None,
            "markers": [
                {"column": column, "progress": LENGTHS[column] - left, "gain": room[column] - left}
                for column, left in sorted(self._markers.items())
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
        state._board, state._turn, state._busts = board, view["turn"], view["busts_in_a_row"]
        state._start_turn(view["mover"] or 0)
        # Play the turn so far again: every order at once, and then the roll if there was one.
        state._advance(tuple(m["column"] for m in view["markers"] for _ in range(m["gain"])))
        state.actor = state._mover
        if phase == "over":
            state._finish()
        elif phase != "decide":
            state.apply("roll")
        if view["dice"]:
            state.apply("dice {} {} {} {}".format(*view["dice"]))
        return state

    def __str__(self) -> str:
        return draw(self.view(0), self._board, self.result)
