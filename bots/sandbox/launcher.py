"""Starts bots' processes, in the best sandbox that this machine offers or in none.

Safe to import on any system.
"""

import shutil
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from bots.runner.messages import Restrictions
from bots.sandbox.bundle_cache import BundleCache
from bots.sandbox.process import NoSandbox, Process
from bots.sandbox.unconfined import PlainProcess

if TYPE_CHECKING:
    from bots.sandbox.fork_client import ForkServer

KINDS = ("landlock", "bubblewrap")
_NO_LANDLOCK = (
    "This kernel offers no Landlock: that takes Linux 5.13 or newer, with `landlock` among its "
    "security modules (the lsm= boot option)."
)


class Launcher:
    """Starts its fork server when first used, and again if it died. Threads may share it."""

    def __init__(self, *, confined: bool = True, kind: str | None = None) -> None:
        self.cache = BundleCache()
        self._confined = confined
        self._kind = kind
        self._server: ForkServer | None = None
        self._starting = threading.Lock()

    def start(self, restrictions: Restrictions) -> Process:
        if not self._confined:
            return PlainProcess(restrictions.folder, self.cache.root)
        with self._starting:
            return self.fork_server().start(restrictions)

    def fork_server(self) -> "ForkServer":
        if self._server and not self._server.alive:
            self._server.close()
            self._server = None
        self._server = self._server or _start_fork_server(self._kind, self.cache.root)
        return self._server

    def close(self) -> None:
        if self._server:
            self._server.close()
        self.cache.close()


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


def _start_fork_server(kind: str | None, cache: Path) -> "ForkServer":
    """A fork server that has shown that it can confine a process. Raises NoSandbox otherwise."""
    if sys.platform != "linux":
        raise NoSandbox("The sandbox needs Linux. Run the service in its container image.")
    from bots.sandbox.fork_client import ForkServer

    program = _seccomp_program()
    if kind != "bubblewrap" and landlock_abi():
        return ForkServer(cache, program, bwrap=None)
    if kind == "landlock":
        raise NoSandbox(_NO_LANDLOCK)
    why = "" if kind else f"{_NO_LANDLOCK} "
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise NoSandbox(f"{why}Bubblewrap is not installed: install the package `bubblewrap`.")
    try:
        return ForkServer(cache, program, bwrap)
    except NoSandbox as refusal:
        raise NoSandbox(
            f"{why}Bubblewrap needs user namespaces, which Docker and Ubuntu's AppArmor block by "
            f"default: allow them for {bwrap}. {refusal}"
        ) from None


def _seccomp_program() -> bytes:
    try:
        from bots.sandbox import syscalls
    except (OSError, RuntimeError) as error:
        raise NoSandbox(
            f"The sandbox needs libseccomp: install the package `libseccomp2`. ({error})"
        ) from None
    return syscalls.program()
