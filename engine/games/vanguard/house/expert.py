"""Plays Vanguard by exact odds, weighing each duel against the ranks that are still hidden.

It scores a board by the points that each army can expect to bring home before the other has
finished, and looks through every next roll for the best score. Self-play tuned the numbers.
"""

import random
from collections import Counter
from functools import cache
from itertools import product

from engine import Turn
from engine.games.vanguard import ARMY, LENGTHS, POWERS, advance_chance

GENERAL = 5.0  # the extra points at stake when a general may be too late
STEEPNESS = 2.2  # how surely the shorter road wins a race
HASTE = 1.2  # how much sooner an army finishes than the sum of its roads
LAST_STEP = 0.6  # in spaces: the trouble of having a piece to move at all
HUNT, FLEE = 0.3, 0.9  # the share that counts of a good or a bad duel that lies ahead
STEP = 0.4  # what one more roll brings, against a space in an average column
FREE_MARKER = 1.2  # in such rolls

Gains = tuple[tuple[int, int], ...]  # (column, gain) for each marker, by column
Runner = tuple[float, float, float]  # a piece's points, its chance of being the general, its road

# Every set-up is equally likely, so past matches tell a rival nothing.
SET_UP = dict(zip(LENGTHS, random.sample([*ARMY], 11, counts=[*ARMY.values()]), strict=True))
THROWS = Counter(
    frozenset((min(pair), max(pair)) for pair in ((a + b, c + d), (a + c, b + d), (a + d, b + c)))
    for a, b, c, d in product(range(1, 7), repeat=4)
)
plans: dict[int, "Plan"] = {}  # that of this turn


def act(turn: Turn) -> str:
    if len(turn.actions) == 1:
        return turn.actions[0]
    view = turn.view
    if view["phase"] == "setup":
        column = 2 + len(view["mine"])
        return f"place {column} {SET_UP[column]}"
    if view["turn"] not in plans:
        plans.clear()
        plans[view["turn"]] = Plan(turn)
    plan = plans[view["turn"]]
    gains = tuple((marker["column"], marker["gain"]) for marker in view["markers"])
    if view["phase"] == "decide":
        return "roll" if plan.roll(gains) > plan.stop(gains) else "stop"
    after = {step: plan.moved(gains, tuple(map(int, step.split()[1:]))) for step in turn.actions}
    return max(after, key=lambda step: max(plan.stop(after[step]), plan.roll(after[step])))


@cache
def rolls(columns: frozenset[int]) -> Counter[frozenset[tuple[int, ...]]]:
    """The throws that can move these columns, counted by the choice of orders that they give."""
    counted: Counter[frozenset[tuple[int, ...]]] = Counter()
    useful = {pair: tuple(c for c in pair if c in columns) for pair in frozenset().union(*THROWS)}
    for splits, ways in THROWS.items():
        if choice := frozenset(filter(None, map(useful.get, splits))):
            counted[choice] += ways
    return counted


@cache
def runner(rank: str, column: int, progress: int) -> Runner:
    """A piece of known rank. Its road is longer where the column is seldom rolled."""
    spaces = LENGTHS[column] - progress
    road = ((spaces + LAST_STEP) / (6 - abs(column - 7))) ** STEEPNESS if spaces > 0 else 0.0
    return POWERS[rank], rank == "general", road


def score(mine: list[Runner], enemy: list[Runner]) -> float:
    """The points that I can expect to bring home, less the enemy's."""
    total = 0.0
    for sign, army, rival in ((1, mine, enemy), (-1, enemy, mine)):
        time = sum([road for _, _, road in rival]) / HASTE + 1e-9
        for points, general, road in army:
            late = road / (road + time)
            total += sign * (points * (1 - late) - general * GENERAL * late * late)
    return total


