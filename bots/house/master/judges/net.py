"""A small net, as bots/analyst/training makes it."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]


class Net:
    """A position picks some of `rows`, and has a few fractions that scale the rows of `dense`.

    The sum of all those is the first layer, from which `chance` goes on.
    """

    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            weights = {name: stored[name].astype(np.float32) for name in stored}
        self.rows, self.dense, self._bias = weights["rows"], weights["dense"], weights["bias"]
        self._middle, self._middle_bias = weights["middle"], weights["middle_bias"]
        self._last, self._last_bias = weights["last"], weights["last_bias"]

    def sum_of(self, rows: Ints) -> Floats:
        """For each line of row numbers, the sum of those rows."""
        total: Floats = self.rows.take(rows[:, 0], axis=0)
        for column in rows.T[1:]:
            total += self.rows.take(column, axis=0)
        return total

    def chance(self, sums: Floats, fractions: Floats) -> Floats:
        """The chance of winning in each position. This uses up `sums`."""
        sums += fractions.astype(np.float32) @ self.dense
        sums += self._bias
        hidden = np.maximum(sums, 0, out=sums) @ self._middle + self._middle_bias
        log_odds = np.maximum(hidden, 0, out=hidden) @ self._last + self._last_bias
        chance: Floats = 0.5 + 0.5 * np.tanh(log_odds.astype(float) / 2)
        return chance


@cache
def load(name: str) -> Net:
    return Net(Path(__file__).with_name(f"{name}.npz"))
