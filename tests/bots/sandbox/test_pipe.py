"""The referee's side of the pipe, fed whatever a process might say."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from hypothesis import example, given, settings
from hypothesis import strategies as st

from bots.limits import Limits
from bots.runner.messages import READY, Load, Restrictions
from bots.sandbox.interpreter import Preload
from bots.sandbox.launcher import Launcher
from bots.sandbox.player import ProcessPlayer
from engine import load_game
from engine.log import verify
from engine.referee import Forfeit, Referee
from tests.bots.sandbox.playing import require
from tests.support.processes import wait_for

GAME = load_game("vanguard")
SEED = "the-seed-of-the-match"


class Recording:
    """Stands for a process that says and prints these chunks, and then exits."""

    pid = os.getpid()

    def __init__(self, chunks):
        self.status = None
        self.heard = []
        self._chunks = [READY, *chunks]

    def send(self, data):
        self.heard.append(data)

    def read(self):
        chunk = self._chunks.pop(0) if self._chunks else b""
        self.status = None if self._chunks else 0
        return chunk, chunk


def referee_against(process):
    referee = Referee(GAME, SEED)
    with closing(ProcessPlayer(process, Limits(), int, partial(referee.view, 0))) as player:
        try:
            player.send_load(Load(GAME.name, GAME.rules, 0, "bot.py", 0))
        except Forfeit as forfeit:
            return referee.forfeit(0, forfeit.reason, loading=True), player
        seats = [lambda turn: player.ask(turn, len(referee.steps)), lambda turn: turn.actions[0]]
        return referee.play(seats), player


def lines(values):
    return values.map(lambda value: json.dumps(value).encode() + b"\n")


text = st.text(st.characters(exclude_categories=()), max_size=5) | st.sampled_from(["\0", "\ud800"])
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3),
    max_leaves=4,
)
failures = st.fixed_dictionaries(
    {"reason": st.sampled_from(["illegal", "timeout", "crash", "memory", "general"]), "error": text}
)
plausible = st.integers(-1, 3) | st.sampled_from(GAME.new_state().actions() or GAME.all_actions)
chunks = st.lists(st.binary(max_size=9) | lines(anything) | lines(failures) | lines(plausible))


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.booleans(), chunks)
@example(True, [b'{"x":' + b"[" * 60_000 + b"\n"])
@example(True, [b"9" * 60_000 + b"\n"])
@example(True, [b'"' + b"x" * 60_000] * 2)
@example(True, [b'"\xff"\n'])
@example(True, [b"0\n0\n"])
def test_whatever_it_says_ends_in_a_true_log_and_a_report_that_can_be_stored(loads, said):
    log, player = referee_against(Recording([b"null\n"] * loads + said))
    verify(log)
    assert log["result"]["winner"] == 1
    assert player.error
    for words in (player.error, *(printed for _, printed in player.prints.by_step())):
        assert b"\0" not in words.encode()


def test_a_process_is_sent_neither_the_seed_nor_the_other_seats_secrets():
    whole = Referee(GAME, SEED).play([lambda turn: turn.actions[0]] * 2)
    answers = [json.dumps(step["action"]) for step in whole["steps"] if step["actor"] == 0]
    process = Recording(f"{reply}\n".encode() for reply in ["null", "0", *answers])
    log, _ = referee_against(process)
    assert log == whole
    assert SEED.encode() not in b"".join(process.heard)
    asks = [message for message in map(json.loads, process.heard) if isinstance(message, list)]
    theirs = [step for _, events, *_ in asks for actor, step in events if actor == 1]
    placements = [step for step in theirs if step.startswith("place")]
    assert placements
    assert all(step.endswith("?") for step in placements)


def test_a_bot_that_takes_back_what_it_wrote_cannot_leave_the_referee_waiting(monkeypatch):
    require()
    taken, real_read = [], os.read

    def lose_the_race(pipe, size):
        taken.append(real_read(pipe, size))
        return real_read(pipe, size)

    with ThreadPoolExecutor() as threads, closing(Launcher()) as launcher:
        restrictions = Restrictions(str(launcher.cache.root), 64, 60)
        with (
            closing(launcher.start(Preload(), restrictions)) as process,
            monkeypatch.context() as patch,
        ):
            patch.setattr(os, "read", lose_the_race)
            wait_for(lambda: threads.submit(process.read).result(30) and taken, "its first line")
    assert taken == [READY]
