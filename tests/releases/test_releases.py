"""What each release stored must open whole in this one."""

import gzip
import html
import json
import re
from pathlib import Path

import pytest

from bots.uploads import read_upload
from tests.releases.sample import variables
from tests.support import servers
from tests.support.site import PASSWORD, Site

SAMPLES = sorted(path.parent for path in Path(__file__).parent.glob("*/logs.jsonl.gz"))
every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)

# The addresses that the manual promises, on a site that holds the sample. The list only grows.
PROMISED_PAGES = """
    /games/vanguard/ /bots/11/ /users/author/ /matches/1/ /challenges/1/ /tournaments/1/
    /tables/{table}/ /docs/bots/
"""
RATED_ANOTHER_WAY = ("1.0", "1.1")
# What a sample holds that no route of the API shows.
ON_PAGES = {"1.2": {"/games/vanguard/write/": "# half done", "/assignments/1/": "Homework"}}

# The house bots that get a new version. 1.0 had no `master`, and its `search` never hurried.
PLAY_ANOTHER_WAY = {"1.0": ["master", "master", "search", "search"]}

# This release's house bots come last, since they lengthen the lists.
UPGRADE = """
from django.test import Client
from ladder.ops import schema
from ladder.ratings.services import refit
from ladder.roster import house
schema.migrate()
schema.load_games(write=True)
client = Client(HTTP_HOST="localhost")
client.force_login(User.objects.get(username="author"))
def answers():
    return {{route: client.get("/api/v1/" + route).json() for route in {routes}}}
opened = answers()
refit()
refitted = answers()
ours = Version.objects.active().filter(bot__owner__username="house")
before = list(ours.values_list("pk", flat=True))
house.install()
renewed = sorted(ours.exclude(pk__in=before).values_list("bot__name", flat=True))
print(json.dumps([opened, refitted, renewed]).replace("http://localhost", ""))
"""


def unzipped(path):
    return gzip.decompress(path.read_bytes())


def as_much_as(then, now):
    """`now` without the keys that later releases have added."""
    if isinstance(then, dict):
        return {key: as_much_as(value, now[key]) for key, value in then.items()}
    if isinstance(then, list):
        return [as_much_as(*both) for both in zip(then, now, strict=True)]
    return now


def site_with(sample, folder, urls):
    database = folder / "data/escalera.sqlite3"
    database.parent.mkdir()
    database.write_bytes(unzipped(sample / "escalera.sqlite3.gz"))
    games = [folder / packed.stem for packed in sample.glob("*.py.gz")]
    for game in games:
        game.write_bytes(unzipped(sample / f"{game.name}.gz"))
    site = Site(folder, **variables(games), **urls)
    if urls:
        site.run("restore", database)
    return site


@every_sample
def test_its_database_logs_and_house_bots_open_whole(sample, tmp_path):
    answers = json.loads(unzipped(sample / "answers.json.gz"))
    with servers.like_the_suite(tmp_path) as urls:
        site = site_with(sample, tmp_path, urls)
        site.run("verify", sample / "logs.jsonl.gz")
        opened, refitted, renewed = site.python(UPGRADE.format(routes=list(answers)))
    for route, now in opened.items():
        assert as_much_as(answers[route], now) == answers[route], route
    # Today's method rates the open season afresh, and leaves alone what has ended.
    changed = {route.split("/")[0] for route in answers if refitted[route] != opened[route]}
    assert changed <= {"games", "bots", "versions"}
    assert "games" in changed or sample.name not in RATED_ANOTHER_WAY
    assert renewed == PLAY_ANOTHER_WAY.get(sample.name, [])


@pytest.mark.servers
@every_sample
def test_its_site_starts_and_serves_its_logs_bundles_and_pages(sample, tmp_path, set_up):
    routes = json.loads(unzipped(sample / "answers.json.gz"))
    logs = [json.loads(line) for line in unzipped(sample / "logs.jsonl.gz").splitlines()]
    with site_with(sample, tmp_path, set_up).up() as site:
        site.python('User.objects.filter(username="author").update(is_staff=True)')
        credentials = {"username": "author", "password": PASSWORD}
        token = site.api.post("tokens/", json=credentials).json()["token"]
        with site.client(token) as client, site.signed_in("author") as browser:
            exported = [json.loads(line) for line in client.get("logs/").text.splitlines()]
            assert as_much_as(logs, exported) == logs
            player = logs[0]["players"][0]
            code = client.get(f"versions/{player['version_id']}/code/").content
            assert read_upload("bot.zip", code).sha256 == player["sha256"]
            for log in logs:
                client.get(f"{site.url}/matches/{log['id']}/replay/").raise_for_status()
            for page, text in ON_PAGES.get(sample.name, {}).items():
                assert text in browser.get(page, follow_redirects=True).text
            table = next((r.split("/")[1] for r in routes if r.startswith("tables/")), None)
            links = {"/healthz", "/metrics"}
            for page in PROMISED_PAGES.split():
                if table or "{table}" not in page:  # 1.0 had no tables
                    text = browser.get(page.format(table=table)).raise_for_status().text
                    links.update(re.findall(r'<a [^>]*href="(/[^"#]*)', text))
            for link in links:
                assert browser.get(html.unescape(link), follow_redirects=True).is_success, link


def test_the_promised_pages_are_those_of_the_manual():
    manual = (Path(__file__).parents[2] / "docs/accounts.md").read_text()
    promised = re.findall(r"`(/\w+/)[A-Z]+/`", manual.partition("## Addresses to link to")[2])
    assert [re.sub(r"[^/]+/$", "", page) for page in PROMISED_PAGES.split()] == promised
