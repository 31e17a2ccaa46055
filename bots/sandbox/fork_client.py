"""The referee's hold on a fork server and on the confined processes that come from it."""

import fcntl
import os
import select
import socket
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from bots.runner.messages import Restrictions, line
from bots.sandbox import interpreter
from bots.sandbox.interpreter import Preload
from bots.sandbox.process import (
    READ_SECONDS,
    FailedStart,
    NoSandbox,
    SandboxFault,
    last_line,
    wait_until_ready,
)

_PIPE_BYTES = 64 * 1024
_ANSWER_SECONDS = 60
_EXIT_SECONDS = 2
# From 3.14, Python measures its stack once, as it starts.
_WITH_A_DEEP_STACK = """\
import os, resource, sys
wanted, ceiling = 120 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1]
size = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
resource.setrlimit(resource.RLIMIT_STACK, (size, ceiling))
os.execv(sys.argv[1], sys.argv[1:])
"""


class ForkServer:
    """Confines with Landlock, or with the bubblewrap at `bwrap`. Making one puts it to the test."""

    def __init__(self, preload: Preload, cache: Path, program: bytes, bwrap: str | None) -> None:
        self.preload = preload
        self.bwrap = bwrap
        self._children: set[int] = set()
        self._asking = threading.RLock()
        self._last_words = ""
        self._child_ids = count()
        self._spares: deque[ForkedProcess] = deque()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(_ANSWER_SECONDS)
        arguments = tuple(preload), os.getpid(), str(cache), program, bwrap
        command = interpreter.command("bots.sandbox.fork_server", preload, *arguments)
        with theirs:
            self._server = subprocess.Popen(
                [interpreter.PYTHON, "-I", "-S", "-c", _WITH_A_DEEP_STACK, *command],
                env=interpreter.environment(),
                cwd="/",
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        try:
            self._confine_an_empty_bot(cache)
        except BaseException:
            self.close()
            raise

    @property
    def alive(self) -> bool:
        return self._server.poll() is None

    @property
    def in_use(self) -> bool:
        return bool(self._children)

    def start(self, restrictions: Restrictions) -> "ForkedProcess":
        """Take a process that was forked ahead, if there is one."""
        process = self._spares.popleft() if self._spares else self._fork()
        self._children.add(process.child_id)
        process.send(line(restrictions))
        return process

    def fork_ahead(self, processes: int) -> None:
        while len(self._spares) < processes:
            self._spares.append(self._fork())

    def _fork(self) -> "ForkedProcess":
        return ForkedProcess(self, next(self._child_ids))

    def close(self) -> None:
        while self._spares:
            self._spares.pop().close()
        with self._control, suppress(OSError):
            self._control.send(b"quit")
        self._last_words = self._last_words or "The fork server was closed."
        with self._server, suppress(subprocess.TimeoutExpired):
            try:
                self._server.wait(_EXIT_SECONDS)
            finally:
                self._server.kill()

    def tell(self, request: str, pipes: Sequence[int] = ()) -> None:
        try:
            socket.send_fds(self._control, [request.encode()], pipes)
        except OSError as error:
            raise self._lost() from error

    def end(self, child_id: int) -> None:
        # A fork server that is gone has taken its children with it.
        with suppress(SandboxFault):
            self.tell(f"end {child_id}")
        self._children.discard(child_id)

    def status_of(self, child_id: int) -> int | None:
        with self._asking:
            self.tell(f"status {child_id}")
            try:
                answer = self._control.recv(64)
                return None if answer == b"None" else int(answer)
            except (OSError, ValueError) as error:
                raise self._lost() from error

    def _lost(self) -> SandboxFault:
        with self._asking:
            if not self._last_words:
                try:
                    _, complaints = self._server.communicate(timeout=_EXIT_SECONDS)
                    self._last_words = f"The fork server has died: {last_line(complaints)}"
                except subprocess.TimeoutExpired:
                    self._server.kill()
                    self._last_words = "The fork server does not answer."
            return SandboxFault(self._last_words)

    def _confine_an_empty_bot(self, cache: Path) -> None:
        with (
            tempfile.TemporaryDirectory(dir=cache) as folder,
            closing(self.start(Restrictions(folder, 64, 60))) as process,
        ):
            try:
                wait_until_ready(process)
            except FailedStart as failure:
                raise NoSandbox(str(failure)) from None


class ForkedProcess:
    """A child of the fork server, and three pipes to it."""

    def __init__(self, server: ForkServer, child_id: int) -> None:
        self.status: int | None = None
        self._server = server
        self.child_id = child_id
        self._unsent = b""
        self._hung_up = False
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        self._prints, self._their_prints = os.pipe()
        # Two of its ends stay open here too, so those pipes never break whatever it does.
        self._open = [
            their_requests,
            self._requests,
            self._replies,
            self._prints,
            self._their_prints,
        ]
        for ours in (self._requests, self._replies, self._prints):
            os.set_blocking(ours, False)
        self._poll = select.poll()
        # In this order, prints made before a reply are found no later than the reply.
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._prints, select.POLLIN)
        try:
            server.tell(f"fork {child_id}", [their_requests, their_replies, self._their_prints])
        except SandboxFault:
            self.close()
            raise
        finally:
            os.close(their_replies)

    @property
    def pid(self) -> int:
        return fcntl.fcntl(self._their_prints, fcntl.F_GETOWN) if self._open else 0

    def send(self, data: bytes) -> None:
        data = self._unsent + data
        try:
            self._unsent = data[os.write(self._requests, data) :]
        except BlockingIOError:
            self._unsent = data

    def read(self) -> tuple[bytes, bytes]:
        if self._unsent:
            self.send(b"")
        if self._hung_up:
            # It is dying, or has only closed its pipe and stays on the clock.
            self.status = self._server.status_of(self.child_id)
        said = printed = b""
        for pipe, _ in self._poll.poll(1 if self._hung_up else READ_SECONDS * 1000):
            try:
                data = os.read(pipe, _PIPE_BYTES)
            except BlockingIOError:
                continue  # A bot can open its own pipes through /proc and take back what it wrote.
            if pipe == self._prints:
                printed = data
            elif not (said := data):
                self._poll.unregister(pipe)
                self._hung_up = True
        return said, printed

    def close(self) -> None:
        self._server.end(self.child_id)
        while self._open:
            os.close(self._open.pop())
