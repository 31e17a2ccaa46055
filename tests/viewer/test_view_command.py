import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine import GAMES
from tests.viewer.matches import log_of, random_log

ESCALERA = Path(sys.executable).with_name("escalera")


def view(*arguments, **environment):
    command = [ESCALERA, "view", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.fixture
def two_logs(tmp_path):
    path = tmp_path / "logs.jsonl"
    logs = [log_of(GAMES[0], [], players=[{"name": name}, {}]) for name in ("one", "two")]
    path.write_text("\n".join(map(json.dumps, logs)))
    return path


def test_the_page_works_from_a_file_and_asks_for_nothing_else(page, tmp_path):
    name = "</title></script><img src=x>$title\ud800"
    log = random_log(GAMES[-1], players=[{"name": name}, {"name": "bob"}])
    (tmp_path / "log.json").write_text(json.dumps(log))
    done = view(tmp_path / "log.json", "--html", tmp_path / "out.html", PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0
    assert "ladder.viewer.offline" in done.stderr
    assert "django" not in done.stderr

    asked, address = [], (tmp_path / "out.html").as_uri()
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{address}#step=12")
    page.get_by_role("button", name="bob", exact=True).click()
    page.wait_for_url(f"{address}#step=12&seat=1")
    assert page.title().startswith(name[:-1])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download log").click()
    assert json.loads(download.value.path().read_text()) == log
    assert [url for url in asked if not url.startswith(("data:", address))] == []


def test_a_file_of_several_logs_shows_the_first_and_says_how_to_choose(two_logs, tmp_path):
    out = tmp_path / "out.html"
    assert "--match N" in view(two_logs, "--html", out).stderr
    assert "<title>one against" in out.read_text("utf-8")
    assert view(two_logs, "--html", out, "--match", "2").stderr == ""
    assert "<title>two against" in out.read_text("utf-8")

    beyond = view(two_logs, "--html", out, "--match", "3")
    assert beyond.returncode == 2
    assert "has 2 logs, so there is no match 3." in beyond.stderr


def test_without_html_the_page_opens_in_the_browser(two_logs, tmp_path):
    done = view(two_logs, BROWSER="echo %s", TMPDIR=str(tmp_path))
    [written] = tmp_path.glob("escalera-*.html")
    assert written.as_uri() in done.stdout.splitlines()


def test_the_log_is_never_overwritten_by_its_page(two_logs):
    before = two_logs.read_text()
    assert view(two_logs, "--html", two_logs).returncode == 2
    assert two_logs.read_text() == before


def test_a_false_log_is_refused_in_one_line(tmp_path):
    log = random_log(GAMES[0])
    log["steps"][4]["action"] = "fly"
    (tmp_path / "log.json").write_text(json.dumps(log))
    done = view(tmp_path / "log.json", "--html", tmp_path / "out.html")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Step 5" in done.stderr
    assert not (tmp_path / "out.html").exists()
