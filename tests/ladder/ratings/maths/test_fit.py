import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.simulated_ladder import SimulatedLadder, long_history, lucky_series, normal_field
from engine.outcome import Finish
from ladder.ratings.maths import covariance
from ladder.ratings.maths.counts import Counts
from ladder.ratings.maths.elo import ELO_PER_LOGIT, PRIOR_ELO, PRIOR_PRECISION, Z95
from ladder.ratings.maths.fit import fit
from ladder.ratings.maths.pairs import PairResult, Seed
from ladder.ratings.maths.results import Results


def rate(*rows, size=None, retired=(), pin=0):
    """Each row is (first, second, matches, the first one's points)."""
    first, second, matches, points = np.array(rows, dtype=float).reshape(-1, 4).T
    size = size or int(max(first.max(), second.max())) + 1
    results = Results(first.astype(int), second.astype(int), matches, points)
    return fit(results, is_active=~np.isin(np.arange(size), retired), pin=pin)


def test_the_ratings_agree_with_choix():
    import choix  # slow to load, and only this process needs it

    ladder = SimulatedLadder(normal_field(12, spread=200, seed=1), seed=1)
    ladder.play_random_round(1000)
    outcomes = [duel for duel, count in np.ndenumerate(ladder.wins) for _ in range(int(count))]
    ours = ladder.fit().figure - 1500

    same_prior = choix.opt_pairwise(12, outcomes, alpha=PRIOR_PRECISION / 2, tol=1e-8)
    assert ours == pytest.approx(ELO_PER_LOGIT * (same_prior - same_prior[0]), abs=0.05)
    no_prior = choix.ilsr_pairwise(12, outcomes)
    assert ours == pytest.approx(ELO_PER_LOGIT * (no_prior - no_prior[0]), abs=6)


def test_ten_wins_to_one_are_400_elo_and_the_pin_stands_at_1500():
    assert rate((0, 1, 110_000, 10_000)).figure == pytest.approx([1500, 1900], abs=0.1)


def test_without_a_pin_the_field_is_centred_on_1500():
    assert rate((0, 1, 110_000, 10_000), pin=None).figure == pytest.approx([1300, 1700], abs=0.1)


def test_a_retired_version_still_links_those_that_it_met():
    fitted = rate((0, 1, 11_000, 1000), (1, 2, 11_000, 1000), retired=[1])
    assert fitted.figure[2] == pytest.approx(2300, abs=1)
    assert not fitted.provisional.any()


def test_intervals_hold_along_a_long_chain_of_versions_that_met_only_their_neighbours():
    rng, true, held = np.random.default_rng(1), 100 * np.arange(60), []
    for _ in range(60):
        fitted = rate(*((n, n + 1, 200, rng.binomial(200, 0.36)) for n in range(59)))
        error = fitted.figure - true
        held.append(np.abs(error - error.mean()) <= fitted.margin)
    assert 0.92 <= np.mean(held) <= 0.98


def test_a_field_that_draws_three_matches_in_four_is_known_twice_as_well():
    def margin(wins, draws):
        results = Results.from_counts([(0, 1, *Counts(wins, draws, wins))], seats=2)
        return fit(results, is_active=np.ones(2, bool), pin=0).margin[0]

    assert margin(500, 3000) == pytest.approx(margin(2000, 0) / 2, rel=0.01)


def test_a_perfect_score_is_finite_and_is_ranked_after_many_matches():
    few, many = rate((0, 1, 40, 0)), rate((0, 1, 400, 0))
    assert 2000 < few.figure[1] < many.figure[1] < 3000
    assert few.provisional.all()
    assert not many.provisional.any()


def test_a_newcomer_or_a_hopeless_bot_does_not_widen_the_others_intervals():
    trio = [(0, 1, 400, 200), (0, 2, 400, 200), (1, 2, 400, 200)]
    crowded = rate(*trio, (0, 3, 400, 400), size=5)
    assert crowded.margin[:3] == pytest.approx(rate(*trio).margin, abs=3)
    assert crowded.provisional.tolist() == [False, False, False, False, True]


def test_doubt_about_the_pin_widens_only_its_own_interval():
    fitted = rate((1, 2, 400, 200), (1, 3, 400, 200), (2, 3, 400, 200), (0, 1, 4, 2))
    assert fitted.margin[0] > 250
    assert fitted.margin[1:].max() < 25


def test_a_group_that_has_not_met_the_field_stays_provisional_however_much_it_plays():
    fitted = rate((0, 1, 1000, 500), (1, 2, 1000, 500), (3, 4, 1000, 500))
    assert fitted.provisional.tolist() == [False, False, False, True, True]
    assert fitted.margin[3] > 500


