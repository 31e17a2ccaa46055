"""Many results quickly: one real match, stored through the worker's own code for any pair."""

from functools import cache

from bots.arena import Arena
from bots.bundle import Bundle
from engine import load_game
from tests.support import make, one_pair


@cache
def short_match():
    with Arena() as arena:
        bundles = [Bundle({"bot.py": source.encode()}) for source in (make.FORFEITS, make.RANDOM)]
        return arena.play(load_game("vanguard"), bundles, "seed")


def claim_all():
    return list(iter(one_pair.claim, None))


def finish(*claimed):
    for pair in claimed:
        one_pair.store(pair, [short_match()] * 2)


def finished_pairs(first, second, count=1):
    pairs = make.pairs(first, second, count)
    finish(*claim_all())
    return pairs
