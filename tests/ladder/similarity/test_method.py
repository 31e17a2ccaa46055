import re
from itertools import combinations

import pytest

from bots.house import house_bundle, starter_source
from bots.wasm.starters import starter_files
from ladder.similarity.method import LEAST_SHARE, pairs
from ladder.similarity.method.passages import side_by_side
from ladder.similarity.method.prints import all_hashes, prints_of
from tests.support.programs import disguised, program

STARTER = starter_source("vanguard")


def house(name, game="vanguard"):
    return house_bundle(game, name).files["bot.py"].decode()


def prints(text, file="bot.py"):
    return prints_of({file: text})


def share(one, other):
    starter = all_hashes([prints(STARTER)])
    return pairs.share(prints(one).without(starter), prints(other).without(starter))


def listed(texts, hand_ins=None):
    found = pairs.alike([prints(each) for each in texts], hand_ins or len(texts))
    return {(first, second) for first, second, _ in found}


@pytest.mark.parametrize("statements", [False, True])
def test_names_comments_layout_and_order_hide_nothing(statements):
    assert share(house("expert"), disguised(house("expert"), statements=statements)) > 0.9


def test_nor_do_other_values_padding_or_more_files():
    assert share(program(1), program(2, 30) + re.sub(r"\b2", "3.5", program(1))) == 1
    first, second = program(1).split("def step_3")
    split = prints_of({"a.py": "def step_3" + second, "b.py": first})
    assert pairs.share(prints(program(1)), split) == 1


@pytest.mark.parametrize(("language", "file"), [("c", "a.c"), ("rust", "a.rs"), ("go", "a.go")])
def test_compiled_languages_are_read_too(language, file):
    text = starter_files("vanguard", language, "")[1]
    copy = re.sub(r"\bturn", "my_turn", text).replace("{\n", "{ /* it's\n mine */ // all\n")
    assert pairs.share(prints(text, file), prints(copy, file)) == 1
    assert pairs.share(prints(text, file), prints(house("expert"))) == 0


def test_unrelated_bots_are_not_listed():
    names = [(name, game) for name in ("expert", "master") for game in ("vanguard", "nine-nations")]
    for one, other in combinations([house(*each) for each in names] + [house("search")], 2):
        assert share(one, other) < LEAST_SHARE


def test_starter_code_neither_raises_a_share_nor_lowers_one():
    assert share(STARTER, disguised(STARTER)) == 0
    assert share(STARTER + program(1, 1), STARTER + program(2, 1)) < LEAST_SHARE
    assert share(STARTER + program(1, 1), STARTER + disguised(program(1, 1))) == 1


def test_tables_of_numbers_are_not_alike():
    assert share(f"A = {list(range(200))}", f"B = {list(range(5, 300))}") == 0


def test_a_class_has_just_its_copies_listed_and_others_are_not_paired_with_each_other():
    texts = [program(n) for n in range(40)] + [disguised(program(7))]
    assert listed([*texts, program(9), program(99), program(99)], 41) == {(7, 40), (9, 41)}


def test_every_member_of_a_large_ring_is_listed_without_listing_every_pair():
    found = listed([program(0, 1)] * 100)
    assert {each for pair in found for each in pair} == set(range(100))
    assert len(found) <= 100 * pairs.CLASSMATES


def test_what_most_of_a_class_has_is_common_but_not_what_a_few_have():
    given = [prints(program(0, 1) + program(n, 1)) for n in range(1, 13)]
    common = pairs.common_to(given)
    assert pairs.alike([each.without(common) for each in given], 12) == []
    assert len(pairs.common_to(given[:5])) == 0


def test_each_passage_stands_beside_its_twin_wherever_that_was_moved():
    one, other = {"a.py": program(1, 3)}, {"b.py": disguised(program(1, 3))}
    rows = side_by_side(one, prints_of(one), other, prints_of(other))
    assert [(left[0].text[:10], right[0].text[:13]) for left, right in rows[:3]] == [
        (f"def step_{n}", f"def my_step_{n}") for n in range(3)
    ]
    assert [line.is_shared for line in rows[0][1][:3]] == [True, False, True]  # its docstring


@pytest.mark.parametrize("file", ["a.py", "a.c"])
@pytest.mark.parametrize("text", ["", "\n", '"""', "/*", ")))", "'\\", "\0é\f", "(" * 5000])
def test_any_text_can_be_read(text, file):
    assert pairs.share(prints(text, file), prints(program(1))) == 0
