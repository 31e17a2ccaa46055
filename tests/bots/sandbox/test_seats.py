"""A bot that is asked turn by turn from outside, as at a table."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bots.arena import Arena, SandboxFault
from bots.limits import Clock, Limits
from bots.sandbox import launcher, match
from engine import Turn
from engine.referee import Forfeit, Referee
from tests.bots.sandbox.playing import GAME, KINDS, RANDOM, WAITS, bot, play, require, waiting_bot
from tests.support.processes import family, wait_for

COUNTS = bot("""
import itertools, random
decisions = itertools.count()

def act(turn):
    print(next(decisions), len(turn.events), sorted(turn.view)[0])
    return random.choice(turn.actions)
""")


def first_action(turn):
    return turn.actions[0]


def referee_with(seated):
    referee = Referee(GAME, "s")
    seated.load()
    return referee.play([lambda turn: seated.ask(turn, len(referee.steps)), first_action])


def turns_of_seat_0():
    turns = []
    Referee(GAME, "s").play([lambda turn: turns.append(turn) or turn.actions[0], first_action])
    return turns


def actions(log):
    return [step["action"] for step in log["steps"]]


@pytest.mark.parametrize("kind", KINDS)
def test_seats_in_several_threads_play_and_print_as_in_a_whole_match(kind):
    require(kind)
    with Arena(kind=kind) as arena, ThreadPoolExecutor() as threads:
        whole = play(arena, COUNTS, first_action)
        seats = [arena.seat(GAME, COUNTS, 0, "s") for _ in range(2)]
        for seated, log in zip(seats, threads.map(referee_with, seats), strict=True):
            seated.close()
            assert actions(log) == actions(whole.log)
            assert seated.report().prints == whole.reports[0].prints
    assert whole.log["players"] == [{"sha256": COUNTS.sha256}, {}]


def test_between_turns_a_bot_is_frozen_and_charged_nothing(arena):
    code = """
    import os
    def act(turn):
        print(os.getpid(), turn.time_left)
        return turn.actions[0]
    """
    first, second, *_ = turns_of_seat_0()
    with arena.seat(GAME, bot(code), 0, "s", Limits(Clock(bank=0.2, increment=0))) as seated:
        seated.load()
        seated.ask(first, 0)
        status = Path("/proc", seated.report().prints[0][1].split()[0], "status")
        wait_for(lambda: "T (stopped)" in status.read_text(), "the bot to be frozen")
        assert seated.resident_mb > 1
        time.sleep(0.3)
        assert seated.ask(second, 1) == second.actions[0]
    wait_for(lambda: not status.exists(), "the bot to end")


def test_a_match_with_a_function_in_it_has_no_bound(arena, monkeypatch):
    monkeypatch.setattr(match, "longest_match", lambda clock, seats: 0)
    assert play(arena, RANDOM, first_action).log["result"]["reason"] in GAME.reasons


def test_a_turn_that_is_asked_again_costs_what_it_did_before(arena):
    code = """
    import time
    def act(turn):
        print(turn.time_left)
        time.sleep(0.1 * (turn.time_left < 1))
        return turn.actions[0]
    """
    turns = turns_of_seat_0()
    with arena.seat(GAME, bot(code), 0, "s", Limits(Clock(bank=8, increment=0))) as seated:
        seated.load()
        seated.ask_again(turns[0], 0, seconds=8 - 1 / 16)
        seated.ask_again(turns[1], 1, seconds=1 / 32)
        with pytest.raises(Forfeit, match="timeout"):
            seated.ask(turns[2], 2)
    clocks = [float(text) for _, text in seated.report().prints]
    assert clocks == pytest.approx([8, 1 / 16, 1 / 32])
    assert "ran out of time" in seated.report().error


def test_one_seats_mishap_harms_no_other_and_an_abort_reaches_all(arena):
    turn = turns_of_seat_0()[0]
    with (
        arena.seat(GAME, bot(WAITS), 0, "s") as unlucky,
        arena.seat(GAME, RANDOM, 0, "s") as other,
        ThreadPoolExecutor() as threads,
    ):
        unlucky.load()
        other.load()
        asked = threads.submit(unlucky.ask, turn, 0)
        os.kill(waiting_bot(os.getpid()), signal.SIGKILL)
        with pytest.raises(SandboxFault, match="killed from outside"):
            asked.result()
        assert other.ask(turn, 0) in turn.actions
        arena.abort()
        with pytest.raises(SandboxFault, match="aborted"):
            other.ask(turn, 1)


def test_a_thrifty_arena_ends_its_fork_server_when_idle_but_not_under_an_open_seat(monkeypatch):
    require()
    monkeypatch.setattr(launcher, "IDLE_SECONDS", 0.02)
    before = {*family(os.getpid())}
    with Arena(thrifty=True) as arena:
        with arena.seat(GAME, RANDOM, 0, "s") as seated:
            seated.load()
            time.sleep(0.1)
            assert seated.ask(Turn(GAME, 0, ["stop"], [], dict), 0) == "stop"
        wait_for(lambda: {*family(os.getpid())} <= before, "the fork server to end")
        assert arena.play(GAME, [RANDOM, RANDOM], "s").log["result"]["reason"] in GAME.reasons
