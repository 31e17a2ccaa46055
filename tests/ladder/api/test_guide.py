"""docs/api.md and the schema browser, against a live server."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ladder.core.errors import STATUSES
from tests.ladder.api.results import finished_pairs
from tests.support import make

DOCS = Path(__file__).parents[3] / "docs"
GUIDE = (DOCS / "api.md").read_text()


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_examples_work(live_server, mine, rival, tmp_path, monkeypatch, capsys):
    finished_pairs(mine, rival, 3)
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(make.RANDOM)
    for name, value in {"ESCALERA_URL": live_server.url, "no_proxy": "*"}.items():
        monkeypatch.setenv(name, value)

    def shell(command, **variables):
        return subprocess.check_output(["sh", "-c", command], env=os.environ | variables)

    download, sign_in, upload = examples("sh")
    shell(download)
    token = json.loads(shell(sign_in, NAME="author", PASSWORD=make.PASSWORD))["token"]
    assert json.loads(shell(upload, ESCALERA_TOKEN=token))["status"] == "checking"
    for example, expected in zip(
        examples("python"), [r"illegal +6 +0\.0", r"climber +1500", "6 logs"], strict=True
    ):
        exec(example, {})
        assert re.search(expected, capsys.readouterr().out)


def test_the_guide_has_every_route_and_error_code(visitor):
    routes = {
        f"{method.upper()} {path[1:]}"
        for path, methods in visitor.read("schema/")["paths"].items()
        for method in methods
        if not path.startswith(("/tournaments/", "/tables/"))
    }
    pages = GUIDE + (DOCS / "connected.md").read_text()
    assert set(re.findall(r"`((?:GET|POST|DELETE) \S+)`", pages)) == routes
    codes = re.findall(r"^\| (\d{3}) \| `(\w+)`", GUIDE, re.MULTILINE)
    assert {(code, int(status)) for status, code in codes} == {*STATUSES.items(), ("quota", 429)}


def test_the_schema_browser_sends_a_request_and_needs_no_other_host(live_server, page, mine):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{live_server.url}/api/v1/")
    page.get_by_text("List bots").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.locator(".live-responses-table").get_by_text('"climber"').first.wait_for()
    assert all(url.startswith((live_server.url, "data:")) for url in asked)
