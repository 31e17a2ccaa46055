"""Records this release's interface, and a small site of it: `python -m tests.releases.sample 1.1`.

Run it once for each release that changes what is stored, and never change an earlier sample.
"""

import gzip
import json
import os
import sys
import tempfile
from pathlib import Path

import django

from tests.support.site import PASSWORD, Site

FILL = """
from ladder.accounts import access
from ladder.challenges import services as challenges
from ladder.ratings.seasons import close_season
from ladder.ratings.services import refit
from ladder.roster.house import house_version
from ladder.submissions.services import upload
from ladder.tables.models import Visitor
from ladder.tournaments.services import advance_all
from ladder.work.tasks import play
from tests.ladder.tables import playing
from tests.ladder.tournaments import cups
from tests.support import make

author = make.user("author")
for source in (make.FORFEITS, "print('señal')\\n" + make.RANDOM):
    pasted = f"```python\\n{source}```".encode()
    mine = upload(owner=author, game="vanguard", name="mine", filename="a.py", data=pasted)[0]
    play()
mine.refresh_from_db()
greedy = house_version("vanguard", "greedy")
make.pairs(mine, greedy, 2)
make.pairs(*(house_version("nine-nations", name) for name in ("random", "greedy")))
challenges.start(challenger=author, version=mine, opponent=greedy, pairs=1)
cups.started("swiss", [mine, greedy, make.version(source=make.FORFEITS)], rounds=2)
for _ in range(3):
    play()
    challenges.advance_all()
    advance_all()
refit()
close_season(game="vanguard", name="First")
access.remember(signup="invite")
table = playing.finished(Visitor(author), playing.person())
print(json.dumps(table.pk))
"""

ROUTES = """
    games/vanguard/leaderboard/ games/nine-nations/leaderboard/ seasons/ seasons/1/standings/
    bots/ bots/11/ bots/11/history/ versions/11/ versions/12/ versions/12/rivals/
    matches/ matches/1/output/ challenges/1/ tournaments/1/ tables/{table}/ tables/{table}/log/
"""


def record(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(scratch, ESCALERA_KEEP_OUTPUT_DAYS="0")
        site.run("migrate")
        routes = ROUTES.format(table=site.python(FILL)).split()
        site.python("Ladder.objects.update(paused=True)")
        site.run("backup", "site.backup")
        with site.up():
            credentials = {"username": "author", "password": PASSWORD}
            with site.client(site.api.post("tokens/", json=credentials).json()["token"]) as client:
                texts = {r: client.get(r).raise_for_status().text for r in routes}
                logs = client.get("logs/").content
        database = (site.folder / "site.backup").read_bytes()
    answers = {route: json.loads(text.replace(site.url, "")) for route, text in texts.items()}
    (folder / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode()))
    (folder / "logs.jsonl.gz").write_bytes(gzip.compress(logs))
    (folder / "escalera.sqlite3.gz").write_bytes(gzip.compress(database))


def record_interface(folder):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.releases.interface import interface

    (folder / "interface.json.gz").write_bytes(gzip.compress(json.dumps(interface()).encode()))


if __name__ == "__main__":
    record(Path(__file__).with_name(sys.argv[1]))
    record_interface(Path(__file__).with_name(sys.argv[1]))
