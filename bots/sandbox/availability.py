"""Which sandbox this machine offers. Safe to import on any system."""

from contextlib import closing
from dataclasses import dataclass

from bots.sandbox.interpreter import Preload
from bots.sandbox.launcher import KINDS, Launcher, check_kind, landlock_abi
from bots.sandbox.process import SandboxFault

_COMMON_LAYERS = ["seccomp allow-list", "no capabilities", "resource limits"]


@dataclass(frozen=True)
class Confinement:
    """The `kind` of sandbox and its `layers`; or no kind, and a `problem` that says what to do."""

    kind: str | None
    layers: list[str]
    problem: str = ""


def probe(kind: str | None = None) -> Confinement:
    """Confine a real process, as a match would, and report how. `kind` forces one sandbox."""
    check_kind(kind)
    try:
        with closing(Launcher(kind=kind)) as launcher:
            bwrap = launcher.fork_server(Preload()).bwrap
    except (SandboxFault, OSError) as fault:
        return Confinement(None, [], str(fault))
    files = "bubblewrap namespaces" if bwrap else f"Landlock ABI {landlock_abi()}"
    return Confinement(KINDS[bool(bwrap)], [files, *_COMMON_LAYERS])
