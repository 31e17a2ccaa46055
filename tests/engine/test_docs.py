"""The manual's examples and test values are those of the engine."""

import doctest
import hmac
import json
import re
from pathlib import Path
from typing import get_args, get_type_hints, is_typeddict

import pytest

from engine import GAMES, load_game
from engine.dice import Dice, bot_seed
from engine.games import nine_nations, vanguard
from tests.engine.nine_nations.positions import position
from tests.engine.playing import moments, play
from tests.engine.vanguard.positions import set_up

DOCS = Path(__file__).parents[2] / "docs"

# For each game: its package, and the state whose view its page shows.
EXAMPLES = {
    "vanguard": (
        vanguard,
        lambda: play(set_up(), "first 0", "dice 1 3 4 6", "advance 7 7", "roll", "dice 2 2 2 5"),
    ),
    "nine-nations": (
        nine_nations,
        lambda: play(
            load_game("nine-nations").new_state(),
            "first 1",
            *(f"place {country}" for country in nine_nations.COUNTRIES[:8]),
            *(f"draw {card}" for card in ["reinforce"] * 3 + ["march", "strike", "march"]),
            *("place isla", "reinforce alba", "draw repel", "place alba"),
        ),
    ),
}


def page(name):
    file = load_game(name).rules_page if name in GAMES else DOCS / f"{name}.md"
    return file.read_text(encoding="utf-8")


def json_example(name):
    return json.loads(re.search(r"```json\n(.*?)```", page(name), re.DOTALL)[1])


@pytest.mark.parametrize("game", GAMES)
def test_the_view_on_a_rules_page_is_a_real_one_cut_short(game):
    shown, view = json_example(game), EXAMPLES[game][1]().view(0)
    for key in view.keys() & {"mine", "enemy"}:
        view[key] = [piece for piece in view[key] if piece in shown[key]]
    for key in view.keys() & {"countries"}:
        view[key] = {name: view[key][name] for name in shown[key]}
    assert shown == view


@pytest.mark.parametrize("game", GAMES)
def test_a_rules_page_explains_every_key_phase_and_reason(game):
    package = EXAMPLES[game][0]
    types = [kind for name in package.__all__ if is_typeddict(kind := getattr(package, name))]
    phases = get_args(get_type_hints(package.View)["phase"])
    names = {*phases, *load_game(game).reasons, *(key for t in types for key in t.__annotations__)}
    assert names <= set(re.findall(r"^\| `(\w+)` \|", page(game), re.MULTILINE))
    views = [state.view(0) for state, _ in moments(game)]
    assert {view["phase"] for view in views} == set(phases)
    assert {tuple(view) for view in views} == {tuple(package.View.__annotations__)}


def test_the_borders_on_the_rules_page_are_those_of_the_map():
    for country, neighbours in nine_nations.NEIGHBOURS.items():
        assert f"| `{country}` | {', '.join(neighbours)} |" in page("nine-nations")


@pytest.mark.parametrize("name", ["engine", "logs"])
def test_the_python_examples_run_as_shown(name):
    given = {"log": json_example("logs")}
    failed, tried = doctest.testfile(str(DOCS / f"{name}.md"), False, globs=given, encoding="utf-8")
    assert tried
    assert not failed


def test_the_test_values_of_the_dice_are_true():
    rows = re.findall(r"^\| (\d) \| `(.*)` \| `(.*)` \| `(.*)` \| `(.*)` \|$", page("logs"), re.M)
    assert len(rows) == 3
    dealing = position("deal", "", {"enemy_hand_size": 0})
    for column, state in enumerate([set_up(), play(set_up(), "first 0"), dealing], start=2):
        dice = Dice("escalera")
        assert [dice.roll(state) for _ in rows] == [row[column] for row in rows]
    for count, digest, *_ in rows:
        assert hmac.new(b"escalera", f"chance {count}".encode(), "sha256").hexdigest() == digest
    assert all(str(bot_seed("escalera", seat)) in page("logs") for seat in (0, 1))


def test_battles_and_conflicts_follow_the_recipe_for_the_dice_too():
    number = int(hmac.new("año".encode(), b"chance 0", "sha256").hexdigest(), 16)
    state = position("conflict", alba=(15, 1))
    assert Dice("año").roll(state) == f"conflict {nine_nations.COUNTRIES[number % 9]}"
    faces = sorted(number // 6**place % 6 + 1 for place in range(15))
    assert Dice("año").roll(play(state, "conflict alba")).split() == ["dice", *map(str, faces)]
