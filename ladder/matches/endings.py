"""How matches ended, in words."""

from engine.registry import find_game
from engine.state import USUAL_REASONS

FORFEIT_WORDS = {
    "illegal": "forfeit: an illegal action",
    "timeout": "forfeit: out of time",
    "crash": "forfeit: a crash",
    "memory": "forfeit: out of memory",
}


def reason_words(game: str, reason: str) -> str:
    rules = find_game(game)
    words = FORFEIT_WORDS.get(reason) or (rules.reasons.get(reason, reason) if rules else reason)
    nobody_wins = rules and rules.ranked_by == "score"
    return "played to the end" if nobody_wins and words in USUAL_REASONS.values() else words
