import math
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.simulated_ladder import pair_chances, sequential_test
from ladder.ratings.maths.sequential import GAIN, elo_difference, verdict

any_counts = st.lists(st.integers(0, 10**6), min_size=5, max_size=5)


def verdicts(chances, runs=500):
    rng = np.random.default_rng(1)
    found = Counter(sequential_test(chances, rng)[0] for _ in range(runs))
    return Counter({answer: count / runs for answer, count in found.items()})


@pytest.mark.parametrize("draws", [0, 0.4])
@pytest.mark.parametrize(
    ("lead", "right", "wrong"),
    [(0, "not-stronger", "stronger"), (GAIN, "stronger", "not-stronger")],
)
def test_the_verdict_is_wrong_about_one_time_in_twenty(lead, right, wrong, draws):
    shares = verdicts(pair_chances(lead, draws=draws))
    assert 0.02 < shares[wrong] < 0.07
    assert shares[right] > 0.85


def test_the_error_rate_holds_when_one_bot_tends_to_win_both_matches_of_a_pair():
    assert verdicts([0.45, 0, 0.1, 0, 0.45])["stronger"] < 0.07


def test_a_lead_between_the_two_hypotheses_is_often_undecided():
    assert verdicts(pair_chances(GAIN / 2), runs=100)["undecided"] > 0.1


@pytest.mark.parametrize("counts", [[0] * 5, [0, 0, 0, 0, 5], [5, 0, 0, 0, 0], [0, 0, 5, 0, 0]])
def test_a_few_pairs_decide_nothing(counts):
    assert verdict(counts) is None


def test_a_one_sided_or_mirrored_series_ends_early():
    assert verdict([0, 0, 0, 0, 30]) == "stronger"
    assert verdict([30, 0, 0, 0, 0]) == "not-stronger"
    assert verdict([0, 0, 30, 0, 0]) == "not-stronger"


def test_three_points_in_four_are_a_lead_of_191():
    assert elo_difference([1000, 0, 6000, 0, 9000]).elo == pytest.approx(191, abs=0.5)


@pytest.mark.parametrize(("lead", "pairs"), [(0, 20), (100, 100), (400, 200)])
def test_the_interval_of_a_fixed_series_holds_the_true_lead(lead, pairs):
    series = np.random.default_rng(2).multinomial(pairs, pair_chances(lead), size=2000)
    estimates = [elo_difference(counts) for counts in series.tolist()]
    assert 0.92 <= np.mean([each.low <= lead <= each.high for each in estimates]) <= 0.98


@settings(derandomize=True, database=None, deadline=None)
@given(any_counts)
def test_any_score_gives_a_finite_interval_that_mirrors_the_other_bots(counts):
    ours, theirs = elo_difference(counts), elo_difference(counts[::-1])
    assert -math.inf < ours.low < ours.elo < ours.high < math.inf
    assert ours.low == pytest.approx(-theirs.high, abs=1e-3)


def test_it_loads_neither_numpy_nor_django():
    code = (
        "import sys, ladder.ratings.maths.sequential; print({'numpy', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
