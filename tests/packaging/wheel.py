"""Builds a wheel and installs it. That needs a package index, so only CI runs it, by name."""

import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import httpx

from tests.support.processes import wait_for
from tests.support.site import Site

ROOT = Path(__file__).parents[2]


def test_an_installed_wheel_runs_the_whole_site_outside_the_checkout(tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("escalera-*.whl")
    packed = set(zipfile.ZipFile(wheel).namelist())
    games = [file for file in (ROOT / "engine/games").rglob("*.*") if file.suffix != ".pyc"]
    assert {file.relative_to(ROOT).as_posix() for file in games} <= packed
    into_venv = [*pip, "--python", tmp_path / "venv/bin/python"]
    subprocess.run([*into_venv, "install", "-c", ROOT / "constraints.txt", wheel], check=True)

    site = Site(tmp_path, command=str(tmp_path / "venv/bin/escalera"))
    with site.up(), httpx.Client(base_url=site.url, trust_env=False) as browser:

        def finished():
            return site.api.get("matches/", params={"status": "finished"}).json()["results"]

        match = wait_for(finished, "the house bots to play")[0]["id"]
        pages = ["/", f"/matches/{match}/", "/docs/bots/", "/docs/vanguard/", "/api/v1/docs/"]
        for page in pages:
            html = browser.get(page, follow_redirects=True).raise_for_status().text
            assets = re.findall(r'(?:href|src)="(/[^"]+\.(?:css|js|svg|png))"', html)
            assert assets
            for asset in assets:
                browser.get(asset).raise_for_status()

    site.run("new", "nine-nations", "mine.py")
    site.run("play", "nine-nations", "mine.py", "greedy", "--log", "log.json")
    site.run("view", "log.json", "--html", "replay.html")
    assert "<script" in (tmp_path / "replay.html").read_text()
