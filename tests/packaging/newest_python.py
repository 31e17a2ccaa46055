"""Installs the project on conda-forge's newest Python. That needs micromamba and a package index,
so only CI runs it, by name.
"""

import subprocess
from pathlib import Path

import pytest

from tests.support.processes import wait_for
from tests.support.site import Site

ROOT = Path(__file__).parents[2]
RECURSES = """
import functools, sys
sys.setrecursionlimit(10**6)
depth = functools.cache(lambda n: n and 1 + depth(n - 1))
print("reached", depth(50_000))

def act(turn):
    return turn.actions[0]
"""


@pytest.fixture(scope="module")
def escalera(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("conda") / "python"
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", prefix]
    subprocess.run([*create, "--channel", "conda-forge", "python>=3.15", "pip"], check=True)
    pip = [prefix / "bin/python", "-m", "pip", "--quiet", "install", "--only-binary", ":all:"]
    subprocess.run([*pip, "--constraint", ROOT / "constraints.txt", ROOT], check=True)
    return str(prefix / "bin/escalera")


@pytest.mark.parametrize("kind", ["landlock", "bubblewrap"])
def test_the_doctor_finds_all_well(escalera, tmp_path, kind):
    report = Site(tmp_path, command=escalera, ESCALERA_SANDBOX=kind).run("doctor").stdout
    assert f"ok   sandbox   {kind}" in report


def test_a_sandboxed_bot_plays_and_recurses_deeply(escalera, tmp_path):
    (tmp_path / "deep.py").write_text(RECURSES)
    told = Site(tmp_path, command=escalera).run("play", "vanguard", "deep.py", "greedy").stdout
    assert "reached 50000" in told
    assert "failed" not in told


def test_the_site_starts_and_its_house_bots_play(escalera, tmp_path):
    site = Site(tmp_path, command=escalera)

    def finished():
        return site.api.get("matches/", params={"status": "finished"}).json()["results"]

    with site.up():
        match = wait_for(finished, "the house bots to play")[0]["id"]
        for page in ("/", f"/matches/{match}/"):
            site.api.get(f"{site.url}{page}").raise_for_status()
