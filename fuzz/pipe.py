"""An input is what a bot's process says and prints, in turn, before it exits."""

import json
from collections import deque
from collections.abc import Iterator
from functools import partial

from bots.limits import Limits
from bots.runner.messages import READY, Load
from bots.sandbox.player import ProcessPlayer
from engine import load_game
from engine.log import verify
from engine.referee import Forfeit, Referee

BETWEEN = b"\xff\xfe"
GAME = load_game("nine-nations")


class ScriptedProcess:
    pid = 0

    def __init__(self, data: bytes) -> None:
        self.status: int | None = None
        self._parts = deque((READY + data).split(BETWEEN))

    def send(self, data: bytes) -> None:
        assert data.count(b"\n") == 1

    def read(self) -> tuple[bytes, bytes]:
        if not self._parts:
            self.status = 0
        return self._next(), self._next()

    def close(self) -> None:
        pass

    def _next(self) -> bytes:
        return self._parts.popleft() if self._parts else b""


def seeds() -> Iterator[bytes]:
    log = Referee(GAME, "seed").play([lambda turn: turn.actions[0]] * 2)
    answers = [json.dumps(step["action"]) for step in log["steps"] if step["actor"] == 0][:6]
    for last in ("0", "5", *(f'{{"reason":"{r}","error":"a\\nb"}}' for r in ("memory", "timeout"))):
        lines = ["null", "0", *answers, last]
        yield BETWEEN.join(part.encode() for line in lines for part in (f"{line}\n", "año\n"))


def check(data: bytes) -> None:
    referee, limits = Referee(GAME, "seed"), Limits(output_kb=1)
    player = ProcessPlayer(ScriptedProcess(data), limits, lambda: None, partial(referee.view, 0))
    try:
        player.send_load(Load(GAME.name, GAME.rules, 0, "bot.py", 0))
        log = referee.play(
            [lambda turn: player.ask(turn, len(referee.steps)), lambda turn: turn.actions[0]]
        )
    except Forfeit as forfeit:
        log = referee.forfeit(0, forfeit.reason, loading=True)
    finally:
        player.close()
    verify(log)
    report = player.report()
    assert bool(report.error) == (log["result"]["reason"] not in GAME.reasons)
    printed = "".join(text for _, text in report.prints)
    assert b"\0" not in (report.error + printed).encode()
    assert len(printed) < 2 * limits.output_kb * 1024
