"""Installs the lowest versions that pyproject.toml allows. Only CI runs this, by name."""

import subprocess
import sys
from pathlib import Path

from tests.support import make
from tests.support.processes import wait_for
from tests.support.site import Site

ROOT = Path(__file__).parents[2]


def test_the_lowest_allowed_versions_take_an_upload_to_a_rating(tmp_path):
    uv, python = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "venv/bin/python"
    subprocess.run([*uv, "venv", "--python", sys.executable, tmp_path / "venv"], check=True)
    lowest = ["pip", "install", "--python", python, "--resolution", "lowest-direct"]
    subprocess.run([*uv, *lowest, "--requirement", ROOT / "pyproject.toml"], check=True)
    subprocess.run([*uv, *lowest, "--no-deps", ROOT], check=True)

    site = Site(tmp_path, command=str(python.with_name("escalera")))
    with site.up(), site.client(site.add_user("author")) as client:
        form, file = {"game": "vanguard", "name": "mine"}, ("bot.py", make.RANDOM)
        version = client.post("versions/", data=form, files={"file": file}).json()
        route = f"versions/{version['id']}/"
        wait_for(lambda: (client.get(route).json()["rating"] or {}).get("matches"), "a rating")
        with site.signed_in("author") as browser:
            for page in ("/", version["url"], "/upload/", "/docs/bots/", "/api/v1/schema/"):
                browser.get(page).raise_for_status()
    assert "Traceback" not in site.log()
    site.run("play", "vanguard", "greedy", "random")