class Plan:
    """What each way of spending one turn is worth. A bust is worth 0."""

    def __init__(self, turn: Turn) -> None:
        hidden = turn.view["enemy_hidden"]
        self.odds = {rank: n / sum(hidden.values()) for rank, n in hidden.items() if n}
        self.mine, self.enemy = self.marching(turn, "mine"), self.marching(turn, "enemy")
        # A turned traitor is listed last, and is always the rear piece of its column.
        self.room = {column: LENGTHS[column] - progress for _, column, progress in self.mine}
        unknown = sum(chance * POWERS[rank] for rank, chance in self.odds.items())
        self.runners = [runner(*piece) for piece in self.mine]
        self.rivals = [
            runner(rank, *place)
            if rank
            else (unknown, self.odds.get("general", 0), runner("soldier", *place)[2])
            for rank, *place in self.enemy
        ]
        now = score(self.runners, self.rivals)
        self.step = STEP * sum(abs(self.quiet(c, 1) - now) for c in self.room) / len(self.room)
        self.worth, self.roll, self.guess = (
            cache(self._worth),
            cache(self._roll),
            cache(self._guess),
        )

    @staticmethod
    def marching(turn: Turn, side: str) -> list[tuple[str, int, int]]:
        """(rank or "", column, progress) for each piece. A turned traitor scores as a soldier."""
        return [
            ("soldier" if p["turned"] else p["rank"] or "", p["column"], p["progress"])
            for p in turn.view[side]
            if p["status"] == "marching"
        ]

    def quiet(self, column: int, gain: int) -> float:
        """The score with my pieces in one column moved up, and no duel."""
        mine = [runner(rank, c, at + gain * (c == column)) for rank, c, at in self.mine]
        return score(mine, self.rivals)

    def duel(self, column: int, there: int) -> float:
        """The score to expect if my piece stops on a hidden enemy that has come so far."""
        here, total = LENGTHS[column] + 1 - there, 0.0
        rank = next(rank for rank, c, _ in self.mine if c == column)
        for foe, chance in self.odds.items():
            mine = [r for r, p in zip(self.runners, self.mine, strict=True) if p[1] != column]
            enemy = [r for r, p in zip(self.rivals, self.enemy, strict=True) if p[1] != column]
            if lead := POWERS[rank] - POWERS[foe]:
                army, winner, at = (mine, rank, here) if lead > 0 else (enemy, foe, there)
                army.append(runner(winner, column, at + abs(lead)))
                if "traitor" in (rank, foe):
                    army.append(runner("soldier", column, at))
            total += chance * score(mine, enemy)
        return total

    def _worth(self, column: int) -> list[float]:
        """What each gain in one column adds to the score, with the duel that it meets or nears."""
        room = self.room[column]
        scores = [self.quiet(column, gain) for gain in range(room + 1)]
        for _, where, there in self.enemy:
            if where == column and there <= room:
                meet = min(room + 1 - there, room)  # an enemy at its gate may yet come out
                edge = self.duel(column, max(there, 1)) - scores[meet]
                for gain in range(meet):
                    scores[gain] += edge * (HUNT if edge > 0 else FLEE)
                if there:
                    scores[meet] += edge
        return [each - scores[0] for each in scores]

    def stop(self, gains: Gains) -> float:
        return sum([self.worth(column)[gain] for column, gain in gains])

    def moved(self, gains: Gains, orders: tuple[int, ...]) -> Gains:
        after = dict(gains)
        for column in orders:
            after[column] = min(after.get(column, 0) + 1, self.room[column])
        return tuple(sorted(after.items()))

    def _roll(self, gains: Gains) -> float:
        marked = dict(gains)
        columns = marked if len(marked) == 3 else self.room
        choices = rolls(frozenset(c for c in columns if marked.get(c, 0) < self.room[c]))
        best = {}
        for orders in frozenset().union(*choices):
            after = self.moved(gains, orders)
            if len(after) <= 3:
                best[orders] = self.guess(after)
            else:  # one marker for two new columns
                best[orders] = max(self.guess(self.moved(gains, (c,))) for c in orders)
        return sum([n * max(map(best.__getitem__, each)) for each, n in choices.items()]) / 1296

    def _guess(self, gains: Gains) -> float:
        """Beyond the next roll: stop, or take a few ordinary rolls at the risk of these markers."""
        free = 3 - len(gains)
        safe = advance_chance([column for column, gain in gains if gain < self.room[column]])
        safe = 1 - (1 - safe) / (1 + free)
        now = self.stop(gains) + free * FREE_MARKER * self.step * (len(self.room) > 3)
        return max(now, safe * (now + self.step), safe**3 * (now + 3 * self.step))
