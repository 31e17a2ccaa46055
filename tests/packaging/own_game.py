"""Follows docs/adding-a-game.md with an installed wheel. Only CI runs it, by name."""

import subprocess
import sys
import venv
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.games import DRESSED_PIG, ENTRY_POINT, ROOT, write
from tests.support.processes import wait_for
from tests.support.site import Site

PROJECT = f"""
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "pig-game"
version = "3.1"

{ENTRY_POINT}
"""


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    venv.create(folder / "venv", symlinks=True)
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("escalera-*.whl")
    pip("--python", folder / "venv/bin/python", "install", "-c", ROOT / "constraints.txt", wheel)
    return folder / "venv/bin"


def a_students_match(site):
    """Upload the starter, and give the id of a ladder match once its log has been verified."""
    token = site.add_user()
    site.run("new", "pig", "bot.py")
    with site.client(token) as student:
        files = {"file": ("bot.py", (site.folder / "bot.py").read_bytes())}
        uploaded = student.post("versions/", data={"game": "pig", "name": "mine"}, files=files)
        wanted = {"version": uploaded.raise_for_status().json()["id"], "status": "finished"}

    def finished():
        return site.api.get("matches/", params=wanted).raise_for_status().json()["results"]

    match = wait_for(finished, "the student's bot to play")[0]["id"]
    write(site.folder / "log.json", site.api.get(f"matches/{match}/log/").text)
    assert "1 log verified" in site.run("verify", "log.json").stdout
    return match


def test_from_an_empty_folder_to_a_ladder_with_one_file(programs, tmp_path, page):
    site = Site(tmp_path, command=str(programs / "escalera"))
    site.run("new-game", "pig")
    site.run("play", "pig.py", "search", "random")
    site.run("check-game", "pig.py")
    site.env["ESCALERA_GAMES"] = "pig.py,gone.py"
    with site.up():
        page.goto(f"{site.url}/matches/{a_students_match(site)}/#step=3")
        assert "scores" in page.locator(".pl-line").first.text_content()
        page.goto(f"{site.url}/games/pig/rules/")
        link = page.get_by_role("link", name="Download pig.py").get_attribute("href")
        download = httpx.get(site.url + link, trust_env=False)
        assert download.content == (tmp_path / "pig.py").read_bytes()
    assert site.log().count("gone.py") == 1


def test_an_installed_package_with_a_drawing_of_its_own(programs, tmp_path, page):
    source = write(tmp_path / "source", {"pyproject.toml": PROJECT, "pig_game": DRESSED_PIG})
    pip("--python", programs / "python", "install", source)
    Path(source).rename(tmp_path / "out-of-reach")
    site = Site(tmp_path, command=str(programs / "escalera"))
    listed = [line.split()[0] for line in site.run("games").stdout.splitlines()]
    assert listed == ["vanguard", "nine-nations", "pig"]
    site.run("check-game", "pig")

    def assert_drawn(address):
        page.goto(address)
        expect(page.locator(".bar").first).to_have_css("stroke", "rgb(1, 2, 3)")

    site.env["ESCALERA_GAMES"] = "pig"
    with site.up():
        assert_drawn(f"{site.url}/matches/{a_students_match(site)}/")
        page.goto(f"{site.url}/games/pig/rules/")
        assert "pig-game 3.1" in page.locator("article").inner_text()
    site.run("view", "log.json", "--html", "replay.html")
    assert_drawn((tmp_path / "replay.html").as_uri())
