import math
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bench.simulated_ladder import lucky_series, pair_chances, plain_series, sequential_test
from ladder.ratings.maths.pairs import PairResult
from ladder.ratings.maths.sequential import GAIN, Difference, Evidence, most_pairs

any_counts = st.lists(st.integers(0, 10**6), min_size=5, max_size=5)


def evidence(counts):
    """So many pairs in which the first bot scored 0, 0.5, 1, 1.5 and 2 points."""
    found = Evidence()
    for halves, count in enumerate(counts):
        found.add(PairResult(halves / 2), weight=count)
    return found


def verdict(counts):
    return evidence(counts).verdict()


def elo_difference(counts):
    return evidence(counts).estimate()


def verdicts(chances, runs=500):
    rng = np.random.default_rng(1)
    found = Counter(sequential_test(plain_series(chances, rng))[0] for _ in range(runs))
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
    assert elo_difference([1000, 0, 6000, 0, 9000]).value == pytest.approx(191, abs=0.5)


@pytest.mark.parametrize(("lead", "pairs"), [(0, 20), (100, 100), (400, 200)])
def test_the_interval_of_a_fixed_series_holds_the_true_lead(lead, pairs):
    series = np.random.default_rng(2).multinomial(pairs, pair_chances(lead), size=2000)
    estimates = [elo_difference(counts) for counts in series.tolist()]
    assert 0.92 <= np.mean([each.low <= lead <= each.high for each in estimates]) <= 0.98


@settings(derandomize=True, database=None, deadline=None)
@given(any_counts)
def test_any_score_gives_a_finite_interval_that_mirrors_the_other_bots(counts):
    ours, theirs = elo_difference(counts), elo_difference(counts[::-1])
    assert -math.inf < ours.low < ours.value < ours.high < math.inf
    assert ours.low == pytest.approx(-theirs.high, abs=1e-3)


@pytest.mark.parametrize(
    ("lead", "gain", "wrong"),
    [(0, 40, "stronger"), (40, 40, "not-stronger"), (80, 80, "not-stronger")],
)
def test_without_luck_the_test_is_far_shorter_and_no_more_often_wrong(lead, gain, wrong):
    rng = np.random.default_rng(1)
    tests = [sequential_test(lucky_series(lead, rng), gain) for _ in range(300)]
    assert np.mean([answer == wrong for answer, _ in tests]) < 0.07
    assert np.mean([seen.pairs for _, seen in tests]) < 70


def test_a_test_for_a_smaller_lead_waits_longer():
    slightly_ahead = evidence([265, 0, 500, 0, 235][::-1])
    assert (slightly_ahead.verdict(40), slightly_ahead.verdict(20)) == ("not-stronger", None)
    assert (most_pairs(40), most_pairs(20)) == (500, 2000)


@pytest.mark.parametrize(("lead", "erratic"), [(0, 0.05), (100, 0.2), (250, 0.7)])
def test_the_interval_without_luck_holds_the_true_lead(lead, erratic):
    rng = np.random.default_rng(2)
    series = [Evidence.of(lucky_series(lead, rng, 60, erratic=erratic)) for _ in range(600)]
    estimates = [each.estimate() for each in series]
    assert 0.92 <= np.mean([each.low <= lead <= each.high for each in estimates]) <= 0.98


@pytest.mark.parametrize("lead", [200, 500, 3000])
def test_luck_never_widens_an_interval(lead):
    rng = np.random.default_rng(3)
    for pairs in range(1, 80):
        played = list(lucky_series(lead, rng, pairs))
        adjusted = Evidence.of(played).estimate()
        plain = Evidence.of(PairResult(each.points) for each in played).estimate()
        assert adjusted.high - adjusted.low <= plain.high - plain.low


def test_repeats_of_one_pair_are_no_more_evidence_than_that_pair():
    once = Evidence.of([PairResult(2)])
    often = Evidence.of([PairResult(2), *[PairResult(2, repeats=2)] * 499])
    assert often.estimate() == pytest.approx(once.estimate())
    assert often.verdict() is None


def test_it_loads_neither_numpy_nor_django():
    code = (
        "import sys, ladder.ratings.maths.sequential; print({'numpy', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def verdict_by_score(differences):
    evidence = Difference()
    for difference in differences:
        evidence.add(difference)
        if verdict := evidence.verdict():
            return verdict
    return None


@pytest.mark.parametrize(("lead", "wrong"), [(0, "stronger"), (162, "not-stronger")])
def test_by_score_the_error_rate_holds_in_any_unit(lead, wrong):
    tests = np.random.default_rng(1).normal(lead, 1000, (500, 500)).tolist()
    assert 0.01 < np.mean([verdict_by_score(each) == wrong for each in tests]) <= 0.06


@pytest.mark.parametrize(
    ("lead", "verdict"), [(0.01, "stronger"), (0, "not-stronger"), (-5, "not-stronger")]
)
def test_by_score_a_lead_that_never_varies_is_judged_but_not_at_once(lead, verdict):
    assert verdict_by_score([lead] * 10) is None
    assert verdict_by_score([lead] * 500) == verdict


@pytest.mark.parametrize("seeds", [4, 10, 200])
def test_by_score_the_interval_is_students(seeds):
    differences = np.random.default_rng(1).normal(3, 10, seeds)
    expected = stats.ttest_1samp(differences, 0).confidence_interval()
    assert Difference.of(differences).estimate()[1:] == pytest.approx(expected, rel=0.02)
