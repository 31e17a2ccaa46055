"""A bare Chromium, driven over its debugging pipe.

Playwright follows every request of a page, which on two cores adds much to the time of loading it.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tests.support.browser import QUIET, find_chromium

_WITH_ITS_PIPES = 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1 </dev/null'


class Tab:
    """In a profile of its own, so with an empty cache."""

    def __init__(self, browser: "subprocess.Popen[bytes]") -> None:
        self._browser, self._session = browser, dict[str, str]()
        profile = self._call("Target.createBrowserContext")
        size = {"width": 1280, "height": 800}
        self._target = self._call("Target.createTarget", url="about:blank", **profile, **size)
        self._session = self._call("Target.attachToTarget", flatten=True, **self._target)

    def go(self, url: str) -> None:
        self._call("Page.navigate", url=url)

    def evaluate(self, script: str) -> Any:
        answer = self._call("Runtime.evaluate", expression=script, awaitPromise=True)
        return answer["result"]["value"]

    def close(self) -> None:
        self._session = {}
        self._call("Target.closeTarget", **self._target)

    def _call(self, method: str, **parameters: object) -> Any:
        requests, replies = self._browser.stdin, self._browser.stdout
        assert requests
        assert replies
        request = {"id": 1, "method": method, "params": parameters, **self._session}
        os.write(requests.fileno(), json.dumps(request).encode() + b"\0")
        while True:
            reply = json.loads(bytes(iter(lambda: replies.read(1)[0], 0)))
            if "id" in reply:
                return reply["result"]


@contextmanager
def chromium() -> Iterator["subprocess.Popen[bytes]"]:
    program = find_chromium()
    if program is None:
        raise SystemExit("Chromium is not installed.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [*QUIET, "--headless", "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        command, pipe = ["sh", "-c", _WITH_ITS_PIPES, "sh", program, *flags], subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe) as browser:
            try:
                yield browser
            finally:
                browser.terminate()
