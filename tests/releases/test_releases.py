"""What each release stored must open whole in this one."""

import gzip
import json
from pathlib import Path
from urllib.parse import urljoin

import pytest

from bots.uploads import read_upload
from tests.support import servers
from tests.support.site import PASSWORD, Site

SAMPLES = sorted(path.parent for path in Path(__file__).parent.glob("*/logs.jsonl.gz"))
every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)

# The only pages that send a signed-in reader elsewhere.
REDIRECTS = {
    "/favicon.ico": "/static/images/logo.svg",
    "/api/v1/": "/api/v1/docs/",
    "/accounts/login/": "/",
    "/accounts/signup/": "/",
}

# Without `up`, which adds this release's house bots and so lengthens the lists.
READ = """
from django.test import Client
from ladder.ops import schema
from ladder.ratings.services import refit
schema.migrate()
refit()
client = Client(HTTP_HOST="localhost")
client.force_login(User.objects.get(username="author"))
answers = {{route: client.get("/api/v1/" + route).json() for route in {routes}}}
print(json.dumps(answers).replace("http://localhost", ""))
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
    site = Site(folder, ESCALERA_KEEP_OUTPUT_DAYS="0", **urls)
    if urls:
        site.run("restore", database)
    return site


@every_sample
def test_its_database_and_logs_open_whole(sample, tmp_path):
    answers = json.loads(unzipped(sample / "answers.json.gz"))
    with servers.like_the_suite(tmp_path) as urls:
        site = site_with(sample, tmp_path, urls)
        site.run("verify", sample / "logs.jsonl.gz")
        for route, now in site.python(READ.format(routes=list(answers))).items():
            assert as_much_as(answers[route], now) == answers[route], route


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
            table = next((r.split("/")[1] for r in routes if r.startswith("tables/")), None)
            for page in json.loads(unzipped(sample / "interface.json.gz"))["pages"]:
                answer = browser.get(page.format(table=table))
                if page in REDIRECTS:
                    assert urljoin(page, answer.headers["Location"]) == REDIRECTS[page], page
                    answer = browser.get(REDIRECTS[page])
                assert answer.status_code == 200, page
