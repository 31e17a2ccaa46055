"""Finding planted copies among made-up hand-ins of 300 lines, in a class and in ten times as many.

`STUDENTS=20 python -m bench similarity` tries it at a small size. `course` times it on a site.
"""

import os
import time

from bench.figure import Figure
from bots.house import starter_source
from ladder.similarity.method import pairs
from ladder.similarity.method.prints import all_hashes, prints_of
from tests.support.programs import disguised, program

STUDENTS = int(os.environ.get("STUDENTS", "300"))
FUNCTIONS = 16
STARTER = starter_source("vanguard")


def measure() -> list[Figure]:
    (small, *of_small), (large, *of_large) = _compare(STUDENTS), _compare(10 * STUDENTS)
    growth = Figure("similarity, ten times the class", large.value / small.value, "times", None, 13)
    return [small, *of_small, large, *of_large, growth]


def _compare(students: int) -> list[Figure]:
    """Every twentieth student copies half of somebody's functions."""
    texts = [program(n, FUNCTIONS) for n in range(students)]
    planted = {(n, students - 1 - n) for n in range(students // 20)}
    for author, copier in planted:
        half = FUNCTIONS // 2
        texts[copier] = disguised(program(author, half)) + program(copier, half)

    started = time.process_time()
    starter = all_hashes([prints_of({"bot.py": STARTER})])
    programs = [prints_of({"bot.py": STARTER + text}).without(starter) for text in texts]
    common = pairs.common_to(programs)
    found = pairs.alike([each.without(common) for each in programs], students)
    seconds = time.process_time() - started

    listed = {(pair.first, pair.second) for pair in found}
    figures = [
        Figure("processor time", seconds, "s", at_most=students / 5),
        Figure("copies missed", len(planted - listed), "", at_most=0),
        Figure("other pairs listed", len(listed - planted), "", at_most=0),
    ]
    return [figure.of(f"similarity of {students:,}") for figure in figures]
