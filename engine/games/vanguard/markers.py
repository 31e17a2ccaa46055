"""The mover's three markers, and the advances that a roll allows them.

Playouts spend most of their time here. So what each column can take is kept as bits of one
number, which makes a roll's advances a look-up. That number is 0 for a mover with no room at all.
"""

from functools import cache, partial
from itertools import combinations_with_replacement
from operator import getitem

from .facts import COLUMNS, LENGTHS, MARKERS, ROLLS, Roll

Advances = dict[str, tuple[int, ...]]  # each action, with the columns that it advances

# Every advance of the game, in the order of `all_actions`.
ADVANCES: Advances = {
    " ".join(["advance", *map(str, columns)]): columns
    for columns in sorted([*zip(COLUMNS), *combinations_with_replacement(COLUMNS, 2)])
}


class Markers:
    """Never changed once made.

    `room` has the spaces ahead of the mover's rear marching piece in each column, or 0 if it has
    none there. `spaces_left` has those ahead of each placed marker.
    """

    __slots__ = ("bits", "room", "spaces_left")

    bits: int
    room: dict[int, int]
    spaces_left: dict[int, int]

    @staticmethod
    def none_placed(room: dict[int, int]) -> "Markers":
        markers = Markers()
        markers.spaces_left, markers.room = {}, room
        markers.bits = sum(map(getitem, _FITS_IN_ORDER, room.values()))
        return markers

    def advances(self, roll: str) -> Advances:
        """The legal actions after a roll: none if it is a bust. Shared, so never change them."""
        bearing_on_it, table = _TABLES[roll]
        return table(self.bits & bearing_on_it)

    def advanced(self, columns: tuple[int, ...]) -> "Markers":
        """The markers after one step forward in each of these columns."""
        spaces_left, bits = self.spaces_left.copy(), self.bits
        for column in columns:
            if column in spaces_left:
                spaces = spaces_left[column]
            else:
                spaces = self.room[column]
                bits += _PLACING[column]
            spaces_left[column] = spaces - 1
            if spaces <= 2:
                bits += _FITS[column][spaces - 1] - _FITS[column][spaces]
        after = Markers()
        after.spaces_left, after.room, after.bits = spaces_left, self.room, bits
        return after

    def lifted(self) -> "Markers":
        """None placed, once the pieces have moved up to these."""
        after, room = Markers(), self.room | self.spaces_left
        after.spaces_left, after.room, after.bits = {}, room, self.bits & _ALL_BUT_MARKS
        return after

    def gain(self, column: int) -> int:
        """How far a placed marker has come in this turn."""
        return self.room[column] - self.spaces_left[column]


_ONCE = {column: 1 << column for column in COLUMNS}  # it has a space left
_TWICE = {column: 1 << 13 + column for column in COLUMNS}  # and a second
_MARKED = {column: 1 << 26 + column for column in COLUMNS}  # it has a marker
_COUNT_AT = 39  # above those, two bits count the placed markers
_PLACING = {column: _MARKED[column] + (1 << _COUNT_AT) for column in COLUMNS}
_ALL_BUT_MARKS = sum(_ONCE.values()) + sum(_TWICE.values())

# _FITS[column][spaces]: the bits of a column that has so many spaces left.
_FITS = {c: (0, _ONCE[c], *[_ONCE[c] | _TWICE[c]] * (LENGTHS[c] - 1)) for c in COLUMNS}
_FITS_IN_ORDER = tuple(_FITS.values())


def _bits_bearing_on(roll: Roll) -> int:
    doubles = sum(_TWICE[a] for a, b in roll.splits if a == b)
    columns = sum(_ONCE[column] | _MARKED[column] for column in roll.columns)
    return doubles + columns + (0b11 << _COUNT_AT)


def _advances(roll: Roll, bits: int) -> Advances:
    """Both sums of a split if both can be taken together, and otherwise either alone."""
    free_markers = MARKERS - (bits >> _COUNT_AT)
    allowed: set[tuple[int, ...]] = set()
    for a, b in roll.splits:
        new_a, new_b = not bits & _MARKED[a], not bits & _MARKED[b]
        takes_a = bits & _ONCE[a] and new_a <= free_markers
        takes_b = bits & _ONCE[b] and new_b <= free_markers
        together = bits & _TWICE[a] if a == b else new_a + new_b <= free_markers
        if takes_a and takes_b and together:
            allowed.add((a, b))
            continue
        if takes_a:
            allowed.add((a,))
        if takes_b:
            allowed.add((b,))
    return _spelled(frozenset(allowed))


@cache
def _spelled(allowed: frozenset[tuple[int, ...]]) -> Advances:
    """Many positions allow the same advances, and sharing them saves memory."""
    return {action: columns for action, columns in ADVANCES.items() if columns in allowed}


# A table for each roll. Masking off the bits that do not bear on it keeps them under 90,000
# entries in all.
_TABLES = {
    step: (_bits_bearing_on(roll), cache(partial(_advances, roll))) for step, roll in ROLLS.items()
}
