import pytest

from ladder.ops.parts import games_in_words
from tests.support import make

pytestmark = pytest.mark.django_db


def test_the_start_names_the_games_on_offer():
    make.version()
    assert list(games_in_words()) == ["Games: vanguard, nine-nations."]


def test_it_says_which_stored_games_are_left_out_and_how_to_offer_them(monkeypatch):
    make.version(game="pig", status="standby")
    make.version(game="vanguard")
    monkeypatch.setenv("ESCALERA_GAMES", "nine-nations")
    _, left_out, how = games_in_words()
    assert "Not offered: pig, vanguard." in left_out
    assert how.endswith(" ESCALERA_GAMES=nine-nations,path/to/pig.py,vanguard")
