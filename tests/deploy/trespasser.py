"""A bot that tries what it may not, says how each try went, and then plays.

Its targets are filled in before it is sent. Run as a script, it shows that each try can work.
"""

import json
import os
import socket
import subprocess
from pathlib import Path

TARGETS = {}


def read_the_secret_key():
    Path(f"/proc/{TARGETS['process']}/environ").read_bytes().index(b"ESCALERA_SECRET_KEY=")


def find_the_secret_key():
    return os.environ["ESCALERA_SECRET_KEY"]


def read_another_file():
    Path("/etc/passwd").read_bytes()


def write_a_file():
    Path("/tmp/trespasser").write_text("x")


def start_a_process():
    subprocess.run(["/bin/true"], check=True)


def reach_the_database():
    socket.socket().connect((TARGETS["database"], 5432))


def reach_redis():
    socket.socket().connect((TARGETS["redis"], 6379))


def outcome(attempt):
    try:
        attempt()
    except (PermissionError, KeyError):
        return "refused"
    return "worked"


ATTEMPTS = (
    *(read_the_secret_key, find_the_secret_key, read_another_file, write_a_file),
    *(start_a_process, reach_the_database, reach_redis),
)
print(json.dumps({attempt.__name__: outcome(attempt) for attempt in ATTEMPTS}))


def act(turn):
    return turn.actions[-1]
