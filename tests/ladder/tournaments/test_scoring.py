"""How a series is decided, and how ties are broken."""

import pytest

from ladder.tournaments.rules.series import Decided, Result, bye, decide
from ladder.tournaments.rules.standings import by_points, by_survival


@pytest.mark.parametrize(
    ("lead", "to_play", "disabled", "knockout", "decision"),
    [
        (4, 1, set(), False, None),
        (1, 0, set(), False, (5, "play")),
        (-1, 0, set(), True, (2, "play")),
        (0, 0, set(), False, (None, "play")),
        (0, 0, set(), True, None),
        (0, -2, set(), True, None),
        (2, -3, set(), True, (5, "play")),
        (0, -3, set(), True, (2, "seed")),
        (4, 1, {5}, False, (2, "forfeit")),
        (4, 0, {5}, False, (5, "play")),
        (0, -1, {2}, True, (5, "forfeit")),
        (0, -3, {2}, True, (5, "forfeit")),
        (0, 1, {2, 5}, False, (None, "forfeit")),
        (0, 1, {2, 5}, True, (2, "forfeit")),
        (0, 1, {7}, True, None),
    ],
)
def test_a_series_between_seeds_5_and_2_is_decided(lead, to_play, disabled, knockout, decision):
    decided = decide({5: lead, 2: 0}, to_play=to_play, disabled=disabled, go_on=int(knockout))
    assert (decided and (*(decided.winners or [None]), decided.by)) == decision


def test_a_disabled_bot_gets_no_point_for_a_bye():
    assert bye(3, disabled={3}, knockout=False) == ([], "bye")
    assert Result(1, 0, 3, None, None, decided_by="bye").points(3) == 0


def test_tie_breaks_match_a_swiss_worked_out_on_paper():
    results = [
        Result(1, 0, 1, 3, winner=1, wins=3, losses=1),
        Result(1, 1, 2, 4, winner=None, wins=1, draws=2, losses=1),
        Result(1, 2, 5, None, winner=5),
        Result(2, 0, 1, 5, winner=5, losses=4),
        Result(2, 1, 2, 3, winner=2, wins=4),
        Result(2, 2, 4, None, winner=4),
    ]
    table = by_points(5, results, buchholz=True)
    assert [(r.seed, r.points, r.buchholz, r.sonneborn_berger, r.match_score) for r in table] == [
        (5, 2, 1, 1, 1),
        (2, 1.5, 1.5, 0.75, 0.75),
        (4, 1.5, 1.5, 0.75, 0.5),
        (1, 1, 2, 0, 0.375),
        (3, 0, 2.5, 0, 0.125),
    ]


def test_buchholz_comes_before_sonneborn_berger():
    # 1 and 2 both have a point. 1 lost to the leader; 2 beat a bot that has scored.
    wins = [(1, 3), (4, 1), (4, 5), (4, 3), (2, 5), (6, 2), (5, 3)]
    results = [Result(1, 0, winner, loser, winner) for winner, loser in wins]
    for buchholz, order in {True: [1, 2], False: [2, 1]}.items():
        table = by_points(6, results, buchholz=buchholz)
        assert [row.seed for row in table if row.seed < 3] == order


def test_those_whom_nothing_separates_share_a_rank():
    wins = [(1, 2), (2, 3), (3, 1), (1, 4), (2, 4), (3, 4)]
    results = [Result(1, 0, winner, loser, winner, wins=2) for winner, loser in wins]
    assert [row.rank for row in by_points(4, results, buchholz=False)] == [1, 1, 1, 4]


def test_a_bye_in_a_bracket_is_not_a_win():
    results = [Decided(1, 0, [1], [1]), Decided(1, 1, [2, 3], [3]), Decided(2, 0, [1, 3], [1])]
    table = by_survival(3, results, lives=1)
    assert [(r.seed, r.points, r.out_in_round) for r in table] == [
        (1, 1, None),
        (3, 1, 2),
        (2, 0, 1),
    ]
