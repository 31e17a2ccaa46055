from hashlib import sha256
from statistics import fmean

import pytest

from bench.house import play, scores
from bots.house import house_bots, house_bundle, starter_source
from bots.uploads import read_upload
from engine import GAMES, UnknownGame, load_game
from engine.log import verify

every_game = pytest.mark.parametrize("game", GAMES)

# greedy pins the Elo scale: digests of its code, and of its steps in ten matches.
GREEDY = {
    "vanguard": ("b429bd8569033897", "d354aa088079ee02"),
    "nine-nations": ("2ebdbf5259fd478d", "5a9ebc65b47c5eb8"),
}


@every_game
def test_greedy_never_changes(game):
    steps = [play(game, ["greedy", "greedy"], str(seed))["steps"] for seed in range(10)]
    digests = house_bundle(game, "greedy").sha256, sha256(repr(steps).encode()).hexdigest()
    assert tuple(digest[:16] for digest in digests) == GREEDY[game]


@pytest.mark.parametrize(("game", "name"), [(g, name) for g in GAMES for name in house_bots(g)])
def test_a_house_bot_is_an_ordinary_upload_that_plays_in_the_sandbox(arena, game, name):
    bundle = house_bundle(game, name)
    upload = ("bot.zip", bundle.pack()) if name == "master" else ("bot.py", bundle.files["bot.py"])
    assert read_upload(*upload).sha256 == bundle.sha256
    starter = read_upload("bot.py", starter_source(game).encode())
    played = arena.play(load_game(game), [bundle, starter], "house")
    assert [report.error for report in played.reports] == ["", ""]
    assert played.log["result"]["reason"] in load_game(game).reasons
    verify(played.log)


# So few matches can only catch a bot that has broken. bench/house.py measures the real scores.
@every_game
@pytest.mark.parametrize(
    ("bot", "rival", "matches", "floor"),
    [
        ("starter", "random", 100, 0.6),
        ("greedy", "random", 100, 0.8),
        ("expert", "greedy", 50, 0.6),
    ],
)
def test_each_bot_beats_the_one_below_it(game, bot, rival, matches, floor):
    assert fmean(scores(game, bot, rival, matches)) >= floor


@pytest.mark.parametrize("name", ["starter", "greedy", "expert"])
def test_a_vanguard_set_up_varies(name):
    logs = [play("vanguard", [name, "random"], str(seed)) for seed in range(5)]
    assert len({repr(log["steps"][:11]) for log in logs}) == 5


def test_an_unknown_bot_or_game_is_refused_with_those_that_exist():
    with pytest.raises(ValueError, match="They are: random, greedy, expert, master, search"):
        house_bundle("vanguard", "starter")
    with pytest.raises(UnknownGame, match="The games are"):
        starter_source("../vanguard")
