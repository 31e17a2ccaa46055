"""Records this release's interface, and a small site of it: `python -m tests.releases.sample 1.2`.

Run it once for each release that changes what is stored, and never change an earlier sample.
"""

import gzip
import json
import os
import sys
import tempfile
from pathlib import Path

import django

from tests.support.examples import example_path
from tests.support.site import PASSWORD, Site

# A sample's copies of added games are signed with it.
SECRET_KEY = "the key of the samples, which guards nothing and must never change"
KINDS = ("tron", "dilemma")

ROUTES = """
    games/vanguard/leaderboard/?connected=true games/nine-nations/leaderboard/
    games/tron/leaderboard/ games/dilemma/leaderboard/ seasons/ seasons/1/standings/
    bots/ bots/{bot}/ bots/{bot}/history/ versions/{failed}/ versions/{version}/
    versions/{version}/rivals/ matches/ matches/1/output/ challenges/1/ tournaments/1/
    tournaments/2/standings/ tables/{table}/ tables/{table}/log/ connected-bots/
    members/ assignments/1/ assignments/1/marks/
"""
FILL = "from tests.releases.filling import fill\nprint(json.dumps(fill()))"


def record(folder):
    games = [Path(example_path(kind)) for kind in KINDS]
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(scratch, **variables(games))
        site.run("migrate")
        routes = ROUTES.format(**site.python(FILL)).split()
        site.python("Ladder.objects.update(paused=True)")
        site.run("backup", "site.backup")
        with site.up():
            credentials = {"username": "author", "password": PASSWORD}
            with site.client(site.api.post("tokens/", json=credentials).json()["token"]) as client:
                texts = {r: client.get(r).raise_for_status().text for r in routes}
                logs = client.get("logs/").content
        database = (site.folder / "site.backup").read_bytes()
    answers = {route: json.loads(text.replace(site.url, "")) for route, text in texts.items()}
    folder.mkdir()
    (folder / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode()))
    (folder / "logs.jsonl.gz").write_bytes(gzip.compress(logs))
    (folder / "escalera.sqlite3.gz").write_bytes(gzip.compress(database))
    for game in games:
        (folder / f"{game.name}.gz").write_bytes(gzip.compress(game.read_bytes()))


def variables(games):
    """The settings of a sample's site, which hosts these files beside our own games."""
    return {
        "ESCALERA_KEEP_OUTPUT_DAYS": "0",
        "ESCALERA_SECRET_KEY": SECRET_KEY,
        "ESCALERA_GAMES": ",".join(["vanguard", "nine-nations", *map(str, games)]),
    }


def record_interface(folder):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.releases.interface import interface

    (folder / "interface.json.gz").write_bytes(gzip.compress(json.dumps(interface()).encode()))


if __name__ == "__main__":
    record(Path(__file__).with_name(sys.argv[1]))
    record_interface(Path(__file__).with_name(sys.argv[1]))
