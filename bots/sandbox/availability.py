"""Which sandbox this machine offers. Safe to import on any system."""

import shutil
import sys
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bots.sandbox.faults import NoSandbox, SandboxFault

if TYPE_CHECKING:
    from bots.sandbox.forked import ForkServer

KINDS = ("landlock", "bubblewrap")
_COMMON_LAYERS = ["seccomp allow-list", "no capabilities", "resource limits"]
_NO_LANDLOCK = (
    "This kernel offers no Landlock: that takes Linux 5.13 or newer, with `landlock` among its "
    "security modules (the lsm= boot option)."
)


@dataclass(frozen=True)
class Confinement:
    """The `kind` of sandbox and its `layers`; or no kind, and a `problem` that says what to do."""

    kind: str | None
    layers: list[str]
    problem: str = ""


def probe(kind: str | None = None) -> Confinement:
    """Confine a real process, as a match would, and report how. `kind` forces one sandbox."""
    try:
        with closing(start_fork_server(kind)) as server:
            files = "bubblewrap namespaces" if server.bwrap else f"Landlock ABI {_landlock_abi()}"
            return Confinement(KINDS[bool(server.bwrap)], [files, *_COMMON_LAYERS])
    except (SandboxFault, OSError) as fault:
        return Confinement(None, [], str(fault))


def check_kind(kind: str | None) -> None:
    if kind is not None and kind not in KINDS:
        raise ValueError(f"{kind!r} is no kind of sandbox. The kinds are: {', '.join(KINDS)}.")


def start_fork_server(kind: str | None) -> "ForkServer":
    """A fork server that has shown that it can confine a process. Raises NoSandbox otherwise."""
    check_kind(kind)
    if sys.platform != "linux":
        raise NoSandbox("The sandbox needs Linux. Run the service in its container image.")
    from bots.sandbox.forked import ForkServer

    program = _seccomp_program()
    if kind != "bubblewrap" and _landlock_abi():
        return ForkServer(program, bwrap=None)
    if kind == "landlock":
        raise NoSandbox(_NO_LANDLOCK)
    why = "" if kind else f"{_NO_LANDLOCK} "
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise NoSandbox(f"{why}Bubblewrap is not installed: install the package `bubblewrap`.")
    try:
        return ForkServer(program, bwrap)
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


def _landlock_abi() -> int:
    import landlock

    try:
        return int(landlock.landlock_abi_version())
    # The library raises ValueError when it tries to explain a failure on a kernel such as 5.4.0+.
    except (OSError, ValueError):
        return 0
