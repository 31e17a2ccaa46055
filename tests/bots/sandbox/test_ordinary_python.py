"""What works in any Python program works in a bot."""

import io
import json
import os
import pickle
import signal
import sqlite3
from contextlib import closing

import numpy
import pytest

from bots.arena import Arena
from bots.limits import Clock
from engine import Turn, replay
from tests.bots.sandbox.playing import (
    GAME,
    KINDS,
    PLAYS,
    bot,
    loads,
    output_of,
    play,
    printed,
    require,
)

IMPORTS_EVERYTHING = """
import importlib, sys, warnings
warnings.simplefilter("ignore")
for name in sorted(sys.stdlib_module_names - {"antigravity", "this", "idlelib", "turtledemo"}):
    try:
        importlib.import_module(name)
    except Exception:
        print("no", name)
import numpy.fft, numpy.linalg, numpy.ma, numpy.polynomial, hashlib, sqlite3, zlib
print(sqlite3.connect(":memory:").execute("select 6 * 7").fetchone(), hashlib.sha3_256().name)
print(numpy.linalg.inv(numpy.eye(300) @ numpy.eye(300)).sum(), numpy.fft.fft([1, 1]))
"""


@pytest.fixture(scope="module")
def importable_unconfined():
    with Arena(confined=False) as arena:
        return output_of(arena, loads(IMPORTS_EVERYTHING), clock=Clock(load=60))


@pytest.mark.parametrize("kind", KINDS)
def test_the_whole_standard_library_and_numpy_import_late(kind, importable_unconfined):
    require(kind)
    with Arena(kind=kind) as arena:
        output = output_of(arena, loads(IMPORTS_EVERYTHING), clock=Clock(load=60))
    assert output == importable_unconfined
    assert "(42,) sha3_256\n300.0" in output


def test_dataclasses_logging_and_the_main_guard_behave(arena):
    code = """
    from __future__ import annotations
    import dataclasses, logging, typing

    @dataclasses.dataclass
    class Plan:
        depth: int
        limit: typing.ClassVar[int] = 3

    print("first")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    logging.info(Plan(2))
    if __name__ == "__main__":
        print("run as a script")
    """
    assert output_of(arena, loads(code)) == "first\nPlan(depth=2)\n"


@pytest.mark.parametrize("module", [b"bot", b"__main__"])
def test_a_pickle_of_its_own_class_loads_however_it_was_made(arena, module):
    code = """
    import pickle
    class Book: pass
    book = pickle.load(open("book.pickle", "rb"))
    print(type(pickle.loads(pickle.dumps(book))) is Book)
    """
    book = pickle.GLOBAL + module + b"\nBook\n" + pickle.EMPTY_TUPLE + pickle.REDUCE + pickle.STOP
    assert output_of(arena, loads(code, {"book.pickle": book})) == "True\n"


def test_deep_recursion_works_also_through_c(arena):
    code = """
    import functools, resource, sys
    resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK))
    sys.setrecursionlimit(10**6)
    plain = lambda n: n and 1 + plain(n - 1)
    cached = functools.cache(lambda n: n and 1 + cached(n - 1))
    print(plain(200_000), cached(100 if sys.version_info[:2] in ((3, 12), (3, 13)) else 50_000) > 0)
    """
    assert output_of(arena, loads(code)) == "200000 True\n"


def test_data_files_open_by_relative_path_and_from_file_early_and_late(arena):
    code = """
    import json, numpy
    from pathlib import Path
    print(json.load(open("data/bóók.json")))

    def act(turn):
        weights = Path(__file__).resolve().parent / "weights.npy"
        assert numpy.load(weights).sum() == numpy.load(weights, mmap_mode="r").sum() == 6
        return turn.actions[0]
    """
    weights = io.BytesIO()
    numpy.save(weights, numpy.arange(4))
    files = {"data/bóók.json": "[1, 2]", "weights.npy": weights.getvalue()}
    assert output_of(arena, bot(code, files)) == "[1, 2]\n"


def test_each_bot_gets_its_own_module_of_a_shared_name(arena):
    first, second = (
        loads("import utils; print(utils.NAME)", {"utils.py": f"NAME = {name!r}"}) for name in "ab"
    )
    played = play(arena, first, second)
    assert (printed(played, 0), printed(played, 1)) == ("a\n", "b\n")


