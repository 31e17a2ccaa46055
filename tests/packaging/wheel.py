"""Installs the project as users do. That needs a package index, so only CI runs it, by name."""

import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.test_editor import sign_up, write
from tests.support import make
from tests.support.processes import wait_for
from tests.support.site import Site

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    (built,) = folder.glob("escalera-*.whl")
    games = [file for file in (ROOT / "engine/games").rglob("*.*") if file.suffix != ".pyc"]
    packed = set(zipfile.ZipFile(built).namelist())
    assert {file.relative_to(ROOT).as_posix() for file in games} <= packed
    return built


def git_url(folder):
    """Of the last commit."""
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(params=[wheel, git_url])
def site(request, tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    install = [*PIP, "--python", tmp_path / "venv/bin/python", "install"]
    subprocess.run([*install, "-c", ROOT / "constraints.txt", request.param(tmp_path)], check=True)
    return Site(tmp_path, command=str(tmp_path / "venv/bin/escalera"))


def test_an_install_takes_a_bot_from_the_editor_to_a_rating_outside_the_checkout(site, page):
    with site.up(), httpx.Client(base_url=site.url, trust_env=False) as browser:
        sign_up(page, site, "newcomer")
        write(page, make.RANDOM)
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator("#outcome")).to_contain_text(re.compile("Your bot (won|lost)|a draw"))
        page.get_by_label("Name").fill("first")
        page.get_by_role("button", name="Submit").click()
        expect(page.locator("#outcome")).to_contain_text("It is on the ladder.")
        page.goto("about:blank")

        def is_rated():
            rows = site.api.get("games/vanguard/leaderboard/").json()["results"]
            return any(row["owner"] == "newcomer" and row["matches"] for row in rows)

        wait_for(is_rated, "a rating")
        match = site.api.get("matches/", params={"status": "finished"}).json()["results"][0]["id"]
        pages = ["/", f"/matches/{match}/", "/docs/bots/", "/docs/vanguard/", "/api/v1/docs/"]
        for path in [*pages, "/docs/performance/"]:
            html = browser.get(path, follow_redirects=True).raise_for_status().text
            assets = re.findall(r'(?:href|src)="(/[^"]+\.(?:css|js|svg|png))"', html)
            assert assets
            for asset in assets:
                browser.get(asset).raise_for_status()

    site.run("new", "nine-nations", "mine.py")
    site.run("play", "nine-nations", "mine.py", "greedy", "--log", "log.json")
    site.run("view", "log.json", "--html", "replay.html")
    assert "<script" in (site.folder / "replay.html").read_text()
