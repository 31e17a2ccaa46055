"""The site's processes and servers, and the killing of them."""

import os
import random
import signal
import subprocess
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from tests.support import servers
from tests.support.examples import example_path
from tests.support.processes import children, family, free_port, is_alive, send, title, wait_for
from tests.support.site import Site

DUEL, FOUR = GAMES = "vanguard", "tron"
PAUSE_SECONDS = 2, 14  # between two kills
DOWN_SECONDS = 0.5, 4
LONG_DOWN_SECONDS = 20  # longer than a lease
SERVERS = "PostgreSQL", "a PostgreSQL session", "Redis"

# It thinks for a while, so that a kill often finds it in the middle of a move.
CONNECTED_BOT = """
import os, random, time
def act(turn):
    time.sleep(0 if os.path.exists("hurry") else 2)
    return random.choice(turn.actions)
"""


class Fleet:
    """A web server, a scheduler and two workers, which start again as systemd would start them."""

    def __init__(self, stack: ExitStack, folder: Path) -> None:
        self.postgres = stack.enter_context(servers.Postgres())
        self.redis = stack.enter_context(servers.Redis(folder))
        self.kills = Counter[str]()
        self._rules_file, port = folder / f"{FOUR}.py", free_port()
        self._write_rules(1)
        self.site = Site(
            folder,
            DATABASE_URL=self.postgres.url,
            REDIS_URL=self.redis.url,
            ESCALERA_SITE_URL=f"http://127.0.0.1:{port}",
            ESCALERA_SECRET_KEY=os.urandom(32).hex(),
            ESCALERA_GAMES=f"{DUEL},{self._rules_file}",
            ESCALERA_CONNECTED="yes",
            ESCALERA_CLOCK="60+1",
            ESCALERA_LOAD_SECONDS="60",
            ESCALERA_UPLOADS_A_DAY="100000",
        ).prepare()
        self.site.url = self.site.env["ESCALERA_SITE_URL"]
        self._commands: dict[str, tuple[object, ...]] = {
            "web": ("web", "--port", port, "--processes", 2),
            "scheduler": ("scheduler",),
            "worker 1": ("worker", "--workers", 1),
            "worker 2": ("worker", "--workers", 1),
        }
        self._own = [*self._commands]
        self._running: dict[str, subprocess.Popen[bytes]] = {}
        self._stack, self._busy = stack, threading.Lock()
        for name in self._commands:
            self._start(name)

    def connect_bots(self, token: str) -> None:
        self.site.env |= {"ESCALERA_URL": self.site.url, "ESCALERA_TOKEN": token}
        (self.site.folder / "remote.py").write_text(CONNECTED_BOT)
        for game in GAMES:
            self._commands[f"client of {game}"] = "connect", game, "remote.py"
            self._start(f"client of {game}")

    def disconnect_bots(self) -> None:
        """Each plays its match to the end first."""
        (self.site.folder / "hurry").touch()
        clients = [self._running[f"client of {game}"] for game in GAMES]
        send([client.pid for client in clients], signal.SIGINT)
        for client in clients:
            client.wait(600)

    def change_rules(self, number: int) -> None:
        """With a restart of one command after another, so old and new ones overlap."""
        with self._busy:
            self._note(f"{FOUR} goes to rules {number}")
            self._write_rules(number)
            for name in self._own:
                self._running[name].terminate()
                self._running[name].wait(60)
                self._start(name)

    def kill_until(self, end: float, rng: random.Random, *, only_servers: bool) -> None:
        """Each kind of victim has its turn before any has another."""
        kinds: list[str] = []
        while time.monotonic() + (pause := rng.uniform(*PAUSE_SECONDS)) < end:
            time.sleep(pause)
            with self._busy:
                victims = {} if only_servers else self._victims()
                if not kinds:
                    kinds = sorted([*SERVERS, *victims])
                    rng.shuffle(kinds)
                kind, is_long, draw = kinds.pop(), rng.random() < 0.15, rng.random()
                down = LONG_DOWN_SECONDS if is_long else rng.uniform(*DOWN_SECONDS)
                if kind in SERVERS:
                    self._crash_server(kind, down)
                elif pids := victims.get(kind):
                    self._kill(kind, pids[int(draw * len(pids))], down)
            if only_servers:
                time.sleep(min(60, max(0, end - time.monotonic())))

    def parts(self) -> Iterator[tuple[str, int]]:
        """The kind and the id of each process of the site, but not those of bots."""
        for name in self._own:
            yield f"{name.split()[0]} command", self._running[name].pid
            yield from _parts_under(self._running[name].pid)

    def ended_by_themselves(self) -> list[str]:
        return [name for name, process in self._running.items() if process.poll() is not None]

    def _victims(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for kind, pid in self.parts():
            found[kind].append(pid)
        found["client"] = [self._running[f"client of {game}"].pid for game in GAMES]
        return found

    def _kill(self, kind: str, pid: int, down: float) -> None:
        self._count(kind)
        orphans = family(pid)
        send([pid], signal.SIGKILL)
        for name, process in self._running.items():
            if process.pid == pid:
                process.wait()
                time.sleep(down)
                self._start(name)
        wait_for(
            lambda: not any(map(is_alive, orphans)), f"what a killed {kind} had started to end"
        )

    def _crash_server(self, kind: str, down: float) -> None:
        self._count(kind)
        if kind == "a PostgreSQL session":  # at which the server ends them all, and recovers
            main = int(Path(self.postgres.folder, "data/postmaster.pid").read_text().split()[0])
            send([pid for pid in children(main) if "127.0.0.1" in title(pid)][:1], signal.SIGKILL)
        else:
            server = self.redis if kind == "Redis" else self.postgres
            server.stop()
            time.sleep(down)
            server.start()

    def _start(self, name: str) -> None:
        self._running[name] = self._stack.enter_context(self.site.running(*self._commands[name]))

    def _write_rules(self, number: int) -> None:
        """Each number has a board of another size, so a log verifies under its own alone."""
        code = Path(example_path(FOUR)).read_text()
        code = code.replace("SEATS = 13,", f"SEATS = {12 + number},")
        self._rules_file.write_text(code.replace("rules=1", f"rules={number}"))

    def _count(self, kind: str) -> None:
        self.kills[kind] += 1
        self._note(f"killing {kind}")

    def _note(self, words: str) -> None:
        with self.site.log_file.open("a") as log:
            print(f"{time.strftime('%F %T')} SOAK {words}", file=log)


def _parts_under(parent: int) -> Iterator[tuple[str, int]]:
    for pid in children(parent):
        name = title(pid)
        if "fork_server" in name:
            yield "fork server", pid
        elif "engine.apart" in name:
            yield "game's process", pid
        elif name.startswith("escalera: "):
            yield name.removeprefix("escalera: ").rstrip(" 0123456789"), pid
            yield from _parts_under(pid)
        elif name.startswith("[celeryd: "):
            queue = name.removeprefix("[celeryd: ").partition("@")[0]
            yield "slot" if "PoolWorker" in name else f"{queue} worker", pid
            yield from _parts_under(pid)
