from pathlib import Path

import pytest

from bots.bundle import Bundle
from bots.constants import BadConstant, parse_values, with_constants
from bots.named import BadBot, find_bot, short_names

SOURCE = """\
import math
HASTE = 1.2  # é
NAME, STEP = "ñ", 2
depth: int = 3
A = B = 1
C, D = divmod(7, 2)
CAUTIOUS = True
WEIGHTS = (
    1,
    2,
)
RATE = math.log(2)
DOUBLE = 2 * HASTE
seen = {}
def act(turn):
    LOCAL = 1
"""


def changed(text, **files):
    files = {f"{name}.py": source.encode() for name, source in {"bot": SOURCE, **files}.items()}
    return with_constants(Bundle(files), parse_values(text)).files


def run(source):
    names = {}
    exec(source, names)
    return names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("HASTE=0.8", {"HASTE": 0.8, "DOUBLE": 1.6}),
        ("HASTE=-1", {"HASTE": -1.0}),
        ("STEP=0.5, depth=4", {"NAME": "ñ", "STEP": 0.5, "depth": 4}),
        ("NAME=fast,STEP=7", {"NAME": "fast", "STEP": 7}),
        ("NAME=12", {"NAME": "12"}),
        ("NAME=x'); import os; ('", {"NAME": "x'); import os; ('"}),
        ("A=5", {"A": 5, "B": 1}),
        ("A=5,B=6", {"A": 5, "B": 6}),
        ("D=9", {"C": 3, "D": 9}),
        ("CAUTIOUS=false", {"CAUTIOUS": False}),
        ("WEIGHTS=(3,4),RATE=1e-3", {"WEIGHTS": (3, 4), "RATE": 0.001}),
    ],
)
def test_a_constant_takes_its_new_value_and_no_line_moves(text, expected):
    names = run(changed(text)["bot.py"])
    assert repr({name: names[name] for name in expected}) == repr(expected)
    assert names["act"].__code__.co_firstlineno == run(SOURCE)["act"].__code__.co_firstlineno


def test_nothing_but_the_value_changes():
    assert changed("HASTE=0.8")["bot.py"].decode() == SOURCE.replace("1.2", "0.8")


def test_a_constant_of_another_file_needs_its_module_only_if_the_name_is_taken():
    files = changed("SIZE=2,config.HASTE=3", config="SIZE = 1\nHASTE = 1\n", notes="not Python!")
    assert files["config.py"] == b"SIZE = 2\nHASTE = 3\n"
    assert files["bot.py"].decode() == SOURCE


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("HAST=1", "no constant HAST. There are: HASTE=1.2, NAME, STEP=2, depth=3, A=1"),
        ("LOCAL=1", "no constant LOCAL"),
        ("seen=1", "no constant seen"),
        ("HASTE=fast", "HASTE is a number"),
        ("HASTE=0,8", "HASTE is a number"),
        ("HASTE=1e999", "HASTE is a number"),
        ("CAUTIOUS=maybe", "True or False"),
        ("RATE=print(1)", "plain Python value"),
        ("HASTE", "NAME=VALUE"),
        ("HASTE=1,HASTE=2", "twice"),
    ],
)
def test_a_wrong_name_or_value_is_explained(text, words):
    with pytest.raises(BadConstant, match=words):
        changed(text)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(*paths):
        for path in map(Path, paths):
            path.parent.mkdir(exist_ok=True)
            path.write_text("X = 1\ndef act(turn): pass\n")

    return write


def test_a_house_bot_takes_values_too():
    bot = find_bot("vanguard", "expert@FLEE=0.5")
    assert b"HUNT, FLEE = 0.3, 0.5" in bot.bundle.files["bot.py"]
    assert bot.with_values({"HUNT": "0"}).argument == "expert@FLEE=0.5,HUNT=0"


def test_a_path_with_an_at_sign_is_still_a_path(write):
    write("me@home/bot.py", "odd@X=2/bot.py")
    assert find_bot("vanguard", "me@home/bot.py@X=2").values == {"X": "2"}
    assert find_bot("vanguard", "odd@X=2").values == {}
    with pytest.raises(BadBot, match=r"no file or folder 'gone\.py'"):
        find_bot("vanguard", "gone.py@X=2")


def test_bots_with_one_name_are_told_apart_by_what_was_typed(write):
    write("a/bot.py", "b/bot.py", "greedy.py", "c/scout.py")
    typed = ["a/bot.py", "b/bot.py", "greedy.py", "greedy", "c/scout.py", "c/scout.py@X=2"]
    names = short_names([find_bot("vanguard", each) for each in typed])
    assert names == [*typed[:4], "scout", "scout@X=2"]
