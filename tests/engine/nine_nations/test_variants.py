import json
from pathlib import Path

import pytest

from engine import UnknownGame, load_game, open_game
from engine.fingerprint import fingerprint
from engine.games import nine_nations
from tests.engine.playing import first_flaw, play
from tests.support.games import PIG, islands, write


@pytest.fixture
def variant(tmp_path):
    return lambda text: open_game(write(tmp_path / "mine.json", text))


def test_the_originals_own_data_makes_the_same_game_under_the_files_name(variant):
    game = variant(Path(nine_nations.__file__).with_name("world.json").read_text())
    assert game.name == "mine"
    assert fingerprint(game) == fingerprint(load_game("nine-nations"))


@pytest.mark.parametrize(
    "changes", [{}, {"countries": ["a", "b"], "borders": [], "units": 3, "deck": {"repel": 7}}]
)
def test_a_variant_passes_the_suite_for_every_game(variant, changes):
    assert first_flaw(variant(islands(**changes)), matches=1) is None


def test_it_plays_by_its_own_map_deck_and_units(variant):
    state = play(variant(islands()).new_state(), "first 0")
    places = ["far-reef", "north", "middle", "east", "west", "south"]
    play(state, *(f"place {country}" for country in places))
    assert state.chances() == {"draw airlift": 2 / 12, "draw march": 6 / 12, "draw strike": 4 / 12}
    play(state, *["draw march"] * 6, "place far-reef")
    assert state.view(0)["supply"] == {"mine": 8, "enemy": 9}
    from_the_reef = [action for action in state.actions() if action.startswith("march far-reef")]
    assert from_the_reef == ["march far-reef east 1", "march far-reef east 2"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('{"units": 12,\n}', "line 2 is not JSON"),
        ("[]", "one JSON object"),
        ('{"deck": {"march": 9, "strike": 2, "march": 7}}', "'march' is given twice"),
        (islands(unit=3), "has no 'unit'"),
        (islands(units=True), "units must be a whole number from 3 to 24"),
        (islands(to_win=4), "to_win must be a whole number from 1 to 3"),
        (islands(countries=["New Spain", "b"]), "like 'new-spain'"),
        (islands(borders=[["north", "pole"]]), "'pole', which is no country"),
        ('{"countries": ["north", "south"]}', 'needs "borders" too'),
        (islands(deck={"nuke": 9}), "no card 'nuke'"),
        (islands(deck={"march": 6}), "more than the 6 cards"),
        (islands(positions={"north": [0, 0]}), r"needs \[x, y\] for east"),
        (json.dumps({"name": "nine-nations"}), "a name of its own"),
    ],
)
def test_a_file_that_cannot_be_played_is_refused_with_the_cause(variant, text, why):
    with pytest.raises(UnknownGame, match=why):
        variant(text)


def test_a_file_in_an_old_encoding_is_refused_with_the_cure(tmp_path):
    (tmp_path / "old.json").write_bytes('{"title": "España"}'.encode("cp1252"))
    with pytest.raises(UnknownGame, match="not in UTF-8"):
        open_game(str(tmp_path / "old.json"))


def test_a_files_extension_may_be_in_capitals(tmp_path):
    assert open_game(write(tmp_path / "ISLANDS.JSON", islands())).name == "islands"
    assert open_game(write(tmp_path / "PIG.PY", PIG)).name == "pig"
