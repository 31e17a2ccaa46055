"""The method, applied to an assignment's sources."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ladder.similarity.method import pairs
from ladder.similarity.method.passages import Passage, side_by_side
from ladder.similarity.method.prints import Hashes, all_hashes, prints_of
from ladder.similarity.sources import MOST_CHARACTERS, Source, Sources


class Findings(NamedTuple):
    """As a `Comparison` stores them."""

    pairs: list[tuple[int, int, float]]
    unread: list[int]
    common: list[int]


def compare(sources: Sources, before_each: Callable[[], None]) -> Findings:
    everything, hand_ins = list(sources.by_id.values()), len(sources.hand_ins)
    starter, programs, compiled, unread = _starter_hashes(sources), [], [], []
    for source in everything:
        before_each()
        files = source.files()
        programs.append(prints_of(files).without(starter))
        if not files:
            compiled.append(source)
        if not 0 < sum(map(len, files.values())) < MOST_CHARACTERS:
            unread.append(source.version.pk)
    common = pairs.common_to(programs[:hand_ins])
    programs = [each.without(common) for each in programs]
    alike = pairs.alike(
        programs, hand_ins, lambda a, b: sources.may_pair(everything[a], everything[b])
    )
    ids = list(sources.by_id)
    found = [(ids[first], ids[second], round(share, 3)) for first, second, share in alike]
    return Findings([*_identical(sources, compiled), *found], unread, common.tolist())


def passages(
    sources: Sources, common: list[int], first: Source, second: Source
) -> list[tuple[Passage, Passage]]:
    starter, crowd = _starter_hashes(sources), np.array(common, np.int64)
    files, other_files = first.files(), second.files()
    one, other = (prints_of(each).without(starter).without(crowd) for each in (files, other_files))
    return side_by_side(files, one, other_files, other)


def _starter_hashes(sources: Sources) -> Hashes:
    return all_hashes(prints_of({name: text}) for name, text in sources.starters)


def _identical(sources: Sources, compiled: list[Source]) -> Iterator[tuple[int, int, float]]:
    """Without its source, a bot can only be found to be the very same as another."""
    for first, second in pairwise(sorted(compiled, key=lambda each: each.version.sha256)):
        if first.version.sha256 == second.version.sha256 and sources.may_pair(first, second):
            yield first.version.pk, second.version.pk, 1.0
