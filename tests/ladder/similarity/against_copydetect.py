"""An independent check. copydetect loads matplotlib, so .ci/run calls this file by name."""

from io import StringIO
from itertools import combinations

import numpy as np
from copydetect import CodeFingerprint, compare_files

from bots.house import house_bundle, starter_source
from ladder.similarity.method import pairs
from ladder.similarity.method.prints import all_hashes, prints_of
from tests.support.programs import disguised, program

STARTER = starter_source("vanguard")


def theirs(texts):
    def read(text, **options):
        return CodeFingerprint("bot.py", 25, 1, fp=StringIO(text), **options)

    starter = np.array(list(read(STARTER).hashes))
    read_texts = [read(text, boilerplate=starter) for text in texts]
    return {
        (a, b): max(compare_files(read_texts[a], read_texts[b])[1])
        for a, b in combinations(range(len(texts)), 2)
    }


def ours(texts):
    starter = all_hashes([prints_of({"bot.py": STARTER})])
    programs = [prints_of({"bot.py": text}).without(starter) for text in texts]
    return {(a, b): share for a, b, share in pairs.alike(programs, len(programs))}


def test_both_put_the_same_pairs_first():
    originals = [
        house_bundle(game, name).files["bot.py"].decode()
        for game, name in [
            ("vanguard", "expert"),
            ("nine-nations", "expert"),
            ("nine-nations", "master"),
        ]
    ]
    texts = [STARTER + each for each in (*originals, *map(disguised, originals))]
    their_shares = theirs(texts)
    highest = sorted(their_shares, key=their_shares.get)[-3:]
    assert set(ours(texts)) == set(highest) == {(0, 3), (1, 4), (2, 5)}


def test_both_see_how_much_was_copied():
    for copied in (4, 6, 8, 10):
        texts = [program(1, 10), program(1, copied) + program(2, 10 - copied)]
        our_share, their_share = ours(texts)[0, 1], theirs(texts)[0, 1]
        assert abs(our_share - copied / 10) < 0.1
        assert abs(our_share - their_share) < 0.15
