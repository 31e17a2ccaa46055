"""A game from outside the engine is loaded before a bot is confined."""

import tempfile
from pathlib import Path

import pytest

from bots.arena import Arena, SandboxFault
from engine import Turn
from engine.game import BrokenGame
from engine.log import verify
from engine.registry import open_game, reopen_game
from tests.bots.sandbox.playing import KINDS, RANDOM, bot, require

VARIANT = """
from dataclasses import replace
from engine import load_game

GAME = replace(load_game("nine-nations"), name={name!r})
"""
SAMPLES = bot("def act(turn):\n    return turn.sample_state().actions()[0]")


def game_in(folder, name):
    (folder / f"{name}.py").write_text(VARIANT.format(name=name))
    return open_game(str(folder / f"{name}.py"))


@pytest.mark.parametrize("kind", [*KINDS, "unconfined"])
def test_a_bot_samples_states_of_a_game_in_a_file(tmp_path, kind):
    require(kind if kind in KINDS else None)
    with Arena(kind=kind) if kind in KINDS else Arena(confined=False) as arena:
        played = arena.play(game_in(tmp_path, "sampled"), [SAMPLES, RANDOM], "s")
    assert [report.error for report in played.reports] == ["", ""]
    verify(played.log)


def test_a_new_game_leaves_open_seats_alone_and_shows_a_bot_nothing_beside_its_file(
    arena, tmp_path
):
    (tmp_path / "secret").write_text("secret")
    pries = bot(f"open({str(tmp_path / 'secret')!r})")
    first, second = game_in(tmp_path, "first"), game_in(tmp_path, "second")
    with arena.seat(first, RANDOM, 0, "s") as seated:
        seated.load()
        assert "PermissionError" in arena.play(second, [pries, RANDOM], "s").reports[0].error
        assert seated.ask(Turn(first, 0, ["stop"], [], dict), 0) == "stop"
    # Both are loaded by now, so neither file is read again.
    (tmp_path / "first.py").unlink()
    (tmp_path / "second.py").write_text("raise ValueError")
    assert arena.play(second, [SAMPLES, RANDOM], "s").reports[0].error == ""


def test_a_game_that_no_longer_loads_is_our_fault_and_names_the_line(tmp_path):
    require()
    game = game_in(tmp_path, "spoiled")
    (tmp_path / "spoiled.py").write_text("1 / 0")
    with Arena() as arena, pytest.raises(SandboxFault, match=r"spoiled\.py, line 1: ZeroDivision"):
        arena.play(game, [RANDOM, RANDOM], "s")


@pytest.mark.parametrize("kind", [*KINDS, "unconfined"])
def test_a_game_that_was_edited_since_it_was_loaded_is_our_fault(tmp_path, kind):
    require(kind if kind in KINDS else None)
    game = game_in(tmp_path, "edited")
    (tmp_path / "edited.py").write_text(VARIANT.format(name="edited") + "LIMIT = 2")
    arena = Arena(kind=kind) if kind in KINDS else Arena(confined=False)
    with arena, pytest.raises(SandboxFault, match=r"edited\.py has changed.* Restart the site"):
        arena.play(game, [SAMPLES, RANDOM], "s")


@pytest.mark.parametrize("edited", ["rules.py", "boards/small.json"])
def test_only_the_code_and_json_of_a_games_folder_count_as_an_edit(tmp_path, edited):
    folder = tmp_path / f"edited_{Path(edited).stem}"
    (folder / "boards").mkdir(parents=True)
    (folder / "__init__.py").write_text(VARIANT.format(name="in-a-folder"))
    (folder / edited).write_text("[1]")
    origin = open_game(str(folder)).origin
    for harmless in ("rules.md", "drawing.js", "escalera.sqlite3", ".#rules.py"):
        (folder / harmless).write_text("new")
    assert reopen_game(origin).origin == origin
    (folder / edited).write_text("[2]")
    with pytest.raises(BrokenGame, match="has changed"):
        reopen_game(origin)


def test_a_game_beside_the_unpacked_bots_opens_none_of_them_to_another(tmp_path, monkeypatch):
    require("landlock")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    game = game_in(tmp_path, "beside")
    with Arena(kind="landlock") as arena:
        arena.play(game, [SAMPLES, SAMPLES], "s")
        [unpacked] = tmp_path.glob("escalera-bots-*/*/*.py")
        pries = bot(f"open({str(unpacked)!r})")
        assert "PermissionError" in arena.play(game, [pries, SAMPLES], "s").reports[0].error


def test_a_game_whose_file_has_gone_stops_no_other(tmp_path):
    require()
    gone, later = game_in(tmp_path, "gone"), game_in(tmp_path, "later")
    with Arena() as arena:
        arena.play(gone, [RANDOM, RANDOM], "s")
        (tmp_path / "gone.py").unlink()
        assert arena.play(later, [SAMPLES, RANDOM], "s").reports[0].error == ""
