"""Bots as plain subprocesses, for an author's own files on a system that has no sandbox.

Windows cannot wait on a pipe with a timeout, so a thread reads the replies. Prints go through a
file, which lets them be collected in step with the replies.
"""

import os
import queue
import subprocess
import threading
import uuid
from contextlib import suppress
from pathlib import Path

from bots.runner.messages import LONGEST_REPLY
from bots.sandbox import interpreter
from bots.sandbox.process import READ_SECONDS


class PlainProcess:
    def __init__(self, preload: interpreter.Preload, folder: str, scratch: Path) -> None:
        self.status: int | None = None
        prints = scratch / f"prints-{uuid.uuid4()}"
        with prints.open("ab") as theirs:
            self._process = subprocess.Popen(
                interpreter.command("bots.runner.unconfined", preload),
                env=os.environ | interpreter.environment(),
                cwd=folder,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=theirs,
                start_new_session=True,
            )
        self._prints = prints.open("rb", buffering=0)
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def pid(self) -> int:
        return self._process.pid if self._process.returncode is None else 0

    def send(self, data: bytes) -> None:
        assert self._process.stdin is not None
        # If it has died, the next read says so.
        with suppress(OSError):
            self._process.stdin.write(data)

    def read(self) -> tuple[bytes, bytes]:
        listening = self._listener.is_alive()
        try:
            said = self._replies.get(timeout=READ_SECONDS)
        except queue.Empty:
            said = b""
            self.status = None if listening else self._process.poll()
        return said, self._prints.readall()

    def close(self) -> None:
        with self._process, self._prints:
            self._process.kill()
            self._listener.join(1)
        # On Windows, a process that the bot started may still hold the file.
        with suppress(PermissionError):
            Path(self._prints.name).unlink()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        while said := self._process.stdout.read(LONGEST_REPLY):
            self._replies.put(said)
