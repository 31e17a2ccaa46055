"""A person's seat in `escalera play`. They are shown only what that seat may know."""

import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from itertools import groupby

from bots.arena import Arena, Played, Report
from bots.named import NamedBot
from engine import apart
from engine.frames import Frame, frames, player_names, story_of
from engine.log import Log
from engine.plain_story import as_text
from engine.referee import Forfeit, Referee, chosen_action
from engine.telling import percent, with_names
from ladder.cli.local.conditions import Conditions
from ladder.cli.terminal import Failure, say, say_wrapped

_HOW_TO_ANSWER = (
    "Type an action, or enough of its words to tell it from the rest, or its number if it has one. "
    "You can also type help or resign."
)
_STAND_OFF = "This is a stand-off. Type hold, and you will hold back for as long as it lasts."


def play_by_hand(
    arena: Arena, conditions: Conditions, bots: dict[int, NamedBot], names: Sequence[str], seed: str
) -> Played:
    """A match between the bots and whoever is at the terminal, in the seat that they leave."""
    game, limits = conditions.game, conditions.limits
    referee = Referee(apart.guarded(game), seed, opening=False)
    [own_seat] = set(range(game.seats)) - bots.keys()
    person = _Person(referee, own_seat, names)
    with ExitStack() as stack:
        seated = {
            seat: stack.enter_context(arena.seat(game, bot.bundle, seat, seed, limits))
            for seat, bot in bots.items()
        }
        for seat, bot in seated.items():
            try:
                if not referee.result:
                    bot.load()
            except Forfeit as forfeit:
                referee.forfeit(seat, forfeit.reason, loading=True)
        referee.start()
        while (actor := referee.actor) is not None:
            try:
                if actor == own_seat:
                    person.act()
                else:
                    seated[actor].take_turn(referee)
            except Forfeit as forfeit:
                referee.forfeit(actor, forfeit.reason)
        reports = {own_seat: Report([], "", 0)} | {s: bot.report() for s, bot in seated.items()}
    person.show_the_news()
    log: Log = referee.log() | {"clock": asdict(limits.clock)}
    for seat in bots:
        log["players"][seat]["sha256"] = bots[seat].bundle.sha256
    return Played(log, tuple(reports[seat] for seat in range(game.seats)))


def _news(log: Log, seat: int, start: int) -> list[Frame]:
    return list(frames(log, seat, start=start))


class _Person:
    def __init__(self, referee: Referee, seat: int, names: Sequence[str]) -> None:
        self._referee = referee
        self._seat = seat
        self._names = player_names({"players": [{"name": name} for name in names]})
        self._frames_told = 0
        self._latest: list[Frame] = []
        self._is_holding = False
        self._knows_how = False

    def act(self) -> None:
        referee, game = self._referee, self._referee.game
        view, actions = referee.view(self._seat), referee.actions()
        held_back = game.stall(view, actions) if game.stall else None
        self._is_holding &= held_back is not None
        if self._is_holding or (len(actions) == 1 and not game.accepts):
            referee.act(held_back or actions[0])
            return
        self.show_the_news()
        self._show_the_odds()
        if not self._knows_how:
            say_wrapped(f"You are {self._names[self._seat]}. {_HOW_TO_ANSWER}")
            self._knows_how = True
        if held_back:
            say_wrapped(_STAND_OFF)
        if action := self._ask(actions, held_back):
            referee.act(action)
        else:
            referee.resign(self._seat)

    def show_the_news(self) -> None:
        """What has happened since the last decision, and the board as it now is."""
        referee = self._referee
        self._latest = apart.with_log(_news, referee.log(), self._seat, self._frames_told)
        self._frames_told += len(self._latest)
        say()
        for chapter, told in groupby(self._latest, key=lambda frame: frame.chapter):
            words = " ".join(frame.telling.words for frame in told)
            self._say(f"{chapter}: {words}")
        say(f"\n{apart.call(referee.game, as_text, referee.view(self._seat))}\n")

    def _show_the_odds(self) -> None:
        if odds := self._latest[-1].odds:
            chances = ", ".join(f"{what} {percent(chance)}" for what, chance, _ in odds.outcomes)
            self._say(f"{odds.question}{'' if odds.question.endswith('?') else ':'} {chances}.")

    def _say(self, words: str) -> None:
        say_wrapped(with_names(words, self._names))

    def _ask(self, actions: list[str], held_back: str | None) -> str | None:
        """A legal action, or None for a resignation."""
        numbered = _numbered(actions)
        _say_actions(actions, numbered)
        if self._referee.game.accepts:
            say("These are only some of your actions.")
        while True:
            typed = _read_line()
            if action := chosen_action(typed, actions) or numbered.get(typed):
                return action
            if typed.lower() == "resign":
                return None
            if typed.lower() == "hold" and held_back:
                self._is_holding = True
                return held_back
            if typed.lower() in ("help", "?"):
                self._help()
            elif action := self._referee.legal(typed, self._seat):
                return action
            elif len(fitting := [each for each in actions if _abbreviates(typed, each)]) == 1:
                return fitting[0]
            elif fitting:
                _say_actions(fitting, numbered)
            else:
                say_wrapped(f"{typed!r} is not one of your actions. {_HOW_TO_ANSWER}")

    def _help(self) -> None:
        """The goal, and the rules behind what has just happened."""
        hints = story_of(self._referee.log()).hints
        for key in dict.fromkeys(["goal", *(frame.telling.hint for frame in self._latest)]):
            if key in hints:
                say_wrapped(hints[key])
        say_wrapped(_HOW_TO_ANSWER)


def _numbered(actions: Sequence[str]) -> dict[str, str]:
    """A number for each action, unless one would be another's own: "3) drop 4" and "drop 3"."""
    numbered = {str(number): action for number, action in enumerate(actions, start=1)}
    own = [re.findall(r"\d+", action) for action in actions]
    by_own = {found[0]: each for found, each in zip(own, actions, strict=True) if len(found) == 1}
    clashes = any(numbered.get(number, each) != each for number, each in by_own.items())
    has_bare_number = any(action.strip().isdecimal() for action in actions)
    return {} if has_bare_number or (clashes and len(by_own) == len(actions)) else numbered


def _abbreviates(typed: str, action: str) -> bool:
    """Whether each typed word begins a word of the action, in order. A number must be whole."""
    words = iter(action.lower().split())
    return all(
        any(word == start if start.isdecimal() else word.startswith(start) for word in words)
        for start in typed.lower().split()
    )


def _say_actions(actions: Sequence[str], numbered: dict[str, str]) -> None:
    numbers = {action: f"{number:>3}) " for number, action in numbered.items()}
    cells = [numbers.get(action, "  ") + action for action in actions]
    width = max(map(len, cells)) + 1
    across = max(1, shutil.get_terminal_size().columns // width)
    for start in range(0, len(cells), across):
        say("".join(cell.ljust(width) for cell in cells[start : start + across]).rstrip())


def _read_line() -> str:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (importing it gives input() its arrow keys)
    try:
        typed = input("> ").strip()
    except EOFError:
        say()
        raise Failure("Stopped: the input ended before the match did.") from None
    if not sys.stdin.isatty():
        say(typed)
    return typed
