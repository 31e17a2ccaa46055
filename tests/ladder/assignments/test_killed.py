import signal
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tests.ladder.assignments.conftest import BY_THE_SEED
from tests.support import make, scripts
from tests.support.processes import family, send, wait_for
from tests.support.site import Site

SEEDS = 6
# It plays by the match's seed alone, and slowly enough to be caught at it.
SLOW = "import time\ntime.sleep(0.1)\n" + BY_THE_SEED
SET_UP = f"""
from datetime import timedelta
from django.utils import timezone
from ladder.accounts import tokens
from ladder.assignments import terms
from ladder.assignments.models import Opponent
from ladder.classes import reading, services
from ladder.roster.house import house_version
teacher = User.objects.create_user("teacher", is_staff=True)
services.import_rows(reading.read(b"username\\nada\\nbo\\n").rows)
hidden = Opponent(version=house_version("vanguard", "random"), hidden=True)
terms.create(
    user=teacher, game="vanguard", name="One", pairs={SEEDS}, against=[hidden],
    deadline=timezone.now() + timedelta(hours=1),
)
names = ["teacher", "ada", "bo"]
print(json.dumps([tokens.issue(user=User.objects.get(username=name)) for name in names]))
"""


@pytest.mark.servers
def test_a_site_killed_across_the_deadline_and_during_marking_gives_the_same_marks(tmp_path):
    site = Site(tmp_path).prepare()
    teacher, *students = site.python(scripts.PAUSE + SET_UP)

    def ask(query, *values):
        with closing(sqlite3.connect(tmp_path / "data/escalera.sqlite3", timeout=60)) as db, db:
            return db.execute(query, values).fetchall()

    def results():
        finished = "FROM assignments_result WHERE finished IS NOT NULL"
        return ask(f"SELECT sha256, number, score {finished} ORDER BY 1, 2")

    def kill():
        send(family(site.process.pid), signal.SIGKILL)
        site.process.wait()
        ask("UPDATE matches_pair SET lease_expires = '2000-01-01' WHERE lease IS NOT NULL")

    def marks():
        with site.client(teacher) as api:
            wait_for(lambda: api.get("assignments/1/").json()["status"] == "marked", "the marks")
            return api.get("assignments/1/marks/").json()["results"]

    def upload(token, source):
        with site.client(token) as api:
            form, file = {"game": "vanguard", "name": "bot"}, ("bot.py", source)
            return api.post("versions/", data=form, files={"file": file}).json()["id"]

    with site.up():
        timely = [upload(token, f"{SLOW}N = {n}\n") for n, token in enumerate(students)]
        kill()
    assert ask("SELECT 1 FROM roster_version WHERE status = 'checking'")
    now = datetime.now(UTC).replace(tzinfo=None)
    ask("UPDATE assignments_assignment SET deadline = ?", str(now))

    with site.up():
        upload(students[0], make.RANDOM)
        wait_for(results, "marking to start")
        kill()
    assert 0 < len(results()) < 2 * SEEDS

    with site.up():
        disturbed, its_results = marks(), results()
        site.python(
            "from ladder.assignments.services import mark_again\n"
            "teacher = User.objects.get(username='teacher')\n"
            "mark_again(user=teacher, assignment=Assignment.objects.get(), afresh=True)"
        )
        assert (marks(), results()) == (disturbed, its_results)
    assert [row["version"] for row in disturbed] == timely
    assert len(its_results) == 2 * SEEDS
    assert ask("SELECT count(*) FROM matches_pair WHERE kind = 'marking'") == [(4 * SEEDS,)]
