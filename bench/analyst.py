"""How good the value models are, on seeded matches that no model was fitted to."""

import random
from collections.abc import Iterator
from functools import cache

import numpy as np

from bench.figure import Figure
from bench.house import play, player
from bots.analyst import Habits, analyse, luck_of
from bots.analyst.model import chance_steps, model_of, score_of
from engine import CHANCE, Turn, load_game
from engine.log import Log, replay
from engine.referee import Player, Referee
from engine.value_model import Model

# Each game's least gain for expert against itself.
TARGETS = {"nine-nations": 5, "vanguard": 1.4}
# The bot, its rival, and the number of matches.
PAIRINGS = (
    ("expert", "expert", 600),
    ("master", "expert", 600),
    ("expert", "greedy", 300),
    ("greedy", "greedy", 300),
    ("starter", "greedy", 300),
    ("starter", "random", 300),
    ("random", "random", 300),
    ("greedy", "random", 300),
    ("search", "greedy", 60),
)
WEAKEST_FIRST = ("random", "search", "greedy", "expert", "master")
GRADED = 30  # matches of each of those against greedy
ADVISED = 400  # matches
FLAGGED = 0.02  # the least loss that a replay marks


@cache
def match(game: str, bot: str, rival: str, number: int) -> Log:
    """The bot has seat 0 in the even matches. These are the matches of bench/house.py."""
    return play(game, [rival, bot] if number % 2 else [bot, rival], str(number))


def model(game: str) -> Model:
    found = model_of(load_game(game))
    assert found
    return found


def pairing(game: str, bot: str, rival: str, matches: int) -> Iterator[Figure]:
    logs = [match(game, bot, rival, number) for number in range(matches)]
    signs = np.resize([1, -1], matches)
    scores = 0.5 + signs * [score_of(log["result"]["winner"]) - 0.5 for log in logs]
    lucks = signs * [found.luck for found in map(luck_of, logs) if found]
    title, fair = f"{bot} against {rival}, {matches} matches", scores - lucks
    least = TARGETS[game] if bot == rival == "expert" else None
    yield Figure(f"{title}: score", 100 * scores.mean(), margin(scores))
    yield Figure(f"{title}: score − luck", 100 * fair.mean(), margin(fair))
    yield Figure(f"{title}: variance falls by", scores.var() / fair.var(), "×", at_least=least)


def margin(scores: np.ndarray) -> str:
    return f"± {196 * scores.std(ddof=1) / len(scores) ** 0.5:.1f} %"


def calibration(game: str, matches: int = 300) -> Figure:
    """The chance that is shown, in ten bands, against the score less the luck still to come."""
    shown, came = [], []
    for number in range(matches):
        log = match(game, "expert", "expert", number)
        steps = [*replay(log)]
        lucks = np.zeros(len(steps))
        lucks[[state.actor == CHANCE for state, _ in steps]] = model(game).lucks(
            chance_steps(steps)
        )
        shown += model(game).values([state for state, _ in steps])
        came += [*(score_of(log["result"]["winner"]) - np.cumsum(lucks[::-1])[::-1])]
    bands = np.minimum(10 * np.array(shown), 9).astype(int)
    misses = np.bincount(bands, np.subtract(came, shown)) / np.bincount(bands)
    return Figure(
        "the win chance's worst band is off by", 100 * abs(misses).max(), "points", at_most=5
    )


def given_away(game: str, bot: str) -> Figure:
    habits = Habits()
    for number in range(GRADED):
        log = match(game, bot, "greedy", number)
        habits.add(number, log, analyse(log), seat=number % 2)
    lost = sum(mistake.loss for mistake in habits.mistakes) / GRADED
    return Figure(f"{bot} gives away, against greedy", 100 * lost, "% chance a match")


def advised(game: str) -> Player:
    """greedy, except that it takes the judge's action wherever its own would be flagged."""
    greedy, judge = player(game, "greedy"), model(game)

    def act(turn: Turn) -> str:
        own = str(greedy(turn))
        # In Vanguard it could not go on from a set-up other than its own.
        if len(turn.actions) == 1 or (game == "vanguard" and turn.view["phase"] == "setup"):
            return own
        worths = judge.worths(turn.view, turn.actions)
        best = max(worths, key=worths.__getitem__)
        return best if worths[best] - worths[own] >= FLAGGED else own

    return act


def advice(game: str) -> Figure:
    scores = np.zeros(ADVISED)
    for number in range(ADVISED):
        random.seed(number)
        players = [advised(game), player(game, "greedy")][:: -1 if number % 2 else 1]
        log = Referee(load_game(game), str(number)).play(players)
        scores[number] = abs(number % 2 - score_of(log["result"]["winner"]))
    name = f"greedy with the advice against greedy, {ADVISED} matches"
    return Figure(name, 100 * scores.mean(), margin(scores), at_least=50)


def figures(game: str) -> Iterator[Figure]:
    for row in PAIRINGS:
        yield from pairing(game, *row)
    yield calibration(game)
    yield from (given_away(game, bot) for bot in WEAKEST_FIRST)
    yield advice(game)


def measure() -> Iterator[Figure]:
    return (figure.of(game) for game in TARGETS for figure in figures(game))
