"""Turns a log into frames: the board after each step, the step in words, and the odds.

A seat's frames are made from that seat's views and from the steps as it saw them, so they hold
nothing that it did not know: not even the other seat's clock.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from engine import CHANCE, Result
from engine.log import FAILINGS, FORFEITS, RESIGNED, Log, game_of
from engine.plain_story import plain_story
from engine.telling import NAMES, Board, Odds, Story, Telling


class Frame(NamedTuple):
    """One moment of a match. `ms` is what the step cost, `clock` the seconds then left."""

    chapter: str
    telling: Telling
    board: Board
    odds: Odds | None
    lead: float
    actor: int | None = None
    step: str | None = None
    ms: float | None = None
    clock: float | None = None


def story_of(log: Log, first_step: int = 0) -> Story:
    """The game's own story, or else a plain one of this match, from so many steps in."""
    game = game_of(log)
    return game.story or plain_story(game, log, first_step)


def frames(log: Log, seat: int | None = None, *, start: int = 0) -> Iterator[Frame]:
    """The opening frame, one for each step, and the ending: for one seat, or the whole table.

    The log must pass `engine.log.verify`, or be that of a match in progress, which has no ending.
    Names and times are unchecked, so those are left out wherever they are missing or malformed.
    The frames before number `start` are skipped, at little cost.
    """
    game, skipped = game_of(log), max(0, start - 1)
    story, state = story_of(log, skipped), game.new_state()
    seats = (0, 1) if seat is None else (seat,)
    clocks = Clocks(log)

    for entry in log["steps"][:skipped]:
        state.apply(entry["action"])
        if entry["actor"] in seats:
            clocks.charge(entry["actor"], _number(entry.get("ms")))

    board = story.board(map(state.view, seats), None)
    if start == 0:
        opening = Telling(f"{NAMES[0]} plays {NAMES[1]} at {game.title}.", "goal")
        yield Frame(story.chapter(board), opening, board, None, story.lead(board))

    for entry in log["steps"][skipped:]:
        actor, action = entry["actor"], entry["action"]
        step = action if seat is None else state.seen_by(seat, action)
        state.apply(action)
        before, board = board, story.board(map(state.view, seats), board)
        ms = _number(entry.get("ms")) if actor in seats else None
        yield Frame(
            story.chapter(before),
            story.tell(before, step, board),
            board,
            story.odds(board),
            story.lead(board),
            None if actor == CHANCE else actor,
            step,
            ms,
            clocks.charge(actor, ms),
        )

    if log["result"] and skipped <= len(log["steps"]):
        yield _last_frame(story, board, log["result"])


def players(log: Log) -> list[Log]:
    """What the log says of each seat's player, or nothing where that is missing or malformed."""
    listed = log["players"] if isinstance(log.get("players"), list) else []
    return [_object(player) for player in [*listed, None, None][:2]]


def player_names(log: Log) -> list[str]:
    """A name for each seat: `owner/name v3` as far as those are known, and never the same twice."""
    names = []
    for seat, player in enumerate(players(log)):
        name = str(player.get("name") or f"Seat {seat}")
        name = f"{player['owner']}/{name}" if player.get("owner") else name
        names.append(f"{name} v{player['version']}" if player.get("version") else name)
    if names[0] == names[1]:
        return [f"{name} (seat {seat})" for seat, name in enumerate(names)]
    return names


def narrate(log: Log) -> list[str]:
    """The whole match in words: a line for each turn, and last why it ended."""
    return [line for line, _ in lines_and_steps(log)]


def lines_and_steps(log: Log) -> Iterator[tuple[str, int]]:
    """Each line of `narrate`, with the number of steps that have been told by its end."""
    names, steps = player_names(log), 0
    for chapter, group in groupby(frames(log), key=lambda frame: frame.chapter):
        told = list(group)
        steps += sum(frame.step is not None for frame in told)
        words = " ".join(frame.telling.words for frame in told)
        yield with_names(f"{chapter}: {words}", names), steps


def with_names(words: str, names: Sequence[str]) -> str:
    """A story's words with the players in place of `{0}` and `{1}`."""
    return re.sub(r"\{([01])\}", lambda found: names[int(found[1])], words)


class Clocks:
    """Each seat's bank, worked out again from the time of each decision."""

    def __init__(self, log: Log) -> None:
        clock = _object(log.get("clock"))
        self.bank = _number(clock.get("bank"))
        self._increment = _number(clock.get("increment")) or 0
        self._gained = [0.0, 0.0]

    def charge(self, seat: int, ms: float | None) -> float | None:
        """The seconds left after a decision that took so long."""
        if self.bank is None or ms is None:
            return None
        self._gained[seat] += self._increment - ms / 1000
        return max(0, round(self.bank + self._gained[seat], 3))


def _object(value: object) -> Log:
    return value if isinstance(value, dict) else {}


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and 0 <= value < 1e12 else None


def _last_frame(story: Story, board: Board, logged: Log) -> Frame:
    result = Result(logged["winner"], logged["reason"], logged.get("detail"))
    detail = re.sub(r"[Tt]he bot in seat ([01])", r"{\1}", result.detail or "")
    if result.reason in FORFEITS and result.winner is not None:
        detail = detail or f"{NAMES[1 - result.winner]} {FAILINGS[result.reason]}."
        telling = Telling(f"{NAMES[result.winner]} wins by forfeit. {detail}", "")
    elif result.reason == RESIGNED and result.winner is not None:
        telling = Telling(f"{NAMES[1 - result.winner]} resigns. {NAMES[result.winner]} wins.", "")
    else:
        telling = Telling(f"{story.ending(board, result)} {detail}".rstrip(), "end")
    return Frame("The end", telling, board, None, {0: 1, 1: -1, None: 0}[result.winner])
