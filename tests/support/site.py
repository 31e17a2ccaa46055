"""A real site, run by the real `escalera` command and reached over HTTP."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path

import httpx

from tests.support.migrated import INHERITED, migrated_database
from tests.support.processes import family, send, wait_for

ESCALERA = str(Path(sys.executable).with_name("escalera"))
PASSWORD = "a long enough password"

REST_SLOW_BOTS = """
Version.objects.filter(bot__name__in=["search", "expert", "master"]).update(status="standby")
"""
PREPARE = f"from ladder.ops import schema\nschema.prepare(){REST_SLOW_BOTS}"


class Site:
    def __init__(self, folder, *, command=ESCALERA, **variables):
        self.folder, self.command = Path(folder), command
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(INHERITED)}
        # A wide resting interval, so that a bot leaves the cores to the test once it has a rank.
        self.env |= {"ESCALERA_DATA": f"{folder}/data", "ESCALERA_REST_INTERVAL": "999"}
        self.env |= variables
        self.log_file = self.folder / "service.log"
        self._names = count(1)

    def run(self, *arguments, check=True, **variables):
        """One command on this site's settings."""
        done = subprocess.run(
            [self.command, *map(str, arguments)],
            env=self.env | variables,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def prepare(self):
        """As after `escalera migrate`, less the house bots that would take a core throughout."""
        if "DATABASE_URL" in self.env:
            self.python(PREPARE)
        else:
            (self.folder / "data").mkdir(mode=0o700)
            (self.folder / "data/escalera.sqlite3").write_bytes(_prepared_database())
        return self

    def python(self, code):
        """Run code with Django loaded, and return the JSON that it prints, if any."""
        printed = self.run("manage", "shell", "-v", "0", "-c", f"import json\n{code}").stdout
        return json.loads(printed) if printed.strip() else None

    @contextmanager
    def running(self, *arguments):
        """A long-running command, stopped at the end with all that it started."""
        with self.log_file.open("a") as log:
            process = subprocess.Popen(
                [self.command, *map(str, arguments)],
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,  # or its workers would give way to all the other tests
            )
        try:
            yield process
        except BaseException:
            print(self.log())
            raise
        finally:
            if process.poll() is None:
                started = family(process.pid)
                send(started, signal.SIGCONT)
                process.terminate()
                try:
                    process.wait(30)
                except subprocess.TimeoutExpired:
                    send(started, signal.SIGKILL)
                    raise

    @contextmanager
    def up(self, workers=1, *options):
        already = len(self.log())

        def address():
            assert self.process.poll() is None, self.log()
            return re.search(r"up at (http://[\d.:]+)/", self.log()[already:])

        with self.running("up", "--port", 0, "--workers", workers, *options) as self.process:
            self.url = wait_for(address, "the site's address")[1]
            with self.client() as self.api:
                yield self

    def log(self):
        return self.log_file.read_text() if self.log_file.exists() else ""

    def client(self, token=None):
        """An HTTP client whose paths start at /api/v1/."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(
            base_url=f"{self.url}/api/v1/", headers=headers, timeout=60, trust_env=False
        )

    @contextmanager
    def signed_in(self, username):
        """An HTTP client with that user's session, whose paths start at the home page."""
        with httpx.Client(base_url=self.url, timeout=60, trust_env=False) as client:
            client.get("/accounts/login/")
            form = {"login": username, "password": PASSWORD}
            form["csrfmiddlewaretoken"] = client.cookies["csrftoken"]
            assert client.post("/accounts/login/", data=form).status_code == 302
            yield client

    def add_user(self, username=None, *, staff=False):
        """Make an account whose password is PASSWORD, and return an API token for it."""
        username = username or f"user{next(self._names)}"
        self.python(
            f"User.objects.create_user({username!r}, password={PASSWORD!r},"
            f" is_staff={staff}, is_superuser={staff})"
        )
        answer = self.api.post("tokens/", json={"username": username, "password": PASSWORD})
        return answer.raise_for_status().json()["token"]


@cache
def _prepared_database():
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "data/escalera.sqlite3")
        database.parent.mkdir(mode=0o700)
        database.write_bytes(migrated_database())
        Site(folder).python(f"{PREPARE}\nfrom django.db import connection\nconnection.close()")
        return database.read_bytes()
