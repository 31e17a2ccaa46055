"""Turns a log into frames: the board after each step or round, that in words, and the odds.

A seat's frames are made from that seat's views and from the steps as it saw them, so they hold
nothing that it did not know: not even another seat's clock.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from engine import CHANCE, Game, Result
from engine.log import Log, game_of, moments
from engine.outcome import FAILINGS, RESIGNED, forfeits
from engine.plain_story import plain_story
from engine.state import AtOnce, State
from engine.telling import NAMES, Board, Odds, Story, Telling, listed, with_names
from engine.turn import UNSEEN

_LEAVINGS = FAILINGS | {RESIGNED: "resigned"}
_CUT_SHORT = Telling("The round is cut short.", "")


class Move(NamedTuple):
    """One step of a frame. `ms` is what it cost, and `clock` the seconds then left."""

    actor: int
    step: str
    ms: float | None
    clock: float | None


class Frame(NamedTuple):
    """One moment of a match, after `played` steps. Its `moves` are one step, or a whole round."""

    chapter: str
    telling: Telling
    board: Board
    odds: Odds | None
    lead: float
    played: int
    moves: Sequence[Move] = ()

    @property
    def step(self) -> str | None:
        return ", ".join(move.step for move in self.moves) or None

    @property
    def actor(self) -> int | None:
        return self.moves[0].actor if len(self.moves) == 1 and self.moves[0].actor >= 0 else None

    @property
    def ms(self) -> float | None:
        return self.moves[0].ms if len(self.moves) == 1 else None

    @property
    def movers(self) -> list[int]:
        """The seats that acted, or the one whose dice or card it was."""
        seats = (self.telling.seat if move.actor == CHANCE else move.actor for move in self.moves)
        return [seat for seat in seats if seat is not None]


def story_of(log: Log, first_frame: int = 0) -> Story:
    """The game's own story, or else a plain one of this match, from so many frames in."""
    game = game_of(log)
    return game.story or plain_story(game, log, first_frame)


def frames(log: Log, seat: int | None = None, *, start: int = 0) -> Iterator[Frame]:
    """The opening frame, one for each step or round, and the ending: for one seat, or for all.

    The log must pass `engine.log.verify`, or be that of a match in progress, which has no ending.
    Names and times are unchecked, so those are left out wherever they are missing or malformed.
    The frames before number `start` are skipped, at little cost. An UNSEEN step has no frame.
    """
    game, all_moments = game_of(log), moments(log)
    state = game.new_state()
    at_once = isinstance(state, AtOnce)
    seats = range(game.seats) if seat is None else (seat,)
    clocks, played, stood_in = Clocks(log), 0, set[int]()
    gone = forfeits(game, log["result"] or log) if game.has_stand_ins else {}

    def is_cut_short(steps: Sequence[Log]) -> bool:
        """Whether a forfeit ended the match in the middle of this round."""
        return isinstance(state, AtOnce) and len(steps) < len(state.still_to_move())

    def take(steps: Sequence[Log]) -> Iterator[Move]:
        never_shown = is_cut_short(steps)
        for step in steps:
            actor, action = step["actor"], step["action"]
            seen = "?" if never_shown and actor not in seats else _seen(state, seat, action)
            ms = _number(step.get("ms")) if actor in seats else None
            state.apply(action)
            yield Move(actor, seen, ms, clocks.charge(actor, ms))

    def newly_absent(steps: Sequence[Log]) -> list[int]:
        absent = [step["actor"] for step in steps if step.get("stand_in") is True]
        absent = [each for each in absent if each in gone and each not in stood_in]
        stood_in.update(absent)
        return absent

    skipped, to_skip = 0, max(0, start - 1)
    while to_skip and skipped < len(all_moments):
        moves = [*take(all_moments[skipped])]
        newly_absent(all_moments[skipped])
        played, skipped, to_skip = played + len(moves), skipped + 1, to_skip - _is_seen(moves)

    story = story_of(log, skipped)
    board = story.board(map(state.view, seats), None)
    if start == 0:
        opening = Telling(_introduction(game), "goal")
        yield Frame(story.chapter(board), opening, board, None, story.lead(board), 0)

    for steps in all_moments[skipped:]:
        cut_short, moves = is_cut_short(steps), [*take(steps)]
        played += len(moves)
        before, board = board, story.board(map(state.view, seats), board)
        if not _is_seen(moves):
            continue
        step = {move.actor: move.step for move in moves} if at_once else moves[0].step
        telling = _CUT_SHORT if cut_short else story.tell(before, step, board)
        for absent in reversed(newly_absent(steps) if gone else ()):
            leaves = f"{NAMES[absent]} {_LEAVINGS[gone[absent]]}, and a stand-in plays on."
            telling = telling._replace(words=f"{leaves} {telling.words}")
        odds, lead = story.odds(board), story.lead(board)
        yield Frame(story.chapter(before), telling, board, odds, lead, played, moves)

    if log["result"] and not to_skip:
        lead = {0: 1, 1: -1}.get(log["result"]["winner"], 0)
        yield Frame("The end", _ending(game, story, board, log), board, None, lead, played)


