"""Every route, and a small site on which each has something to answer."""

from ladder.challenges import services as challenges
from ladder.ratings.seasons import close_season
from tests.ladder.api.results import finished_pairs
from tests.support import make

OPEN = (200, 200, 200, 200)
SIGNED_IN = (401, 200, 200, 200)
OWNER_ONLY = (401, 403, 403, 200)

# The status for a visitor, another user, staff and the owner, who are asked in that order.
ROUTES = {
    "POST tokens/": (201, 201, 201, 201),
    "GET tokens/": SIGNED_IN,
    "DELETE tokens/{key}/": (401, 404, 404, 204),
    "GET me/": SIGNED_IN,
    "GET games/": OPEN,
    "GET games/{game}/leaderboard/": OPEN,
    "GET seasons/": OPEN,
    "GET seasons/{season}/standings/": OPEN,
    "GET bots/": OPEN,
    "GET bots/{bot}/": OPEN,
    "GET bots/{bot}/history/": OPEN,
    "POST bots/{bot}/withdraw/": OWNER_ONLY,
    "POST versions/": (401, 201, 201, 201),
    "GET versions/{version}/": OPEN,
    "POST versions/{version}/activate/": OWNER_ONLY,
    "POST versions/{version}/publish/": OWNER_ONLY,
    "DELETE versions/{version}/publish/": OWNER_ONLY,
    "GET versions/{version}/code/": OWNER_ONLY,
    "GET versions/{version}/rivals/": OPEN,
    "GET matches/": OPEN,
    "GET matches/{match}/": OPEN,
    "GET matches/{match}/log/": OPEN,
    "GET matches/{match}/analysis/": (202, 202, 202, 202),
    "GET matches/{match}/output/": OWNER_ONLY,
    "GET logs/": OPEN,
    "GET challenges/": OPEN,
    "POST challenges/": (401, 403, 403, 201),
    "GET challenges/{challenge}/": OPEN,
    "POST challenges/{challenge}/cancel/": (401, 403, 200, 200),
    "GET schema/": OPEN,
    "GET docs/": OPEN,
}


class World:
    def __init__(self, owner, mine, rival):
        [pair] = finished_pairs(mine, rival)
        challenge = challenges.start(challenger=owner.user, version=mine, opponent=rival, pairs=1)
        self.unplayed_seed = challenge.series.pairs.get().seed
        self.ids = {
            "key": owner.token[:15],
            "game": "vanguard",
            "season": close_season(game="vanguard", name="Autumn").pk,
            "bot": mine.bot_id,
            "version": mine.pk,
            "match": pair.matches.get(leg=0).pk,
            "challenge": challenge.pk,
        }
        self.bodies = {
            "POST tokens/": {"username": owner.user.username, "password": make.PASSWORD},
            "POST challenges/": {"version": mine.pk, "opponent": rival.pk, "pairs": 1},
        }

    def call(self, caller, route, query="", **other_ids):
        if route == "POST versions/" and not query:
            return caller.upload()
        method, path = route.format(**self.ids | other_ids).split()
        return caller.send(method, path + query, self.bodies.get(route))
