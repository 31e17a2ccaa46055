from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from ladder.ratings.charts import Point, Scale, histogram, history

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)


def point(version, elo, doubt=10):
    return Point(datetime(2030, 1, 1, tzinfo=UTC), version, elo, elo - doubt, elo + doubt)


@seeded
@given(st.lists(st.floats(-5000, 5000), min_size=1))
def test_a_scale_holds_all_its_values_and_has_a_few_ticks(values):
    scale = Scale.over(values)
    assert all(0 < scale.at(value) < 100 for value in values)
    assert 2 <= len(scale.ticks()) <= 6


@seeded
@given(st.lists(st.integers(0, 5000), min_size=1))
def test_a_histogram_counts_each_value_in_its_bar(values):
    bars = histogram(values)
    assert len(bars) <= 31
    assert [bar.matches for bar in bars] == [
        sum(bar.least <= value <= bar.most for value in values) for bar in bars
    ]
    assert sum(bar.matches for bar in bars) == len(values)


def test_a_single_rating_is_a_level_line_across_the_graph():
    [stretch] = history([point(1, 1500)]).stretches
    assert stretch.line == "0.00,50.00 100.00,50.00"


def test_a_wide_first_interval_does_not_flatten_the_graph():
    graph = history([point(1, 1500, doubt=900), point(1, 1600)])
    assert all(1450 < value < 1650 for value, _ in graph.ticks)


def test_labels_of_versions_never_crowd_each_other():
    graph = history([point(version, 1500) for version in range(1, 101)])
    assert len(graph.stretches) == 100
    assert 10 <= sum(bool(stretch.label) for stretch in graph.stretches) <= 12
