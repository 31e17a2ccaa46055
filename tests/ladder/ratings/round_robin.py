"""Our ladder against Axelrod's round robin. That library is large, so .ci/run names this file."""

import axelrod
import pytest

from engine import registry
from ladder.ratings.leaderboard import leaderboard
from ladder.ratings.services import refit, top_up
from tests.support import make
from tests.support.examples import example_path

# Each of Axelrod's strategies, and when our bot of the same name defects.
DEFECTS = {
    "Cooperator": "False",
    "Defector": "True",
    "TitForTat": "theirs[-1:] == ['defect']",
    "Grudger": "'defect' in theirs",
    "Alternator": "len(mine) % 2",
    "WinStayLoseShift": "mine[-1:] != theirs[-1:]",
    "SuspiciousTitForTat": "theirs[-1:] != ['cooperate']",
}
BOT = """
def act(turn):
    mine = [actions[turn.seat] for actions in turn.view["rounds"]]
    theirs = [actions[1 - turn.seat] for actions in turn.view["rounds"]]
    return "defect" if {} else "cooperate"
"""


@pytest.mark.django_db
def test_the_ladder_gives_axelrods_scores_for_the_same_strategies(work, monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", example_path("dilemma"))
    registry._offer.cache_clear()
    for name, defects in DEFECTS.items():
        make.version(name=name, game="dilemma", source=BOT.format(defects))
    while min(row.matches for row in leaderboard("dilemma")) < 60:
        refit()
        assert top_up(40)
        work()
        refit()

    players = [getattr(axelrod, name)() for name in DEFECTS]
    found = axelrod.Tournament(players, turns=50, repetitions=1).play(progress_bar=False)
    theirs = {
        name: 50 * mean for name, [mean] in zip(DEFECTS, found.normalised_scores, strict=True)
    }
    assert {row.name: row.score for row in leaderboard("dilemma")} == pytest.approx(
        theirs, abs=0.01
    )
