"""Whether the processes that are left alive stay level."""

import contextlib
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench.figure import Figure
from bench.soak.fleet import Fleet

EVERY_SECONDS = 5
SHORTEST_SECONDS = 600  # before that, a process is still loading modules and filling its caches


class Sample(NamedTuple):
    megabytes: float
    files: int


def watch(fleet: Fleet, end: float) -> list[Figure]:
    """It compares the second third of the time with the last, for each process alive in both."""
    samples: dict[tuple[str, int], dict[int, Sample]] = defaultdict(dict)
    is_judged, rounds = end - time.monotonic() >= SHORTEST_SECONDS, 0
    with (fleet.site.folder / "memory.csv").open("w", buffering=1) as file:
        while time.monotonic() < end:
            for kind, pid in fleet.parts():
                with contextlib.suppress(OSError, IndexError):
                    sample = samples[kind, pid][rounds] = _sample(pid)
                    print(rounds * EVERY_SECONDS, kind, pid, *sample, sep=",", file=file)
            rounds += 1
            time.sleep(EVERY_SECONDS)
    thirds = range(rounds // 3, 2 * rounds // 3), range(2 * rounds // 3, rounds)
    levels = {
        part: [_level([own[at] for at in third]) for third in thirds]
        for part, own in samples.items()
        if all(at in own for third in thirds for at in third)
    }
    grown = {part: late.megabytes - early.megabytes for part, (early, late) in levels.items()}
    opened = max(late.files - early.files for early, late in levels.values())
    worst = max(grown, key=grown.__getitem__)
    before, after = (sum(each[third].megabytes for each in levels.values()) for third in (0, 1))
    counts = [min(sum(at in own for own in samples.values()) for at in each) for each in thirds]

    def limited(name: str, value: float, unit: str, limit: float) -> Figure:
        return Figure(name, value, unit, at_most=limit if is_judged else None)

    return [
        Figure(f"memory of the {len(levels)} processes that lived through the calm", before, "MB"),
        limited("its growth", 100 * (after / before - 1), "%", 2),
        limited(f"most growth of one process ({worst[0]})", grown[worst], "MB", 5),
        limited("most growth in one's open files", opened, "", 10),
        limited("growth in the number of processes", counts[1] - counts[0], "", 5),
    ]


def _level(samples: list[Sample]) -> Sample:
    """A match in play holds dozens of files, so only the fewest tell of a leak."""
    return Sample(median(s.megabytes for s in samples), min(s.files for s in samples))


def _sample(pid: int) -> Sample:
    """Anonymous pages alone: those of files come and go with the rest of the machine."""
    kilobytes = Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0]
    return Sample(int(kilobytes) / 1024, len([*Path(f"/proc/{pid}/fd").iterdir()]))
