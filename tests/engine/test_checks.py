"""The checks of `check-game` name each mistake's cause, and pass what is sound."""

import re
from pathlib import Path

import pytest

from engine import UnknownGame, load_game, open_game
from tests.engine.playing import first_flaw
from tests.support.examples import KINDS, example_path
from tests.support.games import CONNECT_FOUR, write

# Each seat sees one half of the deal, and guesses whether its card is the higher.
HIGH_CARD = """
from engine import CHANCE, Game, Result, State

class HighCard(State):
    def __init__(self):
        self.cards, self.calls, self.actor, self.result = "", [], CHANCE, None
    def actions(self):
        return ["high", "low"] if self.actor in (0, 1) else []
    def chances(self):
        deals = [f"deal {one} {other}" for one in "123" for other in "123" if one != other]
        return dict.fromkeys(deals, 1 / 6) if self.actor == CHANCE else {}
    def outcome(self, number):
        if self.actor != CHANCE:
            raise ValueError
        return [*self.chances()][number % 6]
    def apply(self, step):
        if step not in [*self.actions(), *self.chances()]:
            raise self.illegal(step)
        if self.actor == CHANCE:
            self.cards = step[5::2]
        else:
            self.calls.append(step)
        self.actor = len(self.calls)
        if self.actor == 2:
            is_right = (self.cards[0] > self.cards[1]) == (self.calls[0] == "high")
            self.actor, self.result = None, Result(int(not is_right), "call")
    def copy(self):
        twin = HighCard()
        twin.__dict__.update(self.__dict__, calls=self.calls[:])
        twin.actor, twin.result = self.actor, self.result
        return twin
    def view(self, seat):
        if seat not in (0, 1):
            raise ValueError
        return {"card": self.cards[seat : seat + 1], "calls": self.calls[:]}
    def seen_by(self, seat, step):
        return f"deal {step[5 + 2 * seat]} ?" if self.actor == CHANCE else step

GAME = Game("high-card", 1, "High card", "", {"call": "by the call"}, (), HighCard)
"""

# Moves at once, written as turns.
PENNIES = """
from engine import SimpleState, simple_game

class Pennies(SimpleState):
    def __init__(self):
        self.first, self.matches = None, []
    def legal_actions(self):
        return ["heads", "tails"]
    def play(self, step):
        if self.actor == 0:
            self.first = step
        else:
            self.first, self.matches = None, [*self.matches, step == self.first]
        self.actor = 1 - self.actor
        if len(self.matches) == 5:
            self.end(int(sum(self.matches) > 2))

GAME = simple_game(Pennies, name="pennies")
"""

SOURCES = {kind: Path(example_path(kind)).read_text() for kind in (*KINDS, "auction")} | {
    "four": CONNECT_FOUR.replace('four")', 'four", opening=0)'),
    "high-card": HIGH_CARD,
    "pennies": PENNIES,
}


@pytest.fixture
def flaw_of(tmp_path):
    def check(kind, *changes, matches=2):
        source = SOURCES[kind]
        for right, wrong in zip(changes[::2], changes[1::2], strict=True):
            assert right in source
            source = source.replace(right, wrong)
        try:
            game = open_game(write(tmp_path / "game.py", source))
        except UnknownGame as error:
            return str(error)
        return first_flaw(game, matches)

    return check


@pytest.mark.parametrize("kind", [*KINDS, "auction", "high-card"])
def test_a_sound_game_passes(flaw_of, kind):
    assert flaw_of(kind) is None


def test_rules_that_ignore_every_move_fail(flaw_of):
    changes = ("self.rounds.append(", "actions = 2 * ['defect']; self.rounds.append(")
    assert "whatever was played" in flaw_of("dilemma", *changes, "= 50", "= 5", matches=12)


def test_a_game_that_guesses_its_secrets_can_be_sampled(flaw_of):
    guess = """    @classmethod
    def from_view(cls, view, rng):
        cups = [cup.replace("?", rng.choice("123456")) for cup in view["cups"]]
        return super().from_view(view | {"cups": cups}, rng)

    def outcomes"""
    assert flaw_of("liars-dice", "    def outcomes", guess, matches=1) is None
    assert (load_game("liars-dice").can_sample, load_game("liars-dice").has_secrets) == (True, True)


