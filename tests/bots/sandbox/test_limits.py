import pytest

from bots.limits import Clock, Limits


@pytest.mark.parametrize(
    ("text", "spelling"), [("10+0.05", "10+0.05"), (" 100 + 1.0", "100+1"), ("2", "2+0")]
)
def test_a_clock_reads_and_writes_as_bank_plus_increment(text, spelling):
    assert str(Clock.parse(text)) == spelling
    assert Clock.parse(spelling, load=1).load == 1


@pytest.mark.parametrize("text", ["", "fast", "10+", "1+2+3", "-1+1", "nan+1", "inf", "0+0"])
def test_anything_else_is_refused_in_words_about_clocks(text):
    with pytest.raises(ValueError, match="clock"):
        Clock.parse(text)


@pytest.mark.parametrize(
    ("limit", "words"), [({"memory_mb": 0}, "memory"), ({"output_kb": -1}, "output")]
)
def test_impossible_limits_are_refused(limit, words):
    with pytest.raises(ValueError, match=words):
        Limits(**limit)
