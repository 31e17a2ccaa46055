"""The rules page of a game from outside, and the files that it leads to."""

import io
import zipfile

import pytest
from django.contrib.staticfiles import finders

from tests.support.games import CONNECT_FOUR, DRESSED_PIG, write

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _games(tmp_path, monkeypatch):
    four = write(tmp_path / "four.py", CONNECT_FOUR.replace("A full board", "<b>A full board"))
    pig = write(tmp_path / f"pig_{tmp_path.name}", DRESSED_PIG | {".env": "KEY=secret"})
    monkeypatch.setenv("ESCALERA_GAMES", f"{four},{pig},openspiel:nim")


def test_the_docstring_is_the_rules_and_the_file_can_be_downloaded(client, tmp_path):
    page = client.get("/games/connect-four/rules/").text
    assert "<code>drop 1</code>" in page
    assert "&lt;b&gt;A full board" in page
    assert "escalera play four.py bot.py random" in page
    download = client.get("/games/connect-four/file/")
    assert download.getvalue() == (tmp_path / "four.py").read_bytes()


def test_a_folder_comes_as_a_zip_without_its_hidden_files_and_only_its_drawing_is_static(client):
    names = zipfile.ZipFile(io.BytesIO(client.get("/games/pig/file/").getvalue())).namelist()
    assert sorted(name.partition("/")[2] for name in names) == sorted(DRESSED_PIG)
    assert finders.find("viewer/game-pig/pig.js").endswith("pig.js")
    assert not finders.find("viewer/game-pig/__init__.py")


def test_an_openspiel_game_names_its_extra_and_has_no_file(client):
    assert "'.[openspiel]'" in client.get("/games/nim/rules/").text
    assert client.get("/games/nim/file/").status_code == 404


def test_a_game_that_is_not_offered_has_no_page_and_no_place_in_the_manual(client):
    assert client.get("/games/vanguard/rules/").status_code == 404
    index = client.get("/docs/").text
    assert 'href="/games/connect-four/rules/"' in index
    assert "Vanguard" not in index
