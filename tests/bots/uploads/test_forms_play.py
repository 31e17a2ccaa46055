"""Each way of packaging one strategy plays, in the sandbox, the very match that bot.py plays."""

import io
import unicodedata

import numpy
import pytest

from bots.arena import Arena, NoSandbox
from bots.uploads import read_upload
from engine import load_game
from tests.bots.uploads.making import CLEAN, zipped

PICK = "import random\n\n\ndef pick(actions):\n    return random.choice(actions)\n"
ACT = "\n\n\ndef act(turn):\n    return pick(turn.actions)\n"


def saved_array():
    buffer = io.BytesIO()
    numpy.save(buffer, numpy.arange(3))
    return buffer.getvalue()


READS_DATA = """\
import json, pathlib, random
import numpy

BOOK = json.load(open("data/book.json"))


def act(turn):
    weights = numpy.load(pathlib.Path(__file__).with_name("weights.npy"))
    return getattr(random, BOOK[weights[1]])(turn.actions)
"""
FORMS = {
    "named random.py": ("random.py", CLEAN.encode()),
    "named with spaces": ("my bot v2.py", CLEAN.encode()),
    "saved by Notepad": ("bot.py", f"# José\n{CLEAN}".replace("\n", "\r\n").encode("utf-8-sig")),
    "in Latin-1": (
        "bot.py",
        f"# coding: latin-1\nassert ord('é') == 233\n{CLEAN}".encode("latin-1"),
    ),
    "a helper after act": ("bot.py", (ACT + PICK).encode()),
    "a folder zipped on a Mac": {
        "mybot/main.py": "open('año.txt')\n" + CLEAN,
        unicodedata.normalize("NFD", "mybot/año.txt"): "",
        "mybot/.DS_Store": "\0",
        "mybot/__pycache__/main.cpython-311.pyc": "\0",
        "__MACOSX/mybot/._main.py": "\0",
    },
    "a folder zipped on Windows": {
        "Mi bot\\Bot.PY": "from piezas.elección import pick" + ACT,
        "Mi bot\\piezas\\elección.py": PICK.replace("\n", "\r\n").encode("utf-8-sig"),
    },
    "its own utils.py": {"bot.py": "from utils import pick" + ACT, "utils.py": PICK},
    "its own engine.py": {
        "bot.py": "from engine import pick\nact = lambda turn: turn.view and pick(turn.actions)",
        "engine.py": PICK,
    },
    "an entry of its own name": {"my agent.py": "from utils import pick" + ACT, "utils.py": PICK},
    "an entry named random.py": {"random.py": CLEAN, "notes.txt": ""},
    "act imported": {"main.py": "from brain import act", "brain.py": CLEAN},
    "data files": {
        "bot.py": READS_DATA,
        "data/book.json": '["", "choice"]',
        "weights.npy": saved_array(),
    },
    "relative imports": {"bot.py": "from .utils import pick" + ACT, "utils.py": PICK},
    "a package named bot": {"bot/__init__.py": "from .a import pick" + ACT, "bot/a.py": PICK},
    "a package that names itself": {
        "ace/bot.py": "from ace.utils import pick" + ACT,
        "ace/utils.py": PICK,
    },
}
OPPONENT = {
    "bot.py": "from utils import pick" + ACT,
    "utils.py": "def pick(actions):\n    return actions[0]\n",
}


@pytest.fixture(scope="module")
def steps_of():
    game, opponent = load_game("nine-nations"), read_upload("a.zip", zipped(OPPONENT))

    def play(filename, data):
        played = arena.play(game, [read_upload(filename, data), opponent], "forms")
        assert [report.error for report in played.reports] == ["", ""]
        return [step["action"] for step in played.log["steps"]]

    with Arena() as arena:
        yield play


@pytest.fixture(scope="module")
def clean_steps(steps_of):
    try:
        return steps_of("bot.py", CLEAN.encode())
    except NoSandbox as missing:
        pytest.skip(str(missing))


@pytest.mark.parametrize("form", FORMS)
def test_it_plays_like_a_clean_bot_py(form, steps_of, clean_steps):
    upload = ("bot.zip", zipped(FORMS[form])) if isinstance(FORMS[form], dict) else FORMS[form]
    assert steps_of(*upload) == clean_steps


def test_another_strategy_plays_another_match(steps_of, clean_steps):
    assert steps_of("bot.zip", zipped(OPPONENT)) != clean_steps