def players(log: Log) -> list[Log]:
    """What the log says of each seat's player, or nothing where that is missing or malformed."""
    given = log["players"] if isinstance(log.get("players"), list) else []
    seats = game_of(log).seats if "game" in log else len(given)
    return [_object(player) for player in [*given, *[None] * seats][:seats]]


def player_names(log: Log) -> list[str]:
    """A name for each seat: `owner/name v3` as far as those are known, and never the same twice."""
    names = []
    for seat, player in enumerate(players(log)):
        name = str(player.get("name") or f"Seat {seat}")
        name = f"{player['owner']}/{name}" if player.get("owner") else name
        names.append(f"{name} v{player['version']}" if player.get("version") else name)
    return [
        f"{name} (seat {seat})" if names.count(name) > 1 else name
        for seat, name in enumerate(names)
    ]


def lines_and_steps(log: Log) -> list[tuple[str, int]]:
    """The match in words, a line for each turn, each with the number of steps told by its end."""
    names, lines = player_names(log), []
    for chapter, group in groupby(frames(log), key=lambda frame: frame.chapter):
        told = list(group)
        words = " ".join(frame.telling.words for frame in told)
        lines.append((with_names(f"{chapter}: {words}", names), told[-1].played))
    return lines


class Clocks:
    """Each seat's bank, worked out again from the time of each decision."""

    def __init__(self, log: Log) -> None:
        clock = _object(log.get("clock"))
        self.bank = _number(clock.get("bank"))
        self._increment = _number(clock.get("increment")) or 0
        self._gained: dict[int, float] = {}

    def charge(self, seat: int, ms: float | None) -> float | None:
        """The seconds left after a decision that took so long."""
        if self.bank is None or ms is None:
            return None
        self._gained[seat] = self._gained.get(seat, 0) + (self._increment - ms / 1000)
        return max(0, round(self.bank + self._gained[seat], 3))


def _seen(state: State, seat: int | None, step: str) -> str:
    return step if seat is None else state.seen_by(seat, step)


def _is_seen(moves: Sequence[Move]) -> bool:
    return any(move.step != UNSEEN for move in moves)


def _object(value: object) -> Log:
    return value if isinstance(value, dict) else {}


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and 0 <= value < 1e12 else None


def _introduction(game: Game) -> str:
    first, *others = NAMES[: game.seats]
    return f"{first} plays {f'{listed(others)} at ' if others else ''}{game.title}."


def _ending(game: Game, story: Story, board: Board, log: Log) -> Telling:
    logged = log["result"]
    result = Result(logged["winner"], logged["reason"], logged.get("detail"), logged.get("scores"))
    gone = forfeits(game, logged)
    if gone and not game.has_stand_ins:
        [(seat, reason)] = gone.items()
        if reason == RESIGNED:
            return Telling(f"{NAMES[seat]} resigns. {NAMES[1 - seat]} wins.", "")
        when = "" if log["steps"] else " before the first step"
        failed = f"{NAMES[seat]} {FAILINGS[reason]}{when}."
        return Telling(f"{NAMES[1 - seat]} wins by forfeit. {failed}", "")
    cost = f"scores {game.worst_score}" if game.ranked_by == "score" else "comes last"
    left = [f"{NAMES[seat]} {_LEAVINGS[reason]}, and so {cost}." for seat, reason in gone.items()]
    sentences = [story.ending(board, result), result.detail, *left]
    return Telling(" ".join(filter(None, sentences)), "end")
