"""The course of a match: set-up, turns and the end."""

from functools import cache
from random import Random
from typing import Any, Self

from engine.state import CHANCE, FIRST, State, check_seat

from .board import EMPTY
from .facts import COLUMNS, LENGTHS, MAX_BUSTS, MAX_TURNS, RANKS, ROLLS, THROWS
from .pieces import Piece
from .text import with_secrets
from .view import Phase, View, board_from_view, pieces_seen

_ROLL_OR_STOP = dict.fromkeys(["roll", "stop"])


@cache
def _placements(seat: int, hand: tuple[str, ...]) -> dict[str, tuple[int, Piece, tuple[str, ...]]]:
    """Each way to fill the next column from these ranks, with the ranks that it leaves."""
    column = COLUMNS[-len(hand)]
    return {
        f"place {column} {rank}": (column, Piece(seat, rank), hand[:at] + hand[at + 1 :])
        for at, rank in enumerate(hand)
    }


class VanguardState(State):
    # No slot's value is ever changed in place, so a copy shares them all.
    __slots__ = ("_legal", "board", "busts_in_a_row", "dice", "markers", "mover", "phase", "turn")

    def __init__(self) -> None:
        self.actor = self.mover = 0
        self.result = None
        self.phase: Phase = "setup"
        self.board = EMPTY
        self.markers = EMPTY.no_markers[0]
        self.dice: tuple[int, ...] = ()
        self.turn = self.busts_in_a_row = 0
        self._legal: dict[str, Any] = _placements(0, RANKS)  # each step, and what it stands for

    # The rules, in the order of a match.

    def apply(self, step: str) -> None:
        try:
            meaning = self._legal[step]
        except (KeyError, TypeError):
            raise self.illegal(step) from None
        phase = self.phase
        if phase == "dice":
            if advances := self.markers.advances(step):
                self.dice = meaning.dice
                self.phase, self.actor, self._legal = "advance", self.mover, advances
            else:
                self._bust()
        elif phase == "advance":
            self.markers = self.markers.advanced(meaning)
            self.phase, self._legal = "decide", _ROLL_OR_STOP
        elif step == "roll":
            self.phase, self.actor, self._legal = "dice", CHANCE, ROLLS
        elif step == "stop":
            self._stop()
        elif phase == "setup":
            self._place(*meaning)
        else:
            self._start_turn(meaning)

    def _place(self, column: int, piece: Piece, unplaced: tuple[str, ...]) -> None:
        """Seat 0 sets out its whole army, then seat 1, and then lots are drawn for who starts."""
        self.board = self.board.placed(column, piece)
        if unplaced:
            self._legal = _placements(self.mover, unplaced)
        elif self.mover == 0:
            self.actor = self.mover = 1
            self._legal = _placements(1, RANKS)
        else:
            self.phase, self.actor, self._legal = "first", CHANCE, FIRST

    def _start_turn(self, mover: int) -> None:
        self.mover, self.markers = mover, self.board.no_markers[mover]
        self.phase, self.actor, self._legal = "dice", CHANCE, ROLLS

    def _bust(self) -> None:
        """The markers come off, and the pieces stay where they were."""
        self.turn += 1
        self.busts_in_a_row += 1
        if self.turn < MAX_TURNS and self.busts_in_a_row < MAX_BUSTS:
            self._start_turn(1 - self.mover)
        else:
            self._finish()

    def _stop(self) -> None:
        """The pieces move up to the markers, and duel any enemy that they land on."""
        self.board = self.board.stopped(self.mover, self.markers)
        self.turn += 1
        self.busts_in_a_row = 0
        if self.turn < MAX_TURNS and self.board.both_march():
            self._start_turn(1 - self.mover)
        else:
            self._finish()

    def _finish(self) -> None:
        if not self.board.both_march():
            detail = None
        elif self.busts_in_a_row >= MAX_BUSTS:
            detail = f"The match ended after {MAX_BUSTS} busts in a row."
        else:
            detail = f"The match ended at the limit of {MAX_TURNS} turns."
        self.markers = self.board.no_markers[self.mover]
        self.phase, self.actor, self._legal = "over", None, {}
        self.result = self.board.judge(detail)

    # What may come next.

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

    def sample(self, rng: Random) -> str:
        if self.phase == "dice":  # as `outcome` would, but a third of a playout's steps are these
            return THROWS[rng.getrandbits(64) % len(THROWS)]
        return super().sample(rng)

    # What a seat sees, and back again.

    def seen_by(self, seat: int, step: str) -> str:
        if self.phase == "setup" and seat != self.mover:
            return step.rpartition(" ")[0] + " ?"
        return step

    def view(self, seat: int) -> View:
        check_seat(seat)
        phase, markers = self.phase, self.markers
        mine, enemy, hidden = pieces_seen(self.board, seat, over=phase == "over")
        return {
            "seat": seat,
            "phase": phase,
            "mover": None if phase == "first" else self.mover,
            "turn": self.turn,
            "busts_in_a_row": self.busts_in_a_row,
            "dice": [*self.dice] if phase == "advance" else None,
            "markers": [
                {"column": column, "progress": LENGTHS[column] - left, "gain": markers.gain(column)}
                for column, left in sorted(markers.spaces_left.items())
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
        so_far = tuple(
            marker["column"] for marker in view["markers"] for _ in range(marker["gain"])
        )
        state.markers = state.markers.advanced(so_far)
        if phase == "over":
            state._finish()
        elif phase == "decide":
            state.phase, state.actor, state._legal = phase, state.mover, _ROLL_OR_STOP
        elif view["dice"]:
            state.apply("dice {} {} {} {}".format(*view["dice"]))
        return state

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.actor = self.actor
        twin.result = self.result
        twin.phase = self.phase
        twin.mover = self.mover
        twin.board = self.board
        twin.markers = self.markers
        twin.dice = self.dice
        twin.turn = self.turn
        twin.busts_in_a_row = self.busts_in_a_row
        twin._legal = self._legal
        return twin

    def __str__(self) -> str:
        return with_secrets(self.view(0), self.board, self.result)
