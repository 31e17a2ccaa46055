"""Small bots, and matches between them."""

import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest

from bots.bundle import Bundle
from bots.limits import Limits
from bots.sandbox.availability import probe
from engine import load_game
from engine.log import verify
from tests.support.processes import family, send, wait_for

GAME = load_game("nine-nations")
KINDS = ["landlock", "bubblewrap"]

PLAYS = """
import random

def act(turn):
    return random.choice(turn.actions)
"""
# It waits in its first decision for SIGUSR1, and is known from outside by the signal that it then
# catches. One that it ignored would not do: every process inherits those from whatever ran pytest.
WAITS = """
import signal, time
waiting = [True]
signal.signal(signal.SIGUSR1, lambda *_: waiting.clear())

def act(turn):
    signal.signal(signal.SIGRTMAX, print)
    while waiting:
        time.sleep(0.01)
    return turn.actions[0]
"""
WORKER = """
import sys
from bots.arena import Arena
from bots.bundle import Bundle
from bots.limits import Clock, Limits
from engine import load_game

kind, bank, *sources = sys.argv[1:]
with Arena(confined=False) if kind == "unconfined" else Arena(kind=kind or None) as arena:
    bundles = [Bundle({"bot.py": source.encode()}) for source in sources]
    played = arena.play(load_game("nine-nations"), bundles, "s", Limits(Clock(bank=float(bank))))
    print(played.log["result"]["reason"])
"""

_probe = cache(probe)


def require(kind=None):
    if problem := _probe(kind).problem:
        pytest.skip(problem)


def bot(source, files=(), entry="bot.py"):
    texts = {entry: source, **dict(files)}
    return Bundle(
        {
            name: text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode()
            for name, text in texts.items()
        },
        entry,
    )


RANDOM = bot(PLAYS)


def loads(code, files=()):
    """A bot that runs some code as it loads, and then plays."""
    return bot(dedent(code) + PLAYS, files)


def play(arena, first, second=RANDOM, seed="s", **limits):
    played = arena.play(GAME, [first, second], seed, Limits(**limits))
    verify(played.log)
    return played


def printed(played, seat=0):
    return "".join(text for _, text in played.reports[seat].prints)


def output_of(arena, first, **limits):
    """What a bot printed in a match that nobody forfeited."""
    played = play(arena, first, **limits)
    assert [report.error for report in played.reports] == ["", ""]
    assert played.log["result"]["reason"] in GAME.reasons
    return printed(played)


@contextmanager
def worker(first, kind="", bank=100, **options):
    """Another process, which plays one match and prints how it ended."""
    command = [sys.executable, "-c", WORKER, kind, str(bank), first, PLAYS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                send(family(process.pid), signal.SIGKILL)


def waiting_bot(ancestor):
    """The id of the process under `ancestor` that has reached the first decision of WAITS."""

    def find():
        for pid in family(ancestor):
            with suppress(OSError):
                caught = Path(f"/proc/{pid}/status").read_text().split("SigCgt:")[1].split()[0]
                if int(caught, 16) >> (signal.SIGRTMAX - 1) & 1:
                    return pid
        return None

    return wait_for(find, "the bot's first decision")
