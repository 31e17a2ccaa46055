"""What cannot play gets the file, the line, the cause and the cure, from the reader or a match."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import engine
from bots.limits import Clock
from bots.uploads import BadUpload
from tests.bots.sandbox.playing import play
from tests.bots.uploads.making import CLEAN, notebook, read

GUARD = 'under `if __name__ == "__main__":`'
LFS = "version https://git-lfs.github.com/spec/v1\n"


def loads(code, **files):
    files = {name.replace("_", "."): content for name, content in files.items()}
    return {"bot.py": f"{code}\n{CLEAN}", **files}


def acts(statement):
    return f"import numpy\ndef act(turn):\n    {statement}\n"


def first_line(arena, sent, **limits):
    try:
        upload = read(sent)
    except BadUpload as refusal:
        return str(refusal)
    return play(arena, upload, **limits).reports[0].error.partition("\n")[0]


def database():
    with closing(sqlite3.connect(":memory:")) as made:
        made.execute("create table book (move)")
        return made.serialize()


SQL = "import sqlite3; sqlite3.connect('a.db').execute('delete from book')"
ALARM = """import signal, time
def ring(*_): raise TimeoutError
signal.signal(signal.SIGALRM, ring)
signal.setitimer(signal.ITIMER_REAL, 0.01)
time.sleep(9)"""
# The upload, the line of its entry that is named, and words of the cure.
FAULTS = [
    (f"print('表')\n{CLEAN}".encode("shift-jis"), 1, "Save it as UTF-8"),
    (loads("x = 1 \u201d"), 1, "Retype the curly quotes"),
    (loads("x = 2 \u00d7 3"), 1, "Delete that character"),
    (loads("if 1:\n\tx = 1\n        y = 2"), 3, "Indent with spaces alone"),
    (loads(">>> x = 1"), 1, "Python's prompt"),
    (loads("1 import random"), 1, "The line numbers were copied"),
    (loads("+import random"), 1, "Send the whole file"),
    (loads("Sure! Here's your bot:"), 1, "reads as a sentence"),
    (loads("if 1:\nx = 1"), 2, "Indent the lines"),
    (loads("<<<<<<< HEAD"), 1, "Keep one side"),
    (loads("x = 1 &lt; 2 &amp;"), 1, "Copy it from the raw file"),
    (loads(r"open('C:\Users\me\book.json')"), 1, "Write paths with /"),
    (loads(r"open('data\book.json')"), 1, "a backslash begins an escape"),
    (loads("print 'hello'"), 1, "That is Python 2"),
    (loads("from google.colab import drive"), 1, "Colab and its Drive are on your machine"),
    (loads("display(1)"), 1, "Only a notebook has display()"),
    (loads("import random; random.choice", random_py=""), 1, "Your random.py hides Python's"),
    (loads("import odds", odd_py=""), 1, "Did you mean odd.py?"),
    (loads("import odds", odds_txt="", odds_pyw=""), 1, "Did you mean odds.pyw?"),
    (loads("from IPython import display"), 1, "Only a notebook has IPython"),
    (loads("import winsound"), 1, "Only Windows has winsound"),
    (loads("from bots.envs import gymnasium_env"), 1, "keep training in another file"),
    (loads("import tkinter; tkinter.Tk()"), 1, "A bot has no screen"),
    (loads("import Numpy"), 1, "Did you mean numpy?"),
    (loads("import torch"), 1, "apply its weights with numpy"),
    (loads("import odds"), 1, "send the folder or a zip that holds both"),
    (loads("from . import odds"), 1, "by their plain names"),
    (
        loads("import pickle; pickle.loads(b'c__main__\\nBook\\n.')", train_py="class Book: ..."),
        1,
        "`from train import Book`",
    ),
    (loads("import pickle; pickle.loads(b'c__main__\\nBook\\n.')"), 1, "Define or import Book"),
    (loads(r"open(r'D:\bot\book.json')"), 1, "That path is on your machine"),
    (loads("open('/Users/me/book.json')"), 1, "open it by a relative path"),
    (loads("import logging; logging.basicConfig(filename='a.log')"), 1, "with no filename"),
    (loads("import asyncio; asyncio.run(asyncio.sleep(0))"), 1, "Call plain functions"),
    (loads("import pathlib; pathlib.Path.home()"), 1, "no home folder"),
    (loads("import json; json.load(open('a.json'))", a_json="\ufeff{}"), 1, '"utf-8-sig"'),
    (loads("import threading; threading.Thread().start()"), 1, "Call the function directly"),
    (loads("import os; os.system('cls')"), 1, "Delete the command"),
    (loads("import os; os.environ['KEY']"), 1, "no environment variables"),
    (loads("open('memory.txt', 'w')"), 1, "to remember one, use a global"),
    (loads("open('data/book.json')", book_json=""), 1, "Did you mean book.json?"),
    (loads(SQL, a_db=database()), 1, "can only read its SQLite file"),
    (loads(SQL), 1, "Check that the database is in the upload"),
    (loads("open('book.json')"), 1, "The bot has no such file"),
    (loads("import numpy; numpy.load('a.npy')", a_npy=LFS), 1, "a.npy is a Git LFS pointer"),
    (loads("open('a.txt').read()", a_txt="año".encode("cp1252")), 1, 'encoding="cp1252"'),
    (acts("breakpoint(); x = 1\n    return x"), 4, "escalera play --debug"),
    (
        loads(
            "import argparse; p = argparse.ArgumentParser(); p.add_argument('a'); p.parse_args()"
        ),
        1,
        f"no command-line arguments. Put the part that is a script {GUARD}",
    ),
    (loads("import sys; sys.argv[1]"), 1, "no command-line arguments"),
    (loads("import sys; sys.exit(0)"), 1, GUARD),
    (loads("import json, sys\nline = sys.stdin.readline()\njson.loads(line)"), 3, "from stdin"),
    (loads("import sys\nn = int(sys.stdin.readline())"), 2, "from stdin"),
    (loads(ALARM), 2, "Cancel it with signal.alarm(0)"),
    (acts("return turn['actions'][0]"), 3, "Write turn.actions"),
    (acts("return numpy.argmax([1])"), 3, "turn.actions[n], not its index"),
    (acts("return turn.legal_actions[0]"), 3, "A turn has actions, view"),
    (acts("return turn.view.phase"), 3, 'Write view["phase"]'),
    (acts("return turn.actions()[0]"), 3, "Write turn.actions with no brackets"),
    (acts("return None"), 3, "must end in a `return`"),
    (acts("return turn.actions[:1]"), 3, "Give the action alone"),
    (acts("return []"), 3, "Return one action"),
    (acts("return turn.actions.sort()"), 3, "The value after `return` was None"),
    (acts("return turn.sample_state"), 3, "put brackets after its name"),
    (acts("return turn.view.actions[0]"), 3, "not in the view. Write turn.actions"),
    (acts("return turn.view['events']"), 3, "not in the view. Write turn.events"),
    (f"count = 0\n{acts('count += 1')}", 4, "`global count`"),
    (f"{acts('pass')}act(turn)", 4, "Delete your own call"),
    (loads("Import numpy as np"), 1, "begin with a small letter"),
    (loads("For action in actions:"), 1, "begin with a small letter"),
    (loads("For a stronger bot, try this:"), 1, "reads as a sentence"),
]
NEWER = {
    (3, 12): ['print(f"{{"a": 1}["a"]}".strip(), f"{dict(a=1)["a"]}")', "type Move = str"],
    (3, 13): ["import math; math.fma", "from typing import TypeIs"],
    (3, 14): ["import annotationlib", "def pick(move: Move): ..."],
}
if sys.version_info < (3, 14):
    FAULTS.append((loads("try: pass\nexcept KeyError, OSError: pass"), 2, "in brackets"))
    FAULTS.append((loads("def pick(turn: Turn): ..."), 1, "`from engine import Turn`"))
FAULTS += [
    (loads(code), 1, f"Python 3.{sys.version_info.minor}")
    for version, codes in NEWER.items()
    for code in codes
    if sys.version_info < version
]


@pytest.mark.parametrize(("sent", "line", "cure"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_is_told_with_its_place_and_its_cure(arena, sent, line, cure):
    told = first_line(arena, sent)
    assert told.startswith((f"bot.py, line {line}: ", f"mine.py, line {line}: "))
    assert cure in told


@pytest.mark.parametrize(
    ("statement", "error", "wrong_cure"),
    [
        ("best: int = scoer(turn)", "NameError", "annotation"),
        ("print(f'{turn.seat')", "SyntaxError", "newer Python"),
        ("turn.actions.override", "AttributeError", "newer Python"),
        ("if turn.seat = 0: pass  # I\u2019m first", "SyntaxError", "curly quotes"),
        ("{}.phase, turn.view.copy()", "AttributeError", "view["),
    ],
)
def test_a_fault_does_not_get_the_cure_of_one_that_looks_like_it(
    arena, statement, error, wrong_cure
):
    told = first_line(arena, acts(statement))
    assert error in told
    assert wrong_cure not in told


@pytest.mark.parametrize(
    ("source", "cure"),
    [
        ("import sys\nfor line in sys.stdin:\n    print('roll')", "no input to read from stdin"),
        ("if __name__ == '__main__':\n    def act(turn): ...", "to the left margin"),
        ("def play(turn):\n    return 'roll'", "Rename play() to act()"),
        ("if __name__ == '__main__':\n    act = print\n    input()", "no input to read"),
    ],
)
def test_a_bot_with_no_act_is_told_what_to_write(arena, source, cure):
    assert cure in first_line(arena, source)


def test_a_script_that_runs_out_of_time_as_it_loads_is_told_to_guard_its_work(arena):
    played = play(arena, read(loads("while True: pass")), clock=Clock(load=0.2))
    cause, cure, *_ = played.reports[0].error.splitlines()
    assert cause == "bot.py, line 1: the bot ran out of time. It had 0.2 s to load."
    assert GUARD in cure


@pytest.mark.parametrize("fault", ["1 / 0", "def f(:"])
def test_a_fault_in_a_notebook_is_placed_by_its_cell(arena, fault):
    assert ", code cell 2, line 3: " in first_line(arena, notebook(CLEAN, f"x = 1\n\n{fault}"))


def test_a_notebook_that_fails_as_it_loads_is_told_that_every_cell_runs(arena):
    assert "Every code cell runs" in first_line(arena, notebook(CLEAN, "act(None)"))


def test_a_fault_in_a_project_is_placed_by_its_path_from_the_top(arena):
    files = {"src/bot.py": f"from common import odds\n{CLEAN}", "common/odds.py": "1 / 0"}
    assert first_line(arena, files).startswith("common/odds.py, line 1: ZeroDivisionError")


@pytest.mark.parametrize(
    "code",
    [
        "from json import nothing",
        "from math import nothing",
        "from numpy import nothing",
        "from engine import nothing",
        "import tkinter; tkinter.Tk()",
        "import os; os.listdir(os.path.dirname(__file__) + '/nothing')",
        "import os; open(os.getcwd())",
        "import os; open(os.path.dirname(os.getcwd()) + '/book.json')",
    ],
)
def test_no_message_shows_a_path_of_the_server(arena, code):
    error = play(arena, read(loads(code))).reports[0].error
    assert "Error" in error
    for path in (sys.base_prefix, sys.prefix, Path(engine.__file__).parents[1], "escalera-bots"):
        assert f"{path}" not in error
