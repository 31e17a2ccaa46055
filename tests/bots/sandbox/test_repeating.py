"""A seed repeats a match wherever it is played, and tells a bot nothing."""

import sys
from pathlib import Path

import numpy
import pytest

from bots.arena import Arena
from engine.dice import bot_seed
from tests.bots.sandbox.playing import GAME, RANDOM, bot, loads, play, printed, require

USES_ALL_CHANCE = bot("""
    import random, numpy

    def act(turn):
        guess = turn.sample_state().view(1 - turn.seat)
        choice = random.getrandbits(9) + numpy.random.randint(99) + len(str(guess))
        return turn.actions[choice % len(turn.actions)]
""")
USES_HASHES = bot("def act(turn): return next(iter(set(turn.actions)))")


def actions(played):
    return [step["action"] for step in played.log["steps"]]


@pytest.mark.parametrize("options", [{}, {"kind": "bubblewrap"}, {"confined": False}], ids=str)
def test_a_seed_repeats_a_match_in_another_arena(arena, options):
    require(options.get("kind"))
    with Arena(**options) as other:
        here, there = (play(each, USES_ALL_CHANCE, USES_HASHES) for each in (arena, other))
    assert here.log["result"]["reason"] in GAME.reasons
    assert actions(here) == actions(there)


def test_each_seed_seat_and_generator_has_numbers_of_its_own(arena):
    tells = loads("import random, numpy; print(random.random(), numpy.random.random())")
    matches = [play(arena, tells, tells, seed) for seed in "ab"]
    numbers = {n for played in matches for seat in (0, 1) for n in printed(played, seat).split()}
    assert len(numbers) == 8


def test_a_seed_gives_a_bot_the_numbers_that_it_did_in_earlier_releases(arena):
    tells = loads(
        "import random, numpy; print(random.getrandbits(32), numpy.random.bytes(4).hex())"
    )
    assert printed(play(arena, tells)) == "3619680613 137c001a\n"


def test_the_seed_is_nowhere_in_a_bots_process(arena, capsys):
    searches = loads("""
        import gc
        print(any(
            type(each) is str and each.startswith("the-seed") and each.endswith("-of-the-match")
            for holder in gc.unfreeze() or gc.get_objects()
            for each in gc.get_referents(holder)
        ))
    """)
    assert printed(play(arena, searches, seed="the-seed-of-the-match")) == "False\n"
    arena.play_in_process(GAME, [searches, RANDOM], "the-seed-of-the-match")
    assert capsys.readouterr().out == "True\n"


@pytest.mark.parametrize("seat", [0, 1])
def test_a_seed_repeats_a_match_with_one_bot_in_this_process(arena, seat):
    bundles = [USES_ALL_CHANCE, USES_ALL_CHANCE]
    debugged = arena.play_in_process(GAME, bundles, "s", seat=seat)
    assert actions(debugged) == actions(play(arena, *bundles))


def test_a_debugger_stops_in_the_authors_own_file_and_the_process_is_put_back(
    arena, tmp_path, monkeypatch
):
    code = "import engine, helper\ndef act(turn):\n    breakpoint()\n    return engine.MINE\n"
    files = {"engine.py": "MINE = 'oops'", "helper.py": ""}
    for name, text in (files | {"main.py": code}).items():
        (tmp_path / name).write_text(text)
    stops = []
    monkeypatch.setattr(sys, "breakpointhook", lambda: stops.append(sys._getframe(1).f_code))
    before = Path.cwd(), sys.path[:], sys.modules["engine"], sys.modules["__main__"]
    played = arena.play_in_process(GAME, [bot(code, files), RANDOM], "s", source=tmp_path)
    assert [stop.co_filename for stop in stops] == [str(tmp_path / "main.py")]
    assert played.reports[0].error.startswith("main.py, line 4: act() returned 'oops'.")
    assert before == (Path.cwd(), sys.path, sys.modules["engine"], sys.modules["__main__"])
    assert not {"main", "helper"} & sys.modules.keys()


def test_numpy_is_seeded_as_in_every_release(arena):
    high, low = divmod(bot_seed("s", 0), 2**32)
    expected = numpy.random.RandomState([high, low, 1])
    tells = loads("import numpy; print(numpy.random.randn(), numpy.random.randint(99))")
    assert printed(play(arena, tells, seed="s")) == f"{expected.randn()} {expected.randint(99)}\n"
