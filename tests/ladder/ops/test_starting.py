import sqlite3

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from engine import registry
from ladder.core.errors import Refused
from ladder.ops import backup, data_folder, parts, schema
from tests.support import make
from tests.support.games import PIG, islands, write

pytestmark = pytest.mark.django_db


@pytest.fixture
def start(settings, tmp_path, monkeypatch):
    """What a start does about games, from that folder and with that ESCALERA_GAMES."""
    settings.GAMES_FILE = tmp_path / "games.json"

    def start(games="", folder=tmp_path):
        monkeypatch.chdir(folder)
        monkeypatch.setenv("ESCALERA_GAMES", games)
        data_folder.recall_games()
        data_folder.remember_games()
        return list(data_folder.games_in_words())

    yield start
    registry.offer_by_default([])


def test_a_site_remembers_its_games_until_the_variable_says_otherwise(start, tmp_path):
    assert start() == ["Games: vanguard, nine-nations."]
    write(tmp_path / "mine, all mine", {"pig.py": PIG, "islands.json": islands()})
    listed = start("pig.py,islands.json,openspiel:nim", tmp_path / "mine, all mine")
    assert listed == start() == ["Games: pig, islands, nim."]
    assert start("vanguard") == start() == ["Games: vanguard."]


def test_a_game_that_is_broken_for_a_while_is_not_forgotten(start, tmp_path):
    write(tmp_path / "pig.py", "oops")
    assert start("pig.py,vanguard") == start() == ["Games: vanguard."]
    write(tmp_path / "pig.py", PIG)
    assert start(folder="/") == ["Games: pig, vanguard."]


def test_the_hint_for_stored_games_that_are_left_out_brings_them_back(start, tmp_path):
    start(f"{write(tmp_path / 'map.json', islands())},openspiel:nim")
    for game in ("islands", "nim", "vanguard"):
        make.version(game=game, status="standby")
    _, left_out, how = start("nine-nations")
    assert "Not offered: islands, nim, vanguard." in left_out
    hint = how.partition("ESCALERA_GAMES=")[2].strip("'")
    assert start(hint) == ["Games: nine-nations, islands, nim, vanguard."]
    make.version(game="pig", status="standby")
    assert start()[2].endswith("the file, or the openspiel:NAME, of pig.")


def test_a_later_releases_database_is_refused_by_every_part(tmp_path):
    MigrationRecorder(connection).record_applied("matches", "0099_later")
    for begin in (
        schema.prepare,
        lambda: parts.run_web(host="127.0.0.1", port=0, processes=1, say=print),
        lambda: parts.run_scheduler(say=print),
        lambda: backup.back_up(tmp_path / "backup"),
    ):
        with pytest.raises(Refused, match=r"later release.*matches\.0099_later"):
            begin()


def test_too_old_an_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(connection, "vendor", "sqlite")
    with pytest.raises(Refused, match=r"needs 3\.35 or later"):
        schema.prepare()
