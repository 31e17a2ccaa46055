"""How long a real site takes to import a class in teams of three, and then to move them all."""

import time
from collections.abc import Iterator

from bench.figure import Figure
from bench.sites import new_site

SIZES = {300: 5, 3000: 30}  # members, and the most seconds


def measure() -> Iterator[Figure]:
    for size, most in SIZES.items():
        with (
            new_site("SQLite") as site,
            site.up(),
            site.client(site.add_user(staff=True)) as staff,
        ):
            for what, shift in (("new", 0), ("who all change team", 3)):
                started = time.perf_counter()
                answer = staff.post("members/import/", files={"file": _list(size, shift)})
                seconds = time.perf_counter() - started
                assert len(answer.raise_for_status().json()["results"]) == size
                yield Figure(f"Importing {size:,} members, {what}", seconds, "s", at_most=most)


def _list(size: int, shift: int) -> bytes:
    lines = (
        f"user{n},{n:07},Student {n},s{n}@example.org,Team {(n + shift) // 3}\n"
        for n in range(size)
    )
    return f"username,student_id,name,email,team\n{''.join(lines)}".encode()
