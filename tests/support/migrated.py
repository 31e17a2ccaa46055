"""A migrated SQLite database, made once for a whole run of the tests and then copied."""

import fcntl
import os
import subprocess
import sys
import tempfile
from pathlib import Path

if "TESTS_MIGRATED" not in os.environ:  # pytest's workers inherit it
    _folder = tempfile.TemporaryDirectory(prefix="escalera-migrated-")
    os.environ["TESTS_MIGRATED"] = _folder.name
FOLDER = Path(os.environ["TESTS_MIGRATED"])

INHERITED = ("DATABASE_URL", "REDIS_URL", "DJANGO_", "ESCALERA_")
MIGRATE = """
import django
django.setup()
from django.db import connection
from ladder.ops import schema
schema.migrate()
connection.close()
"""


def migrated_database():
    done = FOLDER / "migrated.sqlite3"
    with (FOLDER / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            env = {k: v for k, v in os.environ.items() if not k.startswith(INHERITED)}
            env |= {"ESCALERA_DATA": str(FOLDER), "DJANGO_SETTINGS_MODULE": "ladder.settings"}
            subprocess.run([sys.executable, "-c", MIGRATE], env=env, check=True)
            (FOLDER / "escalera.sqlite3").rename(done)
    return done.read_bytes()
