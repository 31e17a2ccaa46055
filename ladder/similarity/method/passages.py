"""The shared lines of two programs, set side by side."""

from collections.abc import Iterator, Mapping
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from ladder.similarity.method.prints import FUNCTION_WORDS, Prints

BEGINNINGS = tuple(f"{word} " for word in FUNCTION_WORDS)
# Shared lines with no more than this between them are one passage.
GAP = 8
MOST_LINES, MOST_PASSAGES = 80, 200


class Line(NamedTuple):
    file: str
    number: int
    text: str
    is_shared: bool


Passage = list[Line]


def side_by_side(
    files: Mapping[str, str], one: Prints, other_files: Mapping[str, str], other: Prints
) -> list[tuple[Passage, Passage]]:
    """Each passage of the first program, in order, beside where most of it is in the second."""
    left, right = _lines(files, one, other), _lines(other_files, other, one)
    their_line = other.lines[other.starts]
    their_stretches = list(_stretches(right))
    stretch_of = np.zeros(len(right), np.int32)
    for place, stretch in enumerate(their_stretches, 1):
        stretch_of[stretch] = place
    our_line, rows = one.lines[one.starts], []
    for stretch in islice(_stretches(left), MOST_PASSAGES):
        hashes = one.hashes[(our_line >= stretch.start) & (our_line < stretch.stop)]
        places = stretch_of[their_line[np.isin(other.hashes, hashes)]]
        if places.any():
            best = int(np.bincount(places[places > 0]).argmax())
            rows.append((left[stretch], right[their_stretches[best - 1]]))
    return rows


def _lines(files: Mapping[str, str], own: Prints, other: Prints) -> list[Line]:
    shared = set(own.lines[own.shared_with(other.hashes)].tolist())
    lines: list[Line] = []
    for file, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            lines.append(Line(file, number, line, len(lines) in shared))
    return lines


def _stretches(lines: list[Line]) -> Iterator[slice]:
    """Of shared lines. Functions get moved, so each is a stretch of its own."""
    shared = [place for place, line in enumerate(lines) if line.is_shared]
    if not shared:
        return
    start = shared[0]
    for last, place in pairwise(shared):
        is_far = place - last > GAP + 1 or place - start >= MOST_LINES
        if is_far or _begins_anew(lines[last], lines[place]):
            yield slice(start, last + 1)
            start = place
    yield slice(start, shared[-1] + 1)


def _begins_anew(before: Line, line: Line) -> bool:
    leaves_block = before.text[:1].isspace() and line.text[:1].isalpha()
    return line.file != before.file or leaves_block or line.text.lstrip().startswith(BEGINNINGS)
