"""`escalera connect` and the manual's client, on a real site."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.support import games
from tests.support.processes import wait_for
from tests.support.site import ESCALERA, Site

MANUAL = Path(__file__).parents[3] / "docs" / "connected.md"
ONLY_RANDOM = 'Version.objects.exclude(bot__name="random").update(status="standby")'
# It waits at its third move for as long as the file `hold` is there.
BOT = """
import pathlib, time
print("loaded", flush=True)
moves = 0
def act(turn):
    global moves
    moves += 1
    turn.sample_state()
    while moves == 3 and pathlib.Path("hold").exists():
        pathlib.Path("held").touch()
        time.sleep(0.05)
    return turn.actions[0]
"""


@contextmanager
def running(folder, *command, **variables):
    output = folder / "output"
    with output.open("w") as file:
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | variables, stdout=file, stderr=file
        )
    try:
        yield process, output.read_text
    finally:
        process.kill()
        process.wait()


@pytest.mark.servers
def test_a_match_outlasts_a_restart_of_either_side_and_the_manuals_client_plays(tmp_path):
    site = Site(tmp_path, ESCALERA_CONNECTED="yes").prepare()
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "cheat.py").write_text("def act(turn):\n    return 'fly'\n")
    (tmp_path / "hold").touch()
    connect = (ESCALERA, "connect", "nine-nations", "--name", "deep")
    with site.up():
        site.python(ONLY_RANDOM)
        login = {"ESCALERA_URL": site.url, "ESCALERA_TOKEN": site.add_user()}
        with running(tmp_path, *connect, "cheat.py", **login) as (process, said):
            assert process.wait(60) == 1
            assert "'fly'" in said()

    with running(tmp_path, *connect, "bot.py", **login) as (process, said):
        port = ("--port", httpx.URL(site.url).port)
        with site.up(1, *port):
            wait_for((tmp_path / "held").exists, "the third move")
        process.send_signal(signal.SIGINT)
        failures = said().count("Trying again")
        (tmp_path / "hold").unlink()
        wait_for(lambda: said().count("Trying again") > failures, "the outage")
        with site.up(1, *port):
            assert process.wait(60) == 0
            [result] = site.api.get("connected-bots/1/").json()["results"]
            assert result["forfeit"] is None
            assert f"Rated: {result['outcome']} against house/random v1." in said()
            assert said().count("loaded") == 1

            [client] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
            assert len(client.splitlines()) < 30
            with running(tmp_path, sys.executable, "-c", client, **login):
                wait_for(lambda: site.api.get("connected-bots/2/").json().get("results"), "a match")


@pytest.mark.servers
def test_a_bot_samples_a_game_that_lies_in_a_folder_beside_its_own(tmp_path):
    student = tmp_path / "student"
    games.write(student / "pig", {"__init__.py": games.PIG})
    games.write(student / "bots", {"mine.py": BOT})
    site = Site(tmp_path, ESCALERA_CONNECTED="yes", ESCALERA_GAMES=str(student / "pig")).prepare()
    with site.up():
        login = {"ESCALERA_URL": site.url, "ESCALERA_TOKEN": site.add_user()}
        command = (ESCALERA, "connect", "pig", "bots/mine.py", "--matches", "1")
        with running(student, *command, **login) as (process, said):
            assert process.wait(120) == 0, said()
        [result] = site.api.get("connected-bots/1/").json()["results"]
        assert result["forfeit"] is None
