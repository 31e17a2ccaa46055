"""Which programs of a class share the most, in a time that grows with the amount of code."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ladder.similarity.method import LEAST_SHARE
from ladder.similarity.method.prints import Hashes, Prints, all_hashes

# Fewer shared tokens than this count as none.
LEAST_TOKENS = 20
# A program of fewer tokens is found inside a longer one by chance.
SHORT = 150
# Code in more hand-ins than this, and in more than half of all, counts as given to the class.
CROWD = 10
# Each hand-in is measured against so many of its likeliest classmates, and so many other programs.
CLASSMATES, OTHERS = 10, 5
# The most programs that one print leads to: see `_index`.
GROUP = 32


class Pair(NamedTuple):
    first: int
    second: int
    share: float


def common_to(hand_ins: Sequence[Prints]) -> Hashes:
    hashes, holders = np.unique(all_hashes(hand_ins), return_counts=True)
    return hashes[holders > max(CROWD, len(hand_ins) / 2)]


def share(one: Prints, other: Prints) -> float:
    """How much of one is in the other, whichever way round gives more: padding hides nothing."""
    shares = [0.0]
    for part, whole in ((one, other), (other, one)):
        shared = int(np.count_nonzero(part.shared_with(whole.hashes)))
        if shared >= LEAST_TOKENS:
            shares.append(shared / max(part.size, min(whole.size, SHORT)))
    return max(shares)


def alike(
    programs: Sequence[Prints],
    hand_ins: int,
    may_pair: Callable[[int, int], bool] = lambda first, second: True,
) -> list[Pair]:
    """Pairs of places in `programs`, the highest share first.

    The first `hand_ins` programs are the class's, and each pair has at least one of those.
    """
    likely = {(min(pair), max(pair)) for pair in _likely(programs, hand_ins, may_pair)}
    pairs = (Pair(a, b, share(programs[a], programs[b])) for a, b in sorted(likely))
    return sorted((pair for pair in pairs if pair.share >= LEAST_SHARE), key=lambda p: -p.share)


def _likely(
    programs: Sequence[Prints], hand_ins: int, may_pair: Callable[[int, int], bool]
) -> Iterator[tuple[int, int]]:
    if not hand_ins:
        return
    held = _index(programs)
    holders = held.T.tocsr()
    sizes = np.maximum(np.diff(held.indptr), SHORT)
    for first in range(hand_ins):
        row = held[first : first + 1] @ holders
        rough_shares = row.data / np.minimum(sizes[row.indices], sizes[first])
        ranked = row.indices[np.lexsort((row.indices, -rough_shares))]
        classmates, others = ranked[ranked < hand_ins], ranked[ranked >= hand_ins]
        for places, most in ((classmates, CLASSMATES), (others, OTHERS)):
            allowed = (int(each) for each in places if each != first and may_pair(first, each))
            yield from zip([first] * most, allowed, strict=False)


def _index(programs: Sequence[Prints]) -> csr_array:
    """A row for each program, and a column for each print.

    The holders of a frequent print are dealt into groups, with a column each. So it costs no more
    than GROUP steps a holder, and still leads each of a large ring of copies to some of the rest.
    """
    distinct = [np.unique(each.hashes) for each in programs]
    rows = np.repeat(np.arange(len(programs), dtype=np.int32), [len(each) for each in distinct])
    hashes = np.concatenate(distinct)
    order = np.argsort(hashes, kind="stable")
    _, firsts, holders = np.unique(hashes[order], return_index=True, return_counts=True)
    groups = np.repeat(-(-holders // GROUP), holders)
    first = np.repeat(firsts, holders)
    columns = first + (np.arange(len(order)) - first) % groups
    entries = np.ones(len(order), np.int32), (rows[order], columns)
    return csr_array(entries, shape=(len(programs), len(order) + 1))
