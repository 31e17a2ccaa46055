import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from bots.arena import SandboxFault
from bots.limits import Clock
from bots.sandbox import match, player
from engine import Turn
from tests.bots.sandbox.playing import (
    GAME,
    RANDOM,
    WAITS,
    bot,
    loads,
    output_of,
    play,
    printed,
    require,
    waiting_bot,
    worker,
)
from tests.support.processes import family, send

THINK = """
import json, os, time

def think(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
"""


@contextmanager
def crowded_machine():
    with ExitStack() as stack:
        for core in [*os.sched_getaffinity(0)] * 4:
            # A session each, as the bots have, in case the kernel shares cores out by session.
            command = [sys.executable, "-S", "-c", "import signal; signal.alarm(60)\nwhile 1: pass"]
            hog = stack.enter_context(subprocess.Popen(command, start_new_session=True))
            stack.callback(hog.kill)
            os.sched_setaffinity(hog.pid, {core})
        yield


def test_the_bank_gains_before_each_decision_and_pays_for_it(arena):
    code = "def act(turn):\n print(turn.time_left)\n think(0.002)\n return turn.actions[0]"
    played = play(arena, bot(THINK + code), clock=Clock(bank=7, increment=0.5))
    left = [float(line) for line in printed(played).split()]
    spent = [step["ms"] / 1000 for step in played.log["steps"] if step["actor"] == 0]
    assert min(spent) >= 0.0019
    assert left[0] == 7.5
    expected = [before - cost + 0.5 for before, cost in zip(left, spent, strict=True)]
    assert left[1:] == pytest.approx(expected[:-1], abs=0.0001)
    assert played.reports[0].seconds > sum(spent) - 0.002
    assert played.log["clock"] == {"load": 5, "bank": 7, "increment": 0.5}


def test_loading_has_its_own_allowance(arena):
    slow = loads(THINK + "think(0.4)")
    output_of(arena, slow, clock=Clock(load=5, bank=0.3, increment=0))
    played = play(arena, slow, clock=Clock(load=0.1))
    assert played.log["result"]["reason"] == "timeout"
    assert "ran out of time. It had 0.1 s to load." in played.reports[0].error


def test_short_sleeps_add_up(arena):
    code = "import time\ndef act(turn):\n time.sleep(0.1)\n return turn.actions[0]"
    played = play(arena, bot(code), clock=Clock(bank=0.35, increment=0))
    assert played.log["result"]["reason"] == "timeout"
    assert played.log["result"]["winner"] == 1


def test_thinking_on_the_opponents_turn_is_charged_to_the_thinker(arena):
    ponders = """
import signal
signal.signal(signal.SIGALRM, lambda *_: think(0.1))

def act(turn):
    signal.setitimer(signal.ITIMER_REAL, 0.05 if "ponder" in globals() else 0)
    return turn.actions[0]
"""
    dawdles = """
import time
naps = [0.7]

def act(turn):
    if naps and any(actor == 0 for actor, _ in turn.events):
        time.sleep(naps.pop())
    return turn.actions[0]
"""
    idle, busy = (
        play(arena, bot(THINK + switch + ponders), bot(dawdles)).reports[0].seconds
        for switch in ("", "ponder = True")
    )
    assert idle < 0.1 <= busy


def test_a_bot_that_uses_most_of_its_clock_never_times_out_on_a_crowded_machine(arena):
    code = """
decisions = iter(range(4))

def act(turn):
    if next(decisions, None) is not None:
        started = time.perf_counter()
        think(0.6 * turn.time_left)
        print(json.dumps(time.perf_counter() - started > turn.time_left))
    return turn.actions[0]
"""
    with crowded_machine():
        output = output_of(arena, bot(THINK + code), clock=Clock(bank=0.1, increment=0.05))
    a_wall_clock_would_have_fallen = [json.loads(line) for line in output.split()]
    assert any(a_wall_clock_would_have_fallen)


def test_a_bot_does_not_lose_on_time_because_the_referee_or_everything_or_it_alone_was_frozen():
    require()
    with ExitStack() as stack:
        workers, bots, frozen = [], [], []
        for choose in (lambda pid: [pid], family, lambda pid: [waiting_bot(pid)]):
            workers.append(stack.enter_context(worker(WAITS, bank=2)))
            bots.append(waiting_bot(workers[-1].pid))
            frozen += choose(workers[-1].pid)
            send(frozen, signal.SIGSTOP)
        time.sleep(2.5)
        send(bots, signal.SIGUSR1)
        send(frozen, signal.SIGCONT)
        reasons = [process.communicate()[0] for process in workers]
    assert reasons == ["countries\n"] * 3


def test_a_match_that_passes_its_bound_through_no_bots_doing_is_our_fault(arena, monkeypatch):
    monkeypatch.setattr(match, "longest_match", lambda clock, seats: 0.2)
    with pytest.raises(SandboxFault, match="too busy to finish a match"):
        play(arena, bot(WAITS), RANDOM)


def test_a_bot_that_is_stopped_from_outside_drags_nothing_out(arena, monkeypatch):
    monkeypatch.setattr(player, "share_of_the_bound", lambda clock: 0.5)
    code = THINK + "def act(turn):\n print(os.getpid())\n think(0.1)\n return turn.actions[0]"
    turn = Turn(GAME, 0, ["stop"], [], dict)
    with arena.seat(GAME, bot(code), 0, "s") as seated:
        seated.load()
        seated.ask(turn, 0)
        pid = int(seated.report().prints[0][1])
        with ThreadPoolExecutor() as threads:
            answer = threads.submit(seated.ask, turn, 1)
            for pause, name in ((0.05, signal.SIGSTOP), (0.7, signal.SIGCONT)):
                time.sleep(pause)
                os.kill(pid, name)
        assert answer.result() == "stop"


def test_a_bot_cannot_read_past_the_cache_and_so_wait_for_the_disk(arena):
    played = play(arena, loads("import os; os.open(__file__, os.O_RDONLY | os.O_DIRECT)"))
    assert "PermissionError" in played.reports[0].error


@pytest.mark.parametrize(
    "wait",
    [
        "time.sleep(1e-6)",
        "select.select([], [], [], 1e-5)",
        "lock.acquire(timeout=1e-5)",
        "signal.setitimer(signal.ITIMER_REAL, 1e-4, 1e-4); signal.pause()",
    ],
)
def test_each_wait_has_a_price_however_short_it_is(arena, wait):
    code = f"""
    import resource, select, signal, threading, time
    signal.signal(signal.SIGALRM, lambda *_: None)
    lock = threading.Lock()
    lock.acquire()

    def waits():
        return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw

    def act(turn):
        time.sleep(0.06)
        enough = waits() + 500
        while waits() < enough:
            {wait}
        signal.setitimer(signal.ITIMER_REAL, 0)
        return turn.actions[0]
    """
    with arena.seat(GAME, bot(code), 0, "s") as seated:
        seated.load()
        seated.ask(Turn(GAME, 0, ["stop"], [], dict), 0)
    assert seated.times[-1] >= 0.2


def test_a_bot_that_drags_a_match_past_its_share_of_the_bound_loses_it(arena, monkeypatch):
    monkeypatch.setattr(player, "share_of_the_bound", lambda clock: 0.2)
    naps = "import time\ndef act(turn):\n while True: time.sleep(1e-6)"
    played = play(arena, bot(naps), clock=Clock(bank=1000))
    assert (played.log["result"]["winner"], played.log["result"]["reason"]) == (1, "timeout")
    assert "short sleeps or waits held the match up" in played.reports[0].error