def test_a_lone_bot_is_not_certain_of_itself():
    fitted = rate(size=1)
    assert (fitted.figure[0], fitted.provisional[0]) == (1500, True)
    assert fitted.margin[0] == pytest.approx(Z95 * PRIOR_ELO)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.dictionaries(
        st.tuples(st.integers(0, 3), st.integers(4, 7)),
        st.tuples(st.sampled_from([2, 50, 10**6]), st.sampled_from([0, 0.01, 0.5, 1])),
    )
)
def test_any_results_give_finite_ratings_whatever_their_order(table):
    rows = [(*who, matches, matches * share) for who, (matches, share) in table.items()]
    fitted = rate(*rows, size=8)
    assert np.isfinite(fitted.margin).all()
    assert fitted.figure == pytest.approx(rate(*rows[::-1], size=8).figure, abs=0.1)


def test_the_shortcut_for_a_long_history_errs_a_little_on_the_wide_side(monkeypatch):
    results, is_active = long_history(versions=600, active=60, seed=1)
    exact = fit(results, is_active=is_active, pin=0).margin[is_active]
    monkeypatch.setattr(covariance, "EXACT_VERSIONS", 72)
    quick = fit(results, is_active=is_active, pin=0).margin[is_active]
    assert 1 < np.median(quick / exact) < 1.1
    assert (quick / exact).min() > 0.99


@pytest.mark.parametrize("spread", [100, 400])
def test_intervals_cover_the_truth_under_the_real_matchmaker(spread):
    early, late = [], []
    for seed in range(20):
        ladder = SimulatedLadder(normal_field(50, spread=spread, seed=seed), seed=seed)
        for covered, matches, room in ((early, 1000, 125), (late, 5000, 500)):
            while ladder.matches < matches:
                ladder.play_round(room)
            covered.append(ladder.covered())
    assert 0.92 <= np.mean(early) <= 0.98
    assert 0.92 <= np.mean(late) <= 0.98


def test_the_sampled_intervals_of_a_large_field_are_close_to_the_exact_ones(monkeypatch):
    results, is_active = long_history(versions=600, active=400, seed=1)
    exact = fit(results, is_active=is_active, pin=0).margin[is_active]
    monkeypatch.setattr(covariance, "EXACT_VERSIONS", 100)
    sampled = fit(results, is_active=is_active, pin=0).margin[is_active]
    assert sampled == pytest.approx(exact, rel=0.02)


def seed_of(pair, lineup=(0, 1)):
    shares = min(pair.points, 1), max(pair.points - 1, 0)
    legs = [[Finish(1 + (share == 0)), Finish(1 + (share == 1))] for share in shares]
    return Seed(lineup, legs, pair.luck)


def duel(pairs):
    results = Results.of(map(seed_of, pairs))
    return fit(results, is_active=np.ones(2, bool), pin=1)


def without_luck(pairs):
    return [pair._replace(luck=None) for pair in pairs]


def test_pairs_whose_luck_was_not_measured_count_as_plain_wins_and_losses():
    fitted, plain = (
        duel([PairResult(2)] * 30 + [PairResult(1), PairResult(0)] * 10),
        rate((1, 0, 100, 30), pin=1),
    )
    assert not fitted.uses_luck
    assert (fitted.figure, fitted.margin) == (
        pytest.approx(plain.figure),
        pytest.approx(plain.margin),
    )


def test_a_pair_counts_the_same_whichever_bot_is_named_first():
    pairs = list(lucky_series(50, np.random.default_rng(1), 50))
    turned = Results.of(seed_of(PairResult(2 - each.points, -each.luck), (1, 0)) for each in pairs)
    assert fit(turned, is_active=np.ones(2, bool), pin=1).figure == pytest.approx(
        duel(pairs).figure
    )


def test_without_luck_a_third_of_the_matches_give_as_narrow_an_interval():
    pairs = list(lucky_series(0, np.random.default_rng(1), 150))
    short = duel(pairs[:50])
    assert short.uses_luck
    assert short.margin[0] < duel(without_luck(pairs)).margin[0]
    assert short.matches.tolist() == [100, 100]


@pytest.mark.parametrize("lead", [300, 600, 3000])
def test_a_one_sided_pairing_gets_no_wider_interval(lead):
    pairs = list(lucky_series(lead, np.random.default_rng(1), 200))
    assert duel(pairs).margin[0] <= duel(without_luck(pairs)).margin[0]


def test_luck_that_explains_nothing_is_ignored():
    rng = np.random.default_rng(1)
    pairs = [PairResult(rng.binomial(2, 0.5), rng.normal(0, 0.5)) for _ in range(100)]
    assert not duel(pairs).uses_luck


def test_intervals_cover_the_truth_when_luck_is_taken_out_of_steady_and_erratic_play():
    covered, erratic = [], [0.025, 0.025, 0.1, 0.45] * 5
    for seed in range(16):
        field = normal_field(20, spread=120, seed=seed)
        ladder = SimulatedLadder(field, seed=seed, erratic=erratic)
        while ladder.matches < 1500:
            ladder.play_round(150)
        assert ladder.fit().uses_luck
        covered.append(ladder.covered())
    assert 0.92 <= np.mean(covered) <= 0.98
