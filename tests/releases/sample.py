"""Records this release's interface, and a small site of it: `python -m tests.releases.sample 1.0`.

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
from ladder.challenges import services as challenges
from ladder.ratings.seasons import close_season
from ladder.ratings.services import refit
from ladder.roster.house import house_version
from ladder.submissions.services import upload
from ladder.tournaments.services import advance_all
from ladder.work.tasks import play
from tests.ladder.tournaments import cups
from tests.support import make

author = make.user("author")
for source in (make.FORFEITS, "print('señal')\\n" + make.RANDOM):
    mine, _ = upload(
        owner=author, game="vanguard", name="mine", filename="bot.py", data=source.encode()
    )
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
"""

ROUTES = """
    games/vanguard/leaderboard/ games/nine-nations/leaderboard/ seasons/ seasons/1/standings/
    bots/ bots/9/ bots/9/history/ versions/9/ versions/10/ versions/10/rivals/
    matches/ matches/1/output/ challenges/1/ tournaments/1/
"""


def record(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(scratch, ESCALERA_KEEP_OUTPUT_DAYS="0")
        site.run("migrate")
        site.python(FILL)
        site.python("Ladder.objects.update(paused=True)")
        site.run("backup", "site.backup")
        with site.up():
            credentials = {"username": "author", "password": PASSWORD}
            with site.client(site.api.post("tokens/", json=credentials).json()["token"]) as client:
                texts = {r: client.get(r).raise_for_status().text for r in ROUTES.split()}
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
