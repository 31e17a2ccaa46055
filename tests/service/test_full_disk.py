import sqlite3
from contextlib import closing

import pytest

from tests.support import scripts
from tests.support.site import Site

# SQLite's own cap on a file's pages fails a write exactly as a full disk does.
FILL_THE_DISK = """
import os
from django.db import connection
from django.test import Client
from django.core.files.uploadedfile import SimpleUploadedFile
from ladder.accounts import tokens
from ladder.work.tasks import play

token = tokens.issue(user=User.objects.create_user("owner"))
connection.cursor().execute("VACUUM")
connection.cursor().execute("PRAGMA max_page_count = 1")
source = f"def act(turn): return turn.actions[0]  # {os.urandom(50_000).hex()}"
headers = {"Host": "localhost", "Authorization": f"Bearer {token}"}
answer = Client(headers=headers, raise_request_exception=False).post(
    "/api/v1/versions/",
    {"game": "vanguard", "name": "mine", "file": SimpleUploadedFile("bot.py", source.encode())},
)
play()
print(json.dumps([answer.status_code, answer.json(), Match.objects.finished().count()]))
"""

MAKE_ROOM = """
from django.utils import timezone
from ladder.matches import leases
from ladder.work.tasks import play
Pair.objects.running().update(lease_expires=timezone.now() - Pair.LEASE)
leases.sweep()
play()
print(Bot.objects.filter(name="mine").count())
"""


@pytest.mark.servers
def test_a_full_disk_is_a_clear_error_and_corrupts_nothing(tmp_path):
    site = Site(tmp_path)
    site.prepare()
    status, answer, finished = site.python(scripts.HOUSE_PAIRS.format(pairs=5) + FILL_THE_DISK)
    assert status == 503
    assert "full" in answer["errors"][0]["message"]
    assert finished < 20

    assert site.python(MAKE_ROOM) == 0
    assert site.python(scripts.AUDIT) == scripts.clean_audit(20)
    with closing(sqlite3.connect(tmp_path / "data/escalera.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
