"""A worker's steps for one pair, where a test must choose what happens between two."""

from ladder.matches import leases
from ladder.work import store as storing


def claim(*, checks_only=False):
    return next(iter(leases.claim(checks_only=checks_only, most=1)), None)


def store(pair, legs):
    storing.store([(pair, legs)])
