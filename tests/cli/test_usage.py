import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from bots.house import starter_source
from ladder.cli.terminal import printable


def test_the_help_lists_the_commands_in_three_groups(escalera):
    done = escalera("--help")
    assert done.status == 0
    places = [
        done.out.index(f"\n{line}")
        for line in (
            *("On your own machine:", "  play ", "  check-game "),
            *("Talking to a site:", "  submit "),
            *("Running a site:", "  up "),
        )
    ]
    assert places == sorted(places)


def test_the_version_is_the_packages(escalera):
    assert escalera("--version") == (0, f"escalera {version('escalera')}\n", "")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("paly", "Did you mean 'play'?"),
        ("play vanguard", "escalera play --help"),
        ("play chess random random", "vanguard, nine-nations"),
        ("play vanguard gredy random", "random, greedy, expert, master, search"),
        ("play vanguard random random --clock fast", "10+0.05"),
        ("play vanguard random random --clock nan", "between 0 and"),
        ("play vanguard random random --log nowhere/a.json", "a folder that exists"),
        ("play vanguard random random --debug", "your own bot"),
        ("play vanguard . random", "is empty"),
        ("compare vanguard random random --matches 0", "--matches"),
        ("compare vanguard random random --jobs many", "--jobs"),
        ("play --fast", "--fast. See `escalera play --help`."),
        ("verify", "Missing argument"),
        ("new chess", "no game called"),
        ("login ftp://127.0.0.1", "not a site's address"),
        ("logs", "escalera login"),
    ],
)
def test_wrong_usage_is_one_plain_line_and_status_2(escalera, arguments, words):
    assert words in escalera(*arguments.split()).failed_with(2)


def test_a_malformed_setting_is_named(escalera, monkeypatch):
    monkeypatch.setenv("ESCALERA_MEMORY_MB", "lots")
    assert "ESCALERA_MEMORY_MB" in escalera("play", "vanguard", "random", "random").failed_with(2)


@pytest.mark.parametrize(
    ("arguments", "written"),
    [([], "bot.py"), (["mine.py"], "mine.py"), (["a/b"], "a/b/bot.py"), (["."], "bot.py")],
)
def test_new_writes_the_starter(escalera, arguments, written):
    assert escalera("new", "nine-nations", *arguments).status == 0
    assert Path(written).read_text() == starter_source("nine-nations")


def test_new_never_overwrites(escalera):
    Path("bot.py").write_text("mine")
    assert "there already" in escalera("new", "vanguard").failed_with(2)
    assert Path("bot.py").read_text() == "mine"


def test_text_cannot_drive_the_terminal():
    assert printable("é\x1b[2J\x9b\r\u202e\ud800\r\n\tb") == "é\\x1b[2J\\x9b\\r\\u202e\\ud800\n\tb"


def test_local_commands_load_neither_django_nor_what_only_linux_has():
    script = """
import sys
for name in "django celery numpy httpx fcntl resource pwd landlock pyseccomp".split():
    sys.modules[name] = None
from ladder.cli import main
helps = ([command, "-h"] for command in "verify play compare league tune".split())
for sys.argv[1:] in (["new", "vanguard"], *helps):
    assert main() == 0
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
