"""A teacher's game through three versions of its rules on a real site, and out of a backup."""

import io
import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support import race, servers
from tests.support.processes import wait_for
from tests.support.site import Site

pytestmark = pytest.mark.servers

GOALS = {1: 5, 2: 8, 3: 11}

# Made while the site is down, so that it is still open when the rules change.
OPEN_A_CUP = """
from ladder.tournaments import entries, services
staff = User.objects.get(username="teacher")
cup = services.create(
    organiser=staff, name="Cup", game="race", format="single-elimination", pairs=1
)
for version in Version.objects.active():
    entries.enter(user=staff, tournament=cup, version=version)
services.start(user=staff, tournament=cup)
print(cup.pk)
"""


def move(client, table):
    """Add one, and wait for the bot's answer."""

    def asked():
        seen = client.get(table).raise_for_status().json()
        return seen if seen["actions"] or seen["status"] != "playing" else None

    if (seen := wait_for(asked, "the person's turn"))["actions"]:
        client.post(f"{table}actions/", json={"step": seen["step"], "action": "1"})
    return wait_for(asked, "the bot's move")


def open_a_table(site, client):
    greedy = site.python('print(Version.objects.active().get(bot__name="greedy").pk)')
    opened = client.post("tables/", json={"game": "race", "opponent": greedy})
    table = f"tables/{opened.raise_for_status().json()['id']}/"
    assert move(client, table)["status"] == "playing"
    return table


def finish(client, cup, table, rules):
    """Play both to their ends. Gives the logs of the cup."""
    while (seen := move(client, table))["status"] == "playing":
        pass
    assert (seen["view"]["goal"], seen["view"]["result"]["reason"]) == (GOALS[rules], "win")
    wait_for(lambda: client.get(f"tournaments/{cup}/").json()["status"] == "finished", "the cup")
    matches = client.get("matches/", params={"tournament": cup}).json()["results"]
    logs = [client.get(f"matches/{match['id']}/log/").json() for match in matches]
    assert len({log["pair"] for log in logs}) >= 2
    assert {(log["rules"], log["result"]["reason"]) for log in logs} == {(rules, "win")}
    return logs


@pytest.fixture
def set_up(tmp_path):
    with servers.like_the_suite(tmp_path) as urls:
        yield urls


def test_three_versions_of_the_rules_and_a_restore(tmp_path, set_up, page):
    source = race.write(tmp_path / "teachers")
    site, logs, under_way = Site(tmp_path, ESCALERA_GAMES=source, **set_up), {}, None
    token = None
    for rules, goal in GOALS.items():
        race.write(tmp_path / "teachers", rules=rules, goal=goal)
        with site.up():
            token = token or site.add_user("teacher", staff=True)
            with site.client(token) as client:
                if under_way:
                    assert f"race goes from rules {rules - 1} to rules {rules}" in site.log()
                    logs[rules - 1] = finish(client, *under_way, rules - 1)
                table = open_a_table(site, client)
        under_way = site.python(OPEN_A_CUP), table
    assert site.log().count("Under way: tournaments (1), tables (1).") == 2
    site.run("backup", "site.backup")

    (tmp_path / "restored").mkdir()
    restored = Site(tmp_path / "restored", ESCALERA_GAMES=source)
    assert "They stay unused" in restored.run("restore", tmp_path / "site.backup").stdout
    assert "rules 1 is not loaded" in restored.run("migrate").stdout
    restored.run("manage", "trust_copies", "--yes")
    with restored.up(), restored.client(token) as client:
        logs[3] = finish(client, *under_way, 3)
        for rules, (log, *_) in logs.items():
            page.goto(f"{restored.url}/matches/{log['id']}/")
            expect(page.locator("escalera-replay .label")).to_have_text(f"Race to {GOALS[rules]}")
            expect(page.locator("escalera-replay .label")).to_have_css("fill", "rgb(1, 2, 3)")
        oldest = client.get(f"{restored.url}/games/race/file/?rules=1").content

    zipfile.ZipFile(io.BytesIO(oldest)).extractall(restored.folder)
    (restored.folder / "cup.jsonl").write_text("\n".join(map(json.dumps, logs[1])))
    restored.run("verify", "cup.jsonl", ESCALERA_GAMES="race/race.py")
