import subprocess
import sys
from hashlib import sha256

import pytest

from engine import CHANCE, GAMES, UnknownGame, load_game
from engine.dice import Dice
from engine.fingerprint import fingerprint

# A released version of the rules never changes: a new digest needs a new version.
RELEASED = {
    ("vanguard", 1): "67435900ec5a73aa",
    ("nine-nations", 1): "be1e31a998277bbd",
}
FINGERPRINTS = ["9675856226a91f50", "c2524b80a733b496"]


@pytest.mark.parametrize(("name", "rules"), RELEASED)
def test_released_rules_keep_their_order_of_actions_their_dice_and_their_results(name, rules):
    game = load_game(name, rules)
    record = [*game.all_actions]
    for seed in range(30):
        state, dice = game.new_state(), Dice(str(seed))
        while state.actor is not None:
            steps = [dice.roll(state)] if state.actor == CHANCE else state.actions()
            record += steps
            state.apply(steps[sha256(b"%d" % len(record)).digest()[0] % len(steps)])
        record.append(f"{state.result.winner} {state.result.reason}")
    assert sha256("\n".join(record).encode()).hexdigest()[:16] == RELEASED[name, rules]


def test_the_fingerprints_that_sites_have_stored_stay_the_same():
    assert [fingerprint(load_game(*released)) for released in RELEASED] == FINGERPRINTS


def test_the_newest_rules_of_every_game_are_pinned():
    assert {(name, load_game(name).rules) for name in GAMES} <= RELEASED.keys()


@pytest.mark.parametrize("name", ["chess", "Vanguard", None, ["vanguard"]])
def test_an_unknown_game_is_refused_with_the_list_of_games(name):
    with pytest.raises(UnknownGame, match="The games are: vanguard, nine-nations"):
        load_game(name)


@pytest.mark.parametrize("rules", [0, 2, "1", True, [1]])
def test_unknown_rules_are_refused_with_the_versions_that_exist(rules):
    with pytest.raises(UnknownGame, match="This engine has: 1"):
        load_game("vanguard", rules)


def test_the_engine_imports_only_the_standard_library():
    code = "import sys; old = {*sys.modules}; import engine; print(*sys.modules.keys() - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"engine"}
