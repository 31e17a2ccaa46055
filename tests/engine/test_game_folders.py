"""A built-in game is one folder, which an outsider could have written."""

import re
import shutil
from importlib import import_module
from pathlib import Path
from random import Random

import pytest

from bots.analyst import luck_of
from bots.arena import Arena
from bots.house import house_bundle
from engine import load_game, open_game
from engine.frames import frames
from engine.games import BUILT_IN_NAMES, PACKAGES
from engine.referee import Referee
from engine.telling import NAMES
from tests.bots.sandbox.playing import KINDS, loads, output_of, require

ROOT = Path(__file__).parents[2]
every_game = pytest.mark.parametrize("name", BUILT_IN_NAMES)


def folder_of(name):
    return Path(import_module(PACKAGES[name]).__file__).parent


def test_no_code_outside_their_folders_names_our_games():
    names = re.compile("|".join(BUILT_IN_NAMES).replace("-", ".?").encode(), re.IGNORECASE)
    files = [
        file
        for package in ("engine", "bots", "ladder")
        for file in (ROOT / package).rglob("*")
        if file.is_file() and file.suffix != ".pyc" and ROOT / "engine/games" not in file.parents
    ]
    assert len(files) > 100
    assert [f for f in files if names.search(bytes(f.relative_to(ROOT)) + f.read_bytes())] == []


@every_game
def test_a_copy_of_its_folder_is_a_whole_game(name, tmp_path, sandbox):
    copy = shutil.copytree(folder_of(name), tmp_path / f"copy_of_{folder_of(name).name}")
    declaration = copy / "__init__.py"
    declaration.write_text(declaration.read_text().replace(f'name="{name}"', 'name="copy"'))
    game = open_game(str(copy))
    assert len(game.files()) == len(load_game(name).files())
    assert all(file.is_relative_to(copy) for file in game.files())
    with Arena() as arena:
        log = arena.play(game, [house_bundle("copy", "greedy")] * 2, "s").log
    assert log["result"]["reason"] in game.reasons
    assert luck_of(log).luck == luck_of(log | {"game": name}).luck != 0


TRIES = """
from importlib import import_module
for file in {files}:
    try:
        open(file, "rb").close()
        print(file)
    except OSError:
        pass
for module in {modules}:
    try:
        import_module(module)
        print(module)
    except (ImportError, OSError):
        pass
"""


@pytest.mark.parametrize("kind", KINDS)
def test_a_bot_can_read_the_rules_but_no_house_bot_and_no_model(kind):
    require(kind)
    shown, kept, modules = [], [], []
    for name in BUILT_IN_NAMES:
        game = load_game(name)
        modules.append(game.value_model.partition(":")[0])
        model = Path(import_module(modules[-1]).__file__)
        shown += [str(folder_of(name) / "state.py"), str(game.rules_page)]
        for path in (*game.house_bots.values(), model, model.parent / "__pycache__"):
            kept += [str(file) for file in (path, *path.rglob("*")) if file.is_file()]
    readable = [f"{package}.features" for package in PACKAGES.values()]
    with Arena(kind=kind) as arena:
        said = output_of(arena, loads(TRIES.format(files=shown + kept, modules=readable + modules)))
    assert sum(file.endswith(".npz") for file in kept) == len(BUILT_IN_NAMES)
    assert said.splitlines() == shown + readable


@every_game
def test_a_roll_or_a_drawn_card_is_told_as_its_seats(name):
    rng = Random(0)
    log = Referee(load_game(name), "seed").play([lambda turn: rng.choice(turn.actions)] * 2)
    owned = [frame for frame in frames(log) if (frame.step or "").startswith(("dice", "draw"))]
    assert owned
    assert all(frame.telling.words.startswith(NAMES[frame.movers[0]]) for frame in owned)
