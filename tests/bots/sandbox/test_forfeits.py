"""The four ways in which a bot fails, and what its owner and the public are told."""

import numpy
import pytest

from bots.arena import Arena
from bots.limits import Clock
from tests.bots.sandbox.playing import KINDS, RANDOM, bot, loads, output_of, play, require

QUICK = Clock(load=5, bank=0.2, increment=0)


def acts(statement):
    return bot(f"import os, sys, time\ndef act(turn):\n    {statement}\n")


def forfeit(arena, loser, **limits):
    played = play(arena, RANDOM, loser, **limits)
    assert played.log["result"]["winner"] == 0
    assert played.reports[0].error == ""
    return played.log["result"]["reason"], played.reports[1].error


@pytest.mark.parametrize(
    ("statement", "reason", "beginning"),
    [
        ("return 'pass go'", "illegal", "line 3: act() returned 'pass go'. The legal actions were"),
        ("pass", "illegal", "line 3: act() returned None."),
        ("return turn.actions", "illegal", "line 3: act() returned ['"),
        ("yield turn.actions[0]", "illegal", "line 3: act() must be a plain function"),
        ("1 / 0", "crash", "line 3: ZeroDivisionError: division by zero\n"),
        ("exit()", "crash", "line 3: SystemExit: None. The bot called exit()."),
        ("sys.exit(3)", "crash", "line 3: SystemExit: 3. The bot called exit()."),
        ("input()", "crash", "line 3: EOFError: EOF when reading a line. A bot has no input"),
        ("act(turn)", "crash", "line 3: RecursionError"),
        ("raise ValueError('\\0\\ud800' * 10**6)", "crash", "line 3: ValueError: \ufffd?"),
        ("open('notes', 'w')", "crash", "line 3: PermissionError: [Errno 1] Operation not"),
        ("time.sleep(99)", "timeout", "line 3: the bot ran out of time. It had 0.2 s left of"),
        ("while True: pass", "timeout", "line 3: the bot ran out of time."),
        ("while True: print('x' * 9999)", "timeout", "line 3: the bot ran out of time."),
        ("bytes(600 << 20)", "memory", "line 3: MemoryError. The bot ran out of memory. The limit"),
        ("import numpy; numpy.ones(10**9)", "memory", "line 3: MemoryError: Unable to allocate"),
    ],
)
def test_the_owner_is_told_the_cause_file_and_line(arena, statement, reason, beginning):
    given, error = forfeit(arena, acts(statement), clock=QUICK)
    assert (given, error[: len(beginning) + 8]) == (reason, f"bot.py, {beginning}")


@pytest.mark.parametrize(
    ("source", "beginning"),
    [
        ("x = 1", "bot.py must define a function act(turn)."),
        ("\n\nx = 1\ndef act(:", "bot.py, line 2: SyntaxError"),
        ("def act(): pass", "bot.py, line 1: TypeError: act() takes 0 positional arguments but 1"),
        ("def act(a, b): pass", "bot.py, line 1: TypeError: act() missing 1 required"),
    ],
)
def test_a_bot_without_a_proper_act_crashes(arena, source, beginning):
    reason, error = forfeit(arena, bot(source))
    assert (reason, error[: len(beginning)]) == ("crash", beginning)


@pytest.mark.parametrize("library", ["torch", "scipy", "msgspec", "ladder", "bots"])
def test_a_missing_library_says_which_there_are(arena, library):
    _, error = forfeit(arena, acts(f"import {library}"))
    assert f"No module named '{library}'. A bot can import the standard library of Python" in error
    assert f"numpy {numpy.__version__}, engine and its own modules" in error


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("import threading; threading.Thread().start()", "cannot start threads"),
        ("from concurrent import futures as f; f.ThreadPoolExecutor().submit(int)", "threads"),
        ("import subprocess; subprocess.run('x', capture_output=True)", "start another process"),
        ("os.system('x')", "cannot start another process"),
        ("import tempfile; tempfile.mkstemp()", "It cannot write"),
        ("import multiprocessing; multiprocessing.Pool(2)", "or start a process"),
        ("import socket; socket.socket()", "use the network"),
    ],
)
def test_a_thread_or_a_process_fails_with_words_that_say_why(arena, statement, words):
    reason, error = forfeit(arena, acts(statement))
    assert reason == "crash"
    assert words in error.partition("\n")[0]


def test_the_traceback_is_of_its_own_code_and_the_log_quotes_none_of_it(arena):
    helper = "import json\ndef think():\n    json.loads('my secret')\n"
    source = "from brain import helper\ndef act(turn):\n    print('psst')\n    helper.think()\n"
    played = play(arena, bot(source, {"brain/helper.py": helper}))
    cause = "JSONDecodeError: Expecting value: line 1 column 1 (char 0)"
    assert played.reports[0].error.splitlines() == [
        f"brain/helper.py, line 3: {cause}",
        "",
        "Traceback (most recent call last):",
        '  File "bot.py", line 4, in act',
        "    helper.think()",
        '  File "brain/helper.py", line 3, in think',
        "    json.loads('my secret')",
        cause,
    ]
    assert played.reports[0].prints == [(len(played.log["steps"]), "psst\n")]
    assert played.log["result"]["detail"] == "The bot in seat 0 crashed."


def test_a_failure_to_load_ends_the_match_before_its_first_step(arena):
    played = play(arena, RANDOM, loads("1 / 0"))
    assert played.log["steps"] == []
    assert played.log["result"]["detail"] == "The bot in seat 1 crashed while loading."


def test_a_bot_has_all_of_its_memory_and_is_told_when_it_used_the_last_byte(arena):
    output_of(arena, loads("hoard = bytes(500 << 20)"))
    hoarder = loads("hoard = None\nwhile True: hoard = (hoard, [0])")
    reason, error = forfeit(arena, hoarder, memory_mb=16)
    assert reason == "memory"
    assert "MemoryError. The bot ran out of memory. The limit is 16 MB." in error


@pytest.mark.parametrize("kind", KINDS)
def test_however_a_process_ends_itself_the_loss_is_its_own(kind):
    require(kind)
    with Arena(kind=kind) as arena:
        for statement, how in [
            ("os._exit(0)", "with status 0"),
            ("import ctypes; ctypes.string_at(0)", "by a signal (Segmentation fault)"),
            ("os._exit(137)", "by a signal"),
        ]:
            reason, error = forfeit(arena, acts(statement))
            assert reason == "crash"
            assert how in error


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("os.write(4, b'{\"winner\": 1}\\n')", "illegal"),
        ("os.write(4, b'1\\n')", "illegal"),
        ("while True: os.write(4, b'x' * 9999)", "illegal"),
        ("os.write(4, b'\"half a li'); time.sleep(99)", "timeout"),
        ("os.close(4); time.sleep(99)", "timeout"),
        ("sum(range(10**12))", "timeout"),
    ],
)
def test_a_bot_that_forges_or_stalls_messages_only_loses(arena, statement, reason):
    assert forfeit(arena, acts(statement), clock=QUICK)[0] == reason
