"""Every game of OpenSpiel. Too slow for each run of the suite: `make test-openspiel`."""

import pyspiel
import pytest

from engine import UnknownGame, open_game
from tests.engine.playing import first_flaw
from tests.support import spiel

REFUSED = {
    "crossword": "does not list its legal actions",
    **dict.fromkeys(
        ["bridge_uncontested_bidding", "negotiation", "stones_and_gems", "tarok"], "its own dice"
    ),
    **{name: "mean-field" for name in pyspiel.registered_names() if name.startswith("mfg_")},
}
NEED_PARAMETERS = [
    *("add_noise", "cached_tree", "efg_game", "misere", "nfg_game", "normal_form_extensive_game"),
    *("repeated_game", "repeated_poker", "restricted_nash_response", "start_at"),
    *("turn_based_simultaneous_game", "zerosum"),
]
# By default, the end of an auction has the deal solved, which takes a second.
QUICKER = {"bridge": "bridge(use_double_dummy_result=false)"}
HOSTED = sorted({*pyspiel.registered_names()} - {*REFUSED, *NEED_PARAMETERS})


def test_at_least_a_hundred_are_hosted():
    assert len(HOSTED) >= 100


@pytest.mark.parametrize("name", [*REFUSED, *NEED_PARAMETERS])
def test_the_rest_are_refused_with_the_reason(name):
    with pytest.raises(UnknownGame, match=REFUSED.get(name, "OpenSpiel cannot load")):
        open_game(f"openspiel:{name}")


@pytest.mark.parametrize("name", HOSTED)
def test_openspiel_replays_our_logs_to_the_same_returns(name):
    for seed in range(3):
        spiel.check_returns(name, seed)


@pytest.mark.parametrize("name", HOSTED)
def test_no_seat_sees_more_than_openspiel_tells_it(name):
    has_secrets = pyspiel.load_game(name).get_type().information.name == "IMPERFECT_INFORMATION"
    assert open_game(f"openspiel:{name}").has_secrets == has_secrets
    if has_secrets:
        spiel.check_secrets(QUICKER.get(name, name))


@pytest.mark.parametrize("name", spiel.LOGS_OF_1_1)
def test_a_game_of_release_1_1_gives_the_same_log(name):
    assert spiel.digest(spiel.played(name)) == spiel.LOGS_OF_1_1[name]


@pytest.mark.parametrize("name", HOSTED)
def test_it_passes_check_game(name):
    assert first_flaw(open_game(f"openspiel:{QUICKER.get(name, name)}"), matches=2) is None