def test_a_move_that_is_meant_to_be_seen_passes(flaw_of):
    assert flaw_of("pennies", "self.first", "self.open_first") is None


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        ("pennies", (), "self.first holds one seat's move.*SimultaneousState"),
        ("pennies", ("self.first", "self._first"), "self._first looks secret"),
        ("liars-dice", ("def view", "def unused"), r"told 'roll \?'.*from view\['cups'\]"),
        ("liars-dice", ("def seen_by", "def unused"), "turn.events tells it: 'roll"),
        ("liars-dice", ('"?" * len(cup)', 'cup[:1] + "??"'), r"from view\['cups'\]"),
        ("high-card", ('"calls":', '"sum": sorted(self.cards), "calls":'), r"view\['sum'\]"),
        ("high-card", ("2 * seat]}", "2 * seat]} {step}"), "hides nothing"),
        (
            "dilemma",
            ("    def play", "    def seen_by(self, seat, step):\n"
             "        return step if seat == self.actor else '?'\n\n    def play"),
            r"told '\?'.*from view\['rounds'\]",
        ),
    ],
)  # fmt: skip
def test_a_leak_is_found(flaw_of, kind, changes, cause):
    assert re.search(cause, flaw_of(kind, *changes))


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        ("four", ("winner=self.actor", "winner='x'"), "game.py, line 24: ValueError"),
        ("four", ("6, 7", "2, 3", "not self.legal_actions()", "False"), "has no legal action"),
        ("four", ("1 - self.actor", "2"), "actor is 2"),
        ("four", ("1 - self.actor", "0", "6, 7", "9, 9", ">= 3", ">= 8"), "Seat 1 never acted"),
        ("four", ('f"drop {column + 1}" for', "column for"), "each step as text.*not 0"),
        ("four", ('+ 1}" for', '+ 1} " + "x" * 70_000 for'), "has 70,007 characters"),
        ("four", ("[[None] * COLUMNS for _ in range(ROWS)]", "[[None] * 7] * 6"), "each row"),
        ("four", ("self.actor = 1 -", "self.at = (row, 0); self.actor = 1 -"), "of type tuple"),
        ("four", ("1 - self.actor", "__import__('random').randrange(2)"), "Use no `random`"),
        ("four", ("    def __init__(self):\n        self.grid", "    grid"), "none in the class"),
        ("four", ("[[None]", "[[0]", "is None", "== 0", "= self.actor\n", "= 5\n"), "Use None"),
        ("four", ("(ConnectFour,", "(ConnectFour(),"), "takes a class"),
        ("four", ("opening=0", "players=3"), "no part called players"),
        ("four", ("opening=0", "opening=0, words=len"), r"words\(before, step, after"),
        ("four", (", opening=0", "", "def __init__(self):\n        self.", ""), "in the class"),
        ("dilemma", ("self, seat: int", "self"), r"legal_actions\(self, seat\)"),
        ("auction", ("accepts(state, seat,", "accepts(state,"), r"accepts\(state, seat, action\)"),
        ("high-card", ("twin.actor, twin.result = self.actor, self.result", ""), "copy actor"),
        ("high-card", (", calls=self.calls[:]", ""), r"copy\(\) must copy each list"),
        ("dilemma", ("worst_score=0", "worst_score=100"), "do better to crash"),
        ("dilemma", ("=self.points", "=[1, 1 / (self.points[0] - 50)]"), "ZeroDivisionError"),
        ("auction", ("and 0 <=", "or 0 <="), "line 14: ValueError"),
        ("auction", ("return action.", "state.bid = action; return action."), "only look"),
    ],
)  # fmt: skip
def test_a_mistake_in_the_rules_is_named_briefly(flaw_of, kind, changes, cause):
    flaw = flaw_of(kind, *changes)
    assert re.search(cause, flaw), flaw
    assert len(flaw) < 500
