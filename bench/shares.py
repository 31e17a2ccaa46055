"""One greedy visitor or member beside a polite one, at one address, for each thing one can ask for.

`python -m bench.shares [ESCALERA]` measures the site of another install's command.
"""

import itertools
import json
import multiprocessing
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

import httpx

from bench.figure import Figure
from bench.replay import long_match
from tests.support.site import ESCALERA, PASSWORD, Site

CONNECTIONS = 14
WARM_UP_SECONDS, SECONDS = 2, 4
MATCHES, LONG_MATCHES = 20_000, 40
A_FEW = 5

FILL = f"""
from bench.big_site import add_bots, grow_to
from ladder.matches.packing import pack_log
add_bots()
grow_to({MATCHES})
long = pack_log(json.load(open("long.json")))
StoredLog.objects.filter(pk__lte={LONG_MATCHES}).update(data=long)
"""
BOT = "def act(turn):\n    return turn.actions[0]\n" + "WEIGHT = [1.5, 2.5, 3.5]\n" * 2000

Ask = Callable[[httpx.Client], object]
_unanalysed = itertools.count(MATCHES, -1)


def _get(path: str, first: int = 1, last: int = 1) -> Ask:
    def ask(client: httpx.Client) -> None:
        with client.stream("GET", path.format(random.randint(first, last))) as answer:
            for _ in answer.iter_raw():
                pass

    return ask


def _sign_in(client: httpx.Client) -> None:
    client.post("/api/v1/tokens/", json={"username": "greedy", "password": PASSWORD})


def _upload(client: httpx.Client) -> None:
    file = "bot.py", f"{BOT}# {random.random()}"
    client.post("/api/v1/versions/", data={"game": "vanguard", "name": "x"}, files={"file": file})


def _home(client: httpx.Client) -> None:
    client.get("/").raise_for_status()


def _whole_analysis(client: httpx.Client) -> None:
    path = f"/api/v1/matches/{next(_unanalysed)}/analysis/"
    while client.get(path).status_code != httpx.codes.OK:
        time.sleep(0.1)


READS = {
    "one long replay": _get("/matches/1/replay/"),
    "many long replays": _get("/matches/{}/replay/?seat=0", 1, LONG_MATCHES),
    "usual replays": _get("/matches/{}/replay/", LONG_MATCHES + 1, MATCHES),
    "exports of logs": _get("/api/v1/logs/?limit=2000&after={}", LONG_MATCHES, MATCHES // 2),
    "exports of results": _get("/api/v1/matches/?format=csv"),
    "downloads": _get("/api/v1/matches/{}/log/", 1, LONG_MATCHES),
    "lists": _get("/api/v1/matches/?limit=200"),
}
FLOODS: dict[str, Ask] = READS | {
    "all of those": lambda client: random.choice(list(READS.values()))(client),
    "sign-ins": _sign_in,
    "uploads": _upload,
    "analyses": _get("/api/v1/matches/{}/analysis/", LONG_MATCHES + 1, MATCHES // 2),
}


def measure(command: str = ESCALERA) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="escalera-bench-") as folder:
        site = Site(folder, command=command)
        Path(folder, "long.json").write_text(json.dumps(long_match()))
        site.run("migrate")
        site.python(FILL)
        with site.up(), _client(site.url) as visitor:
            greedy = site.add_user("greedy")
            with _client(site.url, site.add_user("polite")) as member:
                _waits(_home, visitor)  # templates compile on first use
                page = _waits(_home, visitor)
                analysis = _waits(_whole_analysis, member)
                yield Figure("the home page alone, median", 1000 * median(page), "ms")
                for name, ask in FLOODS.items():
                    with _flood(name, site.url, greedy if ask is _upload else None):
                        yield from _slowed(f"{name}: the home page", page, _waits(_home, visitor))
                        if name == "analyses":
                            waits = _waits(_whole_analysis, member)
                            yield from _slowed(f"{name}: a member's own", analysis, waits)


def _slowed(name: str, usual: list[float], now: list[float]) -> Iterator[Figure]:
    name = f"beside a flood of {name}"
    yield Figure(f"{name}, median", median(now) / median(usual), "×", at_most=A_FEW)
    slow, usually_slow = (quantiles(each, n=10, method="inclusive")[-1] for each in (now, usual))
    yield Figure(f"{name}, 90th percentile", slow / usually_slow, "×")


def _waits(ask: Ask, client: httpx.Client) -> list[float]:
    waits: list[float] = []
    end = time.perf_counter() + SECONDS
    while (started := time.perf_counter()) < end or len(waits) < 2:
        ask(client)
        waits.append(time.perf_counter() - started)
        time.sleep(random.uniform(0.1, 0.3))
    return waits


@contextmanager
def _flood(name: str, url: str, token: str | None) -> Iterator[None]:
    """From another process, so that it does not slow the polite client itself."""
    process = multiprocessing.get_context("fork").Process(target=_ask_on, args=(name, url, token))
    process.start()
    try:
        time.sleep(WARM_UP_SECONDS)
        yield
    finally:
        process.kill()
        process.join()
        time.sleep(WARM_UP_SECONDS)


def _ask_on(name: str, url: str, token: str | None) -> None:
    def keep_asking() -> None:
        with _client(url, token) as client:
            while True:
                with suppress(httpx.TransportError):
                    FLOODS[name](client)

    with ThreadPoolExecutor(CONNECTIONS) as threads:
        for _ in range(CONNECTIONS):
            threads.submit(keep_asking)


def _client(url: str, token: str | None = None) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False, verify=False)


if __name__ == "__main__":
    for figure in measure(*sys.argv[1:]):
        print(figure, flush=True)
