"""Whether "why it loses" finds a flaw that was planted in `expert`, which is not the judge."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bench.figure import Figure
from bench.house import player
from bots.analyst import Habits, analyse
from bots.analyst.habits import Habit
from engine import Turn, load_game
from engine.games.vanguard import LENGTHS
from engine.referee import Referee

RUNS, MATCHES, FIRST_SEED = 5, 20, 1000

Allowed = Callable[[Turn, str], bool]


class Flaw(NamedTuple):
    """The bot chooses as well as it can among the `allowed` actions, if there are any."""

    game: str
    allowed: Allowed
    habit: str


def stops_at_two_markers(turn: Turn, action: str) -> bool:
    return action != "roll" or len(turn.view["markers"]) != 2


def is_reckless(turn: Turn, action: str) -> bool:
    markers = turn.view["markers"]
    arrives = any(each["progress"] == LENGTHS[each["column"]] for each in markers)
    return action != "stop" or arrives or sum(each["gain"] for each in markers) >= 12


def spares_its_general(turn: Turn, action: str) -> bool:
    columns = [str(piece["column"]) for piece in turn.view["mine"] if piece["rank"] == "general"]
    return not (action.startswith("advance") and set(columns) & set(action.split()))


def places_in_safety(turn: Turn, action: str) -> bool:
    return not (action.startswith("place") and action.split()[1] in turn.view["conflict_pile"])


def moves_one_unit(_turn: Turn, action: str) -> bool:
    return not action.startswith(("march", "airlift")) or action.endswith(" 1")


def hoards_strike(_turn: Turn, action: str) -> bool:
    return not action.startswith("strike")


FLAWS = (
    Flaw("vanguard", stops_at_two_markers, "Stops too early with a marker still free"),
    Flaw("vanguard", is_reckless, "Rolls on with too much to lose"),
    Flaw("vanguard", spares_its_general, "Leaves its general behind"),
    Flaw("nine-nations", places_in_safety, "Places where the next conflict cannot fall"),
    Flaw("nine-nations", moves_one_unit, "Passes up moving several units at once"),
    Flaw("nine-nations", hoards_strike, "Holds back strike when it is the best card"),
)


def habits_of(game: str, allowed: Allowed, seeds: range, rival: str = "expert") -> Habits:
    habits = Habits()
    for seed in seeds:
        random.seed(seed)
        expert, seat = player(game, "expert"), seed % 2

        def flawed(turn: Turn, expert: Callable[[Turn], object] = expert) -> object:
            turn.actions = [each for each in turn.actions if allowed(turn, each)] or turn.actions
            return expert(turn)

        players = [flawed, player(game, rival)][:: -1 if seat else 1]
        log = Referee(load_game(game), str(seed)).play(players)
        habits.add(seed, log, analyse(log), seat)
    return habits


def runs_of(game: str, allowed: Allowed) -> list[list[Habit]]:
    """On other seeds than those of the tests."""
    starts = range(FIRST_SEED, FIRST_SEED + RUNS * MATCHES, MATCHES)
    return [habits_of(game, allowed, range(at, at + MATCHES)).costliest(50) for at in starts]


def measure() -> Iterator[Figure]:
    games, unit = {flaw.game for flaw in FLAWS}, f"of {RUNS} runs of {MATCHES} matches"
    sound = {game: runs_of(game, lambda _turn, _action: True) for game in games}
    for game, allowed, title in FLAWS:
        name, planted = f"{game}: “{title}”", runs_of(game, allowed)
        first = sum(habits[0].title == title for habits in planted)
        yield Figure(f"{name} comes first in", first, unit, at_least=RUNS)
        for words, runs in (("with", planted), ("without", sound[game])):
            cost = sum(habit.cost for habits in runs for habit in habits if habit.title == title)
            yield Figure(f"{name} costs, {words} the flaw", 100 * cost / RUNS, "% chance a match")
