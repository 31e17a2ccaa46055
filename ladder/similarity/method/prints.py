"""A program's fingerprints, and the tokens that two programs share.

There are two kinds of print. A run of tokens survives edits elsewhere in its function. A statement,
with the uses that its function makes of each of its names, survives any change of order.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ladder.similarity.method.statements import Statement, statements

RUN = 24
FUNCTION_WORDS = {"def", "fn", "func"}

Print = tuple[int, int, int]  # a hash, its first token and the one after its last
Hashes = NDArray[np.int64]
Places = NDArray[np.int32]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Prints:
    hashes: Hashes
    """In rising order. Each stands for the tokens from its start up to its end."""
    starts: Places
    ends: Places
    lines: Places
    """Of each token, counting from 0 through all the files."""
    counts: Flags
    """For each token, whether it is the author's own."""

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.counts))

    def shared_with(self, hashes: Hashes) -> Flags:
        """For each token, whether it counts and is under one of these sorted hashes."""
        found = _among(self.hashes, hashes)
        edges = len(self.lines) + 1
        opened = np.bincount(self.starts[found], minlength=edges)
        closed = np.bincount(self.ends[found], minlength=edges)
        return self.counts & (np.cumsum(opened - closed)[:-1] > 0)

    def without(self, hashes: Hashes) -> Self:
        """The tokens under these sorted hashes no longer count, on either side of a share."""
        counts = self.counts & ~self.shared_with(hashes)
        before = np.concatenate([[0], np.cumsum(counts)])
        kept = before[self.ends] > before[self.starts]
        hashes, starts, ends = self.hashes[kept], self.starts[kept], self.ends[kept]
        return replace(self, hashes=hashes, starts=starts, ends=ends, counts=counts)


def prints_of(files: Mapping[str, str]) -> Prints:
    prints: list[Print] = []
    lines: list[int] = []
    first_line = 0
    for file, text in files.items():
        for function in _functions(statements(file, text)):
            # Python hashes numbers alike in every process, but not text.
            codes = [tuple(crc32(token.encode()) for token in each.tokens) for each in function]
            prints += _runs(tuple(chain.from_iterable(codes)), len(lines))
            prints += _statements(function, list(map(hash, codes)), len(lines))
            lines += (first_line + line for each in function for line in each.lines)
        first_line += text.count("\n") + 1
    table = np.array(prints, np.int64).reshape(-1, 3)
    hashes, starts, ends = table[np.argsort(table[:, 0])].T
    return Prints(
        hashes.copy(),
        starts.astype(np.int32),
        ends.astype(np.int32),
        np.array(lines, np.int32),
        np.ones(len(lines), np.bool_),
    )


def all_hashes(programs: Iterable[Prints]) -> Hashes:
    """Sorted, with each hash once for every program that has it."""
    distinct = (np.unique(each.hashes) for each in programs)
    return np.sort(np.concatenate([np.empty(0, np.int64), *distinct]))


def _functions(found: list[Statement]) -> list[list[Statement]]:
    """Each function's statements. Those outside any come first, as if they were one more."""
    outside: list[Statement] = []
    functions, current = [outside], outside
    for each in found:
        opens_block = not each.is_indented and each.tokens[-1] == "{"
        if opens_block or FUNCTION_WORDS.intersection(each.tokens[:2]):
            functions.append(current := [])
        elif not each.is_indented:
            current = outside
        current.append(each)
    return functions


def _runs(tokens: tuple[int, ...], start: int) -> Iterator[Print]:
    for at in range(len(tokens) - RUN + 1):
        yield hash(tokens[at : at + RUN]), start + at, start + at + RUN


def _statements(function: list[Statement], shapes: list[int], start: int) -> Iterator[Print]:
    uses = defaultdict(set)
    for shape, each in zip(shapes, function, strict=True):
        for place, name in enumerate(each.names):
            uses[name].add((shape, place))
    roles = {name: hash(frozenset(its_uses)) for name, its_uses in uses.items()}
    for shape, each in zip(shapes, function, strict=True):
        yield hash((shape, *map(roles.get, each.names))), start, start + len(each.tokens)
        start += len(each.tokens)


def _among(wanted: Hashes, hashes: Hashes) -> Flags:
    if not len(hashes):
        return np.zeros(len(wanted), np.bool_)
    return np.asarray(hashes.take(np.searchsorted(hashes, wanted), mode="clip") == wanted)
