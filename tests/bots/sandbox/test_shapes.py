"""Matches of one to eight seats, with moves at once, `accepts` and stand-ins."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

import pytest

from bots.limits import Clock, Limits
from bots.sandbox import player, seat
from bots.trial import python_problem, wasm_problem
from engine import CHANCE
from engine.log import verify
from engine.referee import Forfeit, Referee
from tests.bots.sandbox.modules import wasm_bot
from tests.bots.sandbox.playing import RANDOM, bot, loads, printed
from tests.support.examples import KINDS, example
from tests.support.processes import family, wait_for

TELLS_ALL = bot("""
import json

def act(turn):
    print(json.dumps([turn.actions, turn.events, turn.view]))
    return turn.actions[-1]
""")


def answers(answer):
    return bot(f"def act(turn):\n return {answer}")


def play(arena, kind, *bundles, **limits):
    """The last bundle fills the seats that are left."""
    game = example(kind)
    seated = [*bundles, *[bundles[-1]] * game.seats][: game.seats]
    played = arena.play(game, seated, "s", Limits(**limits))
    verify(played.log)
    return played


def actions_of(played, seat):
    return [step["action"] for step in played.log["steps"] if step["actor"] == seat]


@pytest.mark.parametrize("kind", [*KINDS, "auction"])
def test_each_seat_is_told_just_what_the_referee_has_for_it(arena, kind):
    game = example(kind)
    referee, expected = Referee(game, "s"), [[] for _ in range(game.seats)]

    def note(turn):
        told = json.dumps([turn.actions, turn.events, turn.view])
        expected[turn.seat].append((referee.step_of(turn.seat), json.loads(told)))
        return turn.actions[-1]

    referee.play([note] * game.seats)
    played = play(arena, kind, TELLS_ALL, output_kb=1000)
    told = [[(step, json.loads(text)) for step, text in each.prints] for each in played.reports]
    assert told == expected
    assert played.log["players"] == [{"sha256": TELLS_ALL.sha256}] * game.seats
    assert all("ms" in step for step in played.log["steps"] if step["actor"] != CHANCE)
    assert python_problem(arena, game) == wasm_problem(arena, game) == ""


def test_the_last_seat_of_a_round_learns_nothing_of_the_moves_before_it(arena):
    pries = bot("""
    def act(turn):
        if not turn.view["rounds"]:
            print(turn.events, turn.view, turn.sample_state().view(0))
        return "defect"
    """)
    rivals = (answers(repr(action)) for action in ("cooperate", "defect"))
    first, second = (printed(play(arena, "dilemma", rival, pries), 1) for rival in rivals)
    assert first == second != ""


def test_a_wrong_number_of_bots_is_refused(arena):
    with pytest.raises(ValueError, match=r"tron.py, line \d+\) has 4 seats.* not 2"):
        arena.play(example("tron"), [RANDOM, RANDOM], "s")


def test_the_others_play_on_after_each_kind_of_forfeit(arena):
    fails_later = bot("def act(turn):\n return turn.actions[len(turn.view['sales']) * 9]")
    spins, hoards = bot("def act(turn):\n while True: pass"), answers("bytearray(1 << 40)")
    failing = [loads("1 / 0"), fails_later, answers(None), spins, hoards]
    played = play(arena, "auction", *failing, RANDOM, clock=Clock(bank=0.1))
    reasons = {"0": "crash", "1": "crash", "2": "illegal", "3": "timeout", "4": "memory"}
    assert played.log["result"]["forfeits"] == reasons
    assert [bool(report.error) for report in played.reports] == [True] * 5 + [False] * 3
    own = [step["actor"] for step in played.log["steps"] if not step.get("stand_in")]
    assert own == [1, *[5, 6, 7] * 3]
    assert all(("ms" in step) != ("stand_in" in step) for step in played.log["steps"])


def test_a_lone_seat_that_fails_to_load_gets_a_whole_log(arena):
    assert play(arena, "2048", loads("1 / 0")).log["result"]["forfeits"] == {"0": "crash"}


def states_of_the_bots():
    stats = (Path(f"/proc/{pid}/stat") for pid in family(os.getpid())[1:])
    with suppress(OSError):  # one has just ended
        return {stat.read_text().rpartition(") ")[2][0] for stat in stats}
    return {"R"}


def test_a_bots_process_ends_at_its_forfeit(arena):
    def looks(turn):
        if not turn.view["rounds"]:
            wait_for(lambda: states_of_the_bots() <= {"S"}, "the bot to end", 20)
        return "defect"

    spins = bot("""
    import signal
    signal.signal(signal.SIGXCPU, signal.SIG_IGN)

    def act(turn):
        while True: pass
    """)
    played = play(arena, "dilemma", spins, looks, clock=Clock(bank=0.05))
    assert played.log["result"]["forfeits"] == {"0": "timeout"}


def test_a_bot_that_spins_while_it_is_not_asked_is_frozen_once_its_clock_is_spent(arena):
    spins_later = bot("""
    import signal

    def spin(*_):
        while True: pass

    def act(turn):
        signal.signal(signal.SIGALRM, spin)
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        return "bid 0"
    """)

    def waits(turn):
        if not turn.view["sales"]:
            time.sleep(1)
        return "bid 0"

    def looks(turn):
        if not turn.view["sales"]:
            wait_for(lambda: "T" in states_of_the_bots(), "the bot to be frozen", 20)
        return "bid 0"

    clock = Clock(bank=0, increment=0.02)
    played = play(arena, "auction", spins_later, waits, answers("'bid 0'"), looks, clock=clock)
    assert played.log["result"]["forfeits"]["0"] == "timeout"


def test_a_bot_that_holds_a_match_up_loses_it_and_the_match_stands(arena, monkeypatch):
    for module in (player, seat):
        monkeypatch.setattr(module, "share_of_the_bound", lambda clock: 0.3)
    dawdles = bot("import time\ndef act(turn):\n time.sleep(0.02)\n return turn.actions[0]")
    played = play(arena, "2048", dawdles)
    assert played.log["result"]["forfeits"] == {"0": "timeout"}
    assert "held the match up" in played.reports[0].error


def test_the_bound_leaves_room_for_every_seat_to_use_its_whole_share():
    share = player.share_of_the_bound(Clock())
    assert all(seat.longest_match(Clock(), seats) > seats * share for seats in range(1, 9))


def test_a_bot_may_answer_whatever_the_rules_accept(arena):
    in_webassembly = wasm_bot(
        load="(loop $on (call $read (i32.const 0)) (call $write_text (i32.const 1)) (br $on))",
        text="bid 33\r\n",
    )
    sound = [answers("'bid 37'"), answers("' BID  10'"), in_webassembly]
    refused = [answers("'bid 100'"), answers("'bid lots'"), answers("'bid 1\\n'"), answers(7)]
    played = play(arena, "auction", *sound, *refused, RANDOM)
    assert [actions_of(played, seat) for seat in range(3)] == [
        [action] * 3 for action in ("bid 37", "bid 10", "bid 33")
    ]
    assert played.log["result"]["forfeits"] == dict.fromkeys("3456", "illegal")
    assert played.reports[3].error.startswith(
        "The bot answered 'bid 100', which the rules refuse. "
        "Some legal actions were: bid 0, bid 10, bid 20."
    )
    assert "Each is one line" in played.reports[5].error


def test_a_debugged_bot_may_too(arena):
    played = arena.play_in_process(example("auction"), [answers("'bid 37'")] * 8, "s", seat=5)
    assert actions_of(played, 5) == ["bid 37"] * 3


def test_a_seated_bot_hands_its_move_in_out_of_order_or_forfeits(arena):
    game = example("auction")
    referee = Referee.resume(game, "s")
    with (
        arena.seat(game, answers("'bid 37'"), 6, "s") as sound,
        arena.seat(game, answers("'bid 100'"), 2, "s") as refused,
    ):
        sound.load()
        refused.load()
        sound.take_turn(referee)
        with pytest.raises(Forfeit, match="illegal"):
            refused.take_turn(referee)
    assert [(step["actor"], step["action"]) for step in referee.held] == [(6, "bid 37")]
    assert "which the rules refuse" in refused.report().error
