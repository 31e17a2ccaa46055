"""Starts bots' processes, in the best sandbox that this machine offers or in none.

Safe to import on any system.
"""

import re
import shutil
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from bots.runner.messages import Restrictions
from bots.sandbox.bundle_cache import BundleCache
from bots.sandbox.interpreter import Preload
from bots.sandbox.process import NoSandbox, Process, SandboxFault
from bots.sandbox.unconfined import PlainProcess

if TYPE_CHECKING:
    from bots.sandbox.fork_client import ForkServer

KINDS = ("landlock", "bubblewrap")
IDLE_SECONDS = 30
_NO_LANDLOCK = (
    "This kernel offers no Landlock: that takes Linux 5.13 or newer, with `landlock` among its "
    "security modules (the lsm= boot option)."
)
_NO_NAMESPACES = re.compile(r"bwrap: .*(namespace|[ug]id map|permissions|not permitted)", re.I)
_ALLOW_NAMESPACES = (
    "Bubblewrap needs user namespaces, which Docker and Ubuntu's AppArmor block by default: "
    "allow them for {}. "
)


class Launcher:
    """Keeps a fork server for each runtime, from when it is first needed. Threads may share it."""

    def __init__(
        self, *, confined: bool = True, kind: str | None = None, thrifty: bool = False
    ) -> None:
        self.cache = BundleCache()
        self.confined = confined
        self._kind = kind
        self._servers: dict[Preload, ForkServer] = {}
        self._replaced: list[ForkServer] = []
        self._starting = threading.Lock()
        self._last_start = time.monotonic()
        self._closed = threading.Event()
        if thrifty:
            threading.Thread(target=self._end_idle_servers, name="thrift", daemon=True).start()

    def start(self, preload: Preload, restrictions: Restrictions) -> Process:
        if not self.confined:
            return PlainProcess(preload, restrictions.folder, self.cache.root)
        with self._starting:
            self._last_start = time.monotonic()
            return self.fork_server(preload).start(restrictions)

    def fork_ahead(self, processes: int) -> None:
        """Order so many for the next match."""
        with self._starting:
            for server in self._servers.values():
                if server.in_use:
                    server.fork_ahead(processes)

    def fork_server(self, preload: Preload) -> "ForkServer":
        """One that has at least that loaded.

        A fork server's files are fixed when it starts. So a new game takes a new server, which
        loads the old one's games too if it still can, and the old one ends once its bots have.
        """
        self._close_replaced()
        key = preload if preload.apart else Preload(preload.runtime)
        old = self._servers.get(key)
        loaded = old.preload.games if old else ()
        if old and old.alive and all(game in loaded for game in preload.games):
            return old
        with_the_old = preload._replace(games=tuple(dict.fromkeys((*loaded, *preload.games))))
        try:
            new = _start_fork_server(self._kind, with_the_old, self.cache.root)
        except SandboxFault:
            if with_the_old == preload:
                raise
            # An earlier game's file may have been edited or removed, which must not stop this one.
            new = _start_fork_server(self._kind, preload, self.cache.root)
        self._replaced += [old] if old else []
        self._servers[key] = new
        return new

    def close(self) -> None:
        self._closed.set()
        with self._starting:
            for server in (*self._servers.values(), *self._replaced):
                server.close()
            self.cache.close()

    def _close_replaced(self) -> None:
        for idle in [server for server in self._replaced if not server.in_use]:
            self._replaced.remove(idle)
            idle.close()

    def _end_idle_servers(self) -> None:
        """One with an added game stays, since that game's file may have been edited since."""
        while not self._closed.wait(IDLE_SECONDS / 4):
            with self._starting:
                if time.monotonic() - self._last_start > IDLE_SECONDS:
                    for key, server in list(self._servers.items()):
                        if not server.in_use and (key.apart or not server.preload.games):
                            self._replaced.append(self._servers.pop(key))
                    self._close_replaced()


def check_kind(kind: str | None) -> None:
    if kind is not None and kind not in KINDS:
        raise ValueError(f"{kind!r} is no kind of sandbox. The kinds are: {', '.join(KINDS)}.")


def landlock_abi() -> int:
    import landlock

    try:
        return int(landlock.landlock_abi_version())
    # The library raises ValueError when it tries to explain a failure on a kernel such as 5.4.0+.
    except (OSError, ValueError):
        return 0


def _start_fork_server(kind: str | None, preload: Preload, cache: Path) -> "ForkServer":
    """A fork server that has shown that it can confine a process. Raises NoSandbox otherwise."""
    if sys.platform != "linux":
        raise NoSandbox("The sandbox needs Linux. Run the service in its container image.")
    from bots.sandbox.fork_client import ForkServer

    program = _seccomp_program()
    if kind != "bubblewrap" and landlock_abi():
        return ForkServer(preload, cache, program, bwrap=None)
    if kind == "landlock":
        raise NoSandbox(_NO_LANDLOCK)
    why = "" if kind else f"{_NO_LANDLOCK} "
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise NoSandbox(f"{why}Bubblewrap is not installed: install the package `bubblewrap`.")
    try:
        return ForkServer(preload, cache, program, bwrap)
    except NoSandbox as refusal:
        cure = _ALLOW_NAMESPACES.format(bwrap) if _NO_NAMESPACES.search(str(refusal)) else ""
        raise NoSandbox(f"{why}{cure}{refusal}") from None


def _seccomp_program() -> bytes:
    try:
        from bots.sandbox import syscalls
    except (OSError, RuntimeError) as error:
        raise NoSandbox(
            f"The sandbox needs libseccomp: install the package `libseccomp2`. ({error})"
        ) from None
    return syscalls.program()
