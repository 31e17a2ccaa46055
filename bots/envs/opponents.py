"""What plays the other seats of a Gymnasium environment."""

import sys
import warnings
import weakref
from collections.abc import Iterable
from typing import Any

from bots.arena import Arena, SeatedBot
from bots.limits import Limits
from bots.named import find_bot
from engine.referee import Forfeit, Player, Referee


class FunctionOpponent:
    """An opponent in this process. Its errors are the caller's own, so they pass through."""

    def __init__(self, act: Player) -> None:
        self._act = act

    def begin(self, referee: Referee, seats: Iterable[int]) -> None:
        pass

    def act(self, referee: Referee, seat: int) -> None:
        referee.act(self._act(referee.turn(seat)), seat)

    def close(self) -> None:
        pass


class BotOpponent:
    """An opponent as on a ladder: a new process for each seat and match, with the usual limits.

    A copy starts processes of its own when it needs them, and takes them through the turns so far.
    """

    def __init__(self, game: str, argument: str, unconfined: bool) -> None:
        self._bot = find_bot(game, argument)
        for notice in self._bot.notices:
            warnings.warn(notice, stacklevel=4)
        if sys.platform != "linux" and not unconfined:
            warnings.warn("The sandbox needs Linux, so the opponent runs unconfined.", stacklevel=4)
        self._confined = sys.platform == "linux" and not unconfined
        self._open()

    def __getstate__(self) -> dict[str, Any]:
        return {"_bot": self._bot, "_confined": self._confined}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open()

    def begin(self, referee: Referee, seats: Iterable[int]) -> None:
        _stand_up(self._seated)
        for seat in seats:
            self._sit_down(referee, seat)

    def act(self, referee: Referee, seat: int) -> None:
        bot = self._seated.get(seat) or self._sit_down(referee, seat)
        try:
            action = referee.legal(bot.ask(referee.turn(seat), referee.step_of(seat)), seat)
            if action is None:
                raise Forfeit("illegal")
            referee.act(action, seat)
        except Forfeit as forfeit:
            referee.forfeit(seat, forfeit.reason)
            warnings.warn(self._failure(bot, forfeit), stacklevel=4)

    def close(self) -> None:
        _close(self._arena, self._seated)

    def _open(self) -> None:
        self._arena = Arena(confined=self._confined)
        self._seated: dict[int, SeatedBot] = {}
        weakref.finalize(self, _close, self._arena, self._seated)

    def _sit_down(self, referee: Referee, seat: int) -> SeatedBot:
        bot = self._arena.seat(referee.game, self._bot.bundle, seat, referee.seed, Limits())
        self._seated[seat] = bot
        try:
            bot.load()
            for number, (turn, _) in enumerate(referee.past_turns(seat)):
                bot.ask(turn, number)
        except Forfeit as forfeit:
            raise RuntimeError(self._failure(bot, forfeit)) from None
        return bot

    def _failure(self, bot: SeatedBot, forfeit: Forfeit) -> str:
        return f"The opponent {self._bot.argument} failed: {bot.report().error or forfeit.reason}"


def _stand_up(seated: dict[int, SeatedBot]) -> None:
    while seated:
        seated.popitem()[1].close()


def _close(arena: Arena, seated: dict[int, SeatedBot]) -> None:
    _stand_up(seated)
    arena.close()
