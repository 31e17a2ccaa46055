"""Code for `Site.python`, which runs it inside a real site."""

# So that the test decides what is played.
PAUSE = """
from engine import GAMES
from ladder.ratings.models import Ladder
for game in GAMES:
    Ladder.objects.update_or_create(game=game, defaults={"paused": True})
"""

HOUSE_PAIRS = """
from ladder.matches.queue import NewPair, enqueue
from ladder.roster.house import house_version
for game in ("vanguard", "nine-nations"):
    new_pair = NewPair([house_version(game, "random"), house_version(game, "greedy")])
    enqueue("ladder", [new_pair] * {pairs})
"""

AUDIT = """
from engine.log import verify
from ladder.matches.logs import log_of
from ladder.ratings.rebuild import tally_errors
matches = Match.objects.with_logs().with_players()
logs = [log_of(match) for match in matches]
for log in filter(None, logs):
    verify(log)
print(json.dumps({
    "unfinished": [match.status for match in matches if match.status != "finished"],
    "sequences": sorted(log["sequence"] for log in logs if log),
    "forfeits": [match.detail for match in matches if match.forfeited],
    "tally errors": tally_errors(),
}))
"""


def clean_audit(matches):
    sequences = list(range(1, matches + 1))
    return {"unfinished": [], "sequences": sequences, "forfeits": [], "tally errors": []}
