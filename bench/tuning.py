"""What `tune` finds in real bots, beside plain grids with as many matches. Seeded.

The matches are played in this process. Where they are slow, all runs draw their seeds from one
stock, so that each match is played only once.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

from bench.figure import Figure
from bots.analyst import luck_of
from bots.bundle import Bundle
from bots.constants import with_constants
from bots.named import NamedBot
from engine import open_game
from engine.outcome import finishes
from engine.referee import Referee
from ladder.cli.local.pool import Fixture, PlayedFixture, Side
from ladder.cli.local.ranges import read_ranges
from ladder.cli.local.search import Search
from ladder.cli.local.series import Series
from ladder.ratings.maths.surface import Places, Scores, Setting
from ladder.ratings.maths.tuning import Round, Tuner

NERVE = """
NERVE = 0
def act(turn):
    if turn.view["phase"] != "decide":
        return turn.actions[0]
    return "roll" if sum(each["gain"] for each in turn.view["markers"]) < NERVE else "stop"
"""
BETRAYER = """
LAST = 0
def act(turn):
    return "defect" if len(turn.view["rounds"]) >= 50 - LAST else "cooperate"
"""
GRUDGE = """
def act(turn):
    return "defect" if any("defect" in each for each in turn.view["rounds"]) else "cooperate"
"""
HOLDER = """
HOLD, CHASE, FINISH = 12, 0.0, False
def act(turn):
    stake, scores = turn.view["at_stake"], turn.view["scores"]
    own, other = scores[turn.seat], scores[1 - turn.seat]
    enough = stake >= max(1, HOLD + CHASE * (other - own)) or (FINISH and own + stake >= 50)
    return "hold" if enough else "roll"
"""
# Each SALT plays other moves, and exactly as well.
SALTED = """
import random
SALT = 0
rng = random.Random(f"{SALT} {random.random()}")
def act(turn):
    return "hold" if turn.view["at_stake"] >= rng.randint(10, 30) else "roll"
"""
PIG, DILEMMA = "engine/examples/pig.py", "engine/examples/dilemma.py"
_open_game = cache(open_game)


class Case(NamedTuple):
    game: str
    bots: tuple[str, ...]  # the one to tune, and then its rival, unless that is itself
    vary: str
    runs: int
    matches: int = 2000
    best: tuple[int, ...] = ()  # the values that are known to gain, the best first
    stock: Callable[[Mapping[str, str]], int] | None = None  # how many seeds these values have
    grids: tuple[int, ...] = (10, 32)


def _nerve_stock(values: Mapping[str, str]) -> int:
    """A NERVE above 5 is plainly worse."""
    return 400 if int(values["NERVE"]) <= 5 else 40


CASES = (
    Case("vanguard", (NERVE,), "NERVE=0:30", 30, best=(3, 2), stock=_nerve_stock),
    Case(DILEMMA, (BETRAYER, GRUDGE), "LAST=0:50", 2, 400, best=(1,), stock=lambda values: 1),
    Case(PIG, (SALTED,), "SALT=0,1,2,3", 100, 120, grids=()),
    Case(PIG, (HOLDER,), "HOLD=1:60,CHASE=0:1,FINISH=False,True", 4, grids=(64,)),
)


class Grid(Tuner):
    """About so many evenly spaced settings play equally often, and the best mean wins."""

    def __init__(self, places: Places, size: int) -> None:
        count = round(size ** (1 / len(places)))
        self._means = dict.fromkeys(product(*(_evenly(each, count) for each in places)), 0.0)
        self.asked = 0

    def next_round(self, most: int) -> Round:
        return Round(list(self._means), most // len(self._means))

    def learn(self, scores: Scores) -> None:
        self._means = {setting: fmean(each) for setting, each in scores.items()}
        self.asked = 10**9  # there is no second round

    def best(self, *, but: Setting | None = None) -> Setting:
        return max((each for each in self._means if each != but), key=self._means.__getitem__)


def _evenly(places: Any, count: int) -> Iterable[int]:
    indices = range(len(places))
    if None in places:
        return indices
    aims = (step / (count - 1) for step in range(count))
    return sorted({min((abs(places[at] - aim), at) for at in indices)[1] for aim in aims})


@cache
def _bundle(source: str, values: tuple[tuple[str, str], ...] = ()) -> Bundle:
    return with_constants(Bundle({"bot.py": source.encode()}), dict(values))


def _play(case: Case, fixture: Fixture) -> PlayedFixture:
    game, players = _open_game(case.game), []
    random.seed(fixture.seed)
    for side in fixture.seats:
        bot: dict[str, Any] = {}
        exec(_bundle(case.bots[side.bot], side.values).files["bot.py"], bot)
        players.append(bot["act"])
    log = Referee(game, fixture.seed).play(players)
    luck = luck_of(log) if fixture.finds_luck else None
    ends = finishes(game, log["result"])
    return PlayedFixture(ends, [""] * game.seats, "", luck=luck.luck if luck else None)


_play_once = cache(_play)


def _play_all(case: Case, fixtures: Iterable[Fixture]) -> Iterator[PlayedFixture]:
    for fixture in fixtures:
        if case.stock is None:
            yield _play(case, fixture)
        else:
            stock = case.stock(dict(max(side.values for side in fixture.seats)))
            drawn = str(random.Random(fixture.seed).randrange(stock))
            yield _play_once(case, fixture._replace(seed=drawn))


def _search(case: Case, seed: str, grid: int | None) -> Search:
    game = _open_game(case.game)
    ranges = read_ranges(NamedBot("bot.py", _bundle(case.bots[0]), None, {}), [case.vary])
    search = Search(game, ranges, [Side(len(case.bots) - 1)], seed)
    if grid:
        search.tuner = Grid([each.places for each in ranges], grid)
    for _ in search.run(Series(game, partial(_play_all, case), raw=False), case.matches):
        pass
    return search


def _figures(case: Case, grid: int | None) -> Iterator[Figure]:
    runs = [_search(case, str(seed), grid) for seed in range(case.runs)]
    of_all = f"of {case.runs} runs"
    for value in case.best:
        found = sum([*run.values(run.best).values()] == [value] for run in runs)
        yield Figure(f"answers {value}", found, of_all)
    yield Figure("claims a gain", sum(run.is_better for run in runs), of_all)
    lead = fmean(run.check.evidence.estimate().value for run in runs)
    unit = "Elo" if runs[0].game.ranked_by == "place" else "points"
    yield Figure("mean lead on the fresh seeds", lead, unit)


def measure() -> Iterator[Figure]:
    for case in CASES:
        for grid in (None, *case.grids):
            method = f"a grid of about {grid}" if grid else "tune"
            subject = f"{case.vary}, {case.matches:,} matches, {method}"
            yield from (figure.of(subject) for figure in _figures(case, grid))
