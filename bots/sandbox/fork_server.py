"""The fork server: an interpreter with a runtime and the games loaded, from which bots start.

It is told only "fork", "status" and "end", each with an id that stands for one child, and "quit".
A child hears of its bot over pipes of its own, so nothing of a match is in the memory that others
inherit.
"""

import fcntl
import gc
import os
import resource
import shutil
import signal
import socket
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from os import fork  # by this name, since `os.fork` is made to refuse a bot
from pathlib import Path
from typing import Any, NoReturn

from bots.runner.pipe import Runner
from bots.sandbox import confine
from bots.sandbox.bubblewrap import BubblewrapSandbox
from bots.sandbox.interpreter import Preload
from bots.sandbox.landlock import LandlockSandbox
from bots.sandbox.readable import ReadableFiles

_PARENT_CHECK_SECONDS = 1.0


def main(
    runner: Runner,
    preloaded: tuple[Any, ...],
    parent: int,
    cache: str,
    program: bytes,
    bwrap: str | None,
) -> NoReturn:
    """Serve the socket that is the standard input, until told to quit or `parent` dies."""
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDWR), 0)
    base_memory = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    _stay_as_nice_as_the_parent()
    preload = Preload(*preloaded)
    readable = ReadableFiles.survey(preload)
    run_bot: Callable[[], NoReturn]
    if bwrap:
        run_bot = BubblewrapSandbox(readable, bwrap, preload, base_memory, program).run_bot
    else:
        sandbox = LandlockSandbox(readable, Path(cache), base_memory, program)
        run_bot = partial(sandbox.run_bot, runner)
    confine.adopt_orphans()
    # Or each child's first collection would copy every page that holds an object.
    gc.freeze()
    children = Children(run_bot)
    try:
        told_to_quit = _serve(control, parent, children)
    finally:
        children.end_all()
    if not told_to_quit:
        shutil.rmtree(cache, ignore_errors=True)
    os._exit(0)


def _stay_as_nice_as_the_parent() -> None:
    """Many kernels share the cores out by session first, and this process has one of its own."""
    if (niceness := os.nice(0)) > 0:
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(niceness))


class Children:
    """Each is the leader of a process group, and keeps its id until it is ended."""

    def __init__(self, run_bot: Callable[[], NoReturn]) -> None:
        self._run_bot = run_bot
        self._pids: dict[bytes, int] = {}

    def fork(self, child_id: bytes, pipes: list[int]) -> None:
        server = os.getpid()
        pid = fork()
        if pid == 0:
            try:
                confine.die_with(server)
                os.setpgid(0, 0)
                _keep_only(*pipes)
                self._run_bot()
            except BaseException:  # noqa: BLE001 (a child must never return to the server's loop)
                traceback.print_exc()
            finally:
                os._exit(1)
        self._pids[child_id] = pid
        # Done on both sides, so that the group exists whichever of us runs first.
        with suppress(PermissionError):
            os.setpgid(pid, pid)
        for pipe in pipes:
            os.close(pipe)

    def status(self, child_id: bytes) -> int | None:
        ended = os.waitid(os.P_PID, self._pids[child_id], os.WEXITED | os.WNOHANG | os.WNOWAIT)
        if ended is None:
            return None
        return ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status

    def end(self, child_id: bytes) -> None:
        group = self._pids.pop(child_id)
        os.killpg(group, signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-group, 0)

    def end_all(self) -> None:
        for child_id in list(self._pids):
            self.end(child_id)


def _serve(control: socket.socket, parent: int, children: Children) -> bool:
    # A process that the parent forked may hold the socket open, so its closing is not enough.
    control.settimeout(_PARENT_CHECK_SECONDS)
    while os.getppid() == parent:
        try:
            request, pipes, _, _ = socket.recv_fds(control, 64, 3)
        except TimeoutError:
            continue
        except ConnectionError:
            break
        match request.split():
            case [b"fork", child_id]:
                children.fork(child_id, pipes)
            case [b"status", child_id]:
                control.send(str(children.status(child_id)).encode())
            case [b"end", child_id]:
                children.end(child_id)
            case _:
                return request == b"quit"
    return False


def _keep_only(requests: int, replies: int, prints: int) -> None:
    places = {1: prints, 2: prints, confine.REQUESTS: requests, confine.REPLIES: replies}
    spare = confine.REPLIES + 1
    clear_of_places = {
        place: fcntl.fcntl(pipe, fcntl.F_DUPFD, spare) for place, pipe in places.items()
    }
    for place, pipe in clear_of_places.items():
        os.dup2(pipe, place)
    confine.close_all_but_the_pipes()
