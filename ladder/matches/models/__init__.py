from ladder.matches.models.matches import Match, MatchQuerySet, Output, Seat, Side, StoredLog
from ladder.matches.models.pairs import (
    GAME_FAILED,
    KINDS_OF_MATCH,
    OPEN,
    Contest,
    Kind,
    Pair,
    PairQuerySet,
    Series,
    Status,
    contest_model,
)
from ladder.matches.models.processes import SILENCE, Counter, Heartbeat

__all__ = [
    "GAME_FAILED",
    "KINDS_OF_MATCH",
    "OPEN",
    "SILENCE",
    "Contest",
    "Counter",
    "Heartbeat",
    "Kind",
    "Match",
    "MatchQuerySet",
    "Output",
    "Pair",
    "PairQuerySet",
    "Seat",
    "Series",
    "Side",
    "Status",
    "StoredLog",
    "contest_model",
]
