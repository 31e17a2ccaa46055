"""A house bot whose code was rewritten keeps its version and rating, so it must play as it did."""

import sqlite3
from contextlib import closing

import pytest

from bots.bundle import Bundle
from bots.house import PLAYS_AS, house_bots, house_bundle
from bots.limits import Clock, Limits
from engine import GAMES, load_game
from tests.releases.test_releases import SAMPLES, unzipped

UNHURRIED = Limits(clock=Clock.parse("3600"))  # or on a busy machine `search` would think less


@pytest.mark.parametrize("game", GAMES)
def test_code_that_is_said_to_play_as_it_did_does_so(game, arena, tmp_path):
    (tmp_path / "db").write_bytes(unzipped(SAMPLES[1] / "escalera.sqlite3.gz"))
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        stored = dict(database.execute("select sha256, archive from roster_code"))
    bundles = [house_bundle(game, name) for name in house_bots(game)]
    rewritten = [bundle for bundle in bundles if bundle.sha256 in PLAYS_AS]
    assert rewritten

    def steps(bundle):
        bots = [bundle, house_bundle(game, "greedy")]
        log = arena.play(load_game(game), bots, "same", UNHURRIED).log
        assert log["result"]["reason"] in load_game(game).reasons
        return [step["action"] for step in log["steps"]]

    for bundle in rewritten:
        assert steps(bundle) == steps(Bundle.unpack(stored[PLAYS_AS[bundle.sha256]]))