@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("engine.py", "engine"),
        ("engine/__init__.py", "engine"),
        ("engine/state.py", "engine.state"),
        ("random.py", "random"),
        ("token.py", "token"),
        ("bots.py", "bots"),
    ],
)
def test_its_own_module_wins_over_ours_and_the_turn_still_works(arena, file, module):
    code = f"""
    from {module} import MINE

    def act(turn):
        return turn.sample_state().actions()[MINE]
    """
    output_of(arena, bot(code, {file: "MINE = 0"}))


@pytest.mark.parametrize("entry", ["random.py", "main.py", "my bot v2.py"])
def test_an_entry_file_may_have_any_name(arena, entry):
    output_of(arena, bot(PLAYS, entry=entry))


@pytest.mark.parametrize(
    "answer", ["numpy.str_(action)", "Odd(action)", "f'  {action.upper()}\\n'.replace(' ', '  ')"]
)
def test_an_answer_that_is_nearly_a_str_counts(arena, answer):
    code = f"""
    import numpy
    class Odd(str):
        __eq__ = __str__ = split = None

    def act(turn):
        action = turn.actions.pop()
        return {answer}
    """
    output_of(arena, bot(code))


@pytest.mark.parametrize("first_read", [0, 12])
def test_a_view_is_that_of_its_own_turn_however_late_it_is_read(arena, first_read):
    code = f"""
    import json
    turns = []

    def act(turn):
        turns.append(turn)
        if len(turns) - 1 == {first_read}:
            turn.view
        if len(turns) == 15:
            print(json.dumps([each.view for each in turns]))
        return turn.actions[0]
    """
    played = play(arena, bot(code), output_kb=100)
    views = [state.view(0) for state, _ in replay(played.log) if state.actor == 0]
    assert json.loads(printed(played)) == views[:15]


def test_globals_last_through_a_match_and_no_longer(arena):
    code = "import math; math.visits = getattr(math, 'visits', 0) + 1; print(math.visits)"
    assert [output_of(arena, loads(code)) for _ in range(2)] == ["1\n", "1\n"]


COPIES_ITS_TURN = """
import copy, pickle
def act(turn):
    copies = [copy.copy(turn), copy.deepcopy(turn), pickle.loads(pickle.dumps(turn))]
    assert all(each.view == turn.view for each in copies)
    return copies[-1].sample_state().actions()[-1]
"""


def test_a_turn_can_be_copied_and_pickled(arena):
    assert play(arena, bot(COPIES_ITS_TURN)).reports[0].error == ""


HARMLESS = """
import contextlib, datetime, os, pathlib, sqlite3, zoneinfo
print(sqlite3.connect("book.db").execute("select n from moves order by n").fetchall())
with open(os.devnull, "w") as quiet, contextlib.redirect_stdout(quiet):
    print("noise")
pathlib.Path(os.devnull).write_bytes(b"noise")
os.write(os.open(os.devnull, os.O_WRONLY), b"noise")
print(repr(open(os.devnull).read()))
print(datetime.datetime(2030, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Madrid")).utcoffset())
"""


@pytest.mark.parametrize("kind", KINDS)
def test_it_reads_its_own_database_and_the_time_zones_and_writes_to_the_null_device(kind):
    require(kind)
    with closing(sqlite3.connect(":memory:")) as book:
        book.executescript("create table moves (n); insert into moves values (7), (6)")
        files = {"book.db": book.serialize()}
    with Arena(kind=kind) as arena:
        assert output_of(arena, loads(HARMLESS, files)) == "[(6,), (7,)]\n''\n2:00:00\n"


def test_an_alarm_raises_inside_a_decision_and_is_ignored_between_two(arena):
    code = """
    import os, signal

    def ring(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, ring)
    assert signal.signal(signal.SIGALRM, ring) is ring
    print(os.getpid())

    def act(turn):
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.001)
            while True:
                pass
        except TimeoutError:
            return turn.actions[0]
    """
    turn = Turn(GAME, 0, ["stop"], [], dict)
    with arena.seat(GAME, bot(code), 0, "s") as seated:
        seated.load()
        os.kill(int(seated.report().prints[0][1]), signal.SIGALRM)
        assert seated.ask(turn, 1) == "stop"
    assert "its TimeoutError was ignored" in seated.report().prints[1][1]
