"""Noticing at start-up that a game is gone, has new rules, or has changed under its old number."""

import logging

from django.db.models import Q

from engine import Game
from engine.fingerprint import fingerprint
from engine.registry import offered_games
from ladder.core.isolation import isolated
from ladder.matches import queue
from ladder.matches.models import Kind, Match, Pair
from ladder.ratings.models import Ladder

logger = logging.getLogger(__name__)


def check_rules() -> None:
    """Stop the ladder of each game whose rules changed, and drop pairs that would not count."""
    still_rated = Q(pk__in=[])
    for game in offered_games():
        with isolated(f"the check of the rules of {game.name}"):
            if _is_as_it_was(game):
                accept_rules(game)
                still_rated |= Q(game=game.name, rules=game.rules)
            else:
                Ladder.objects.filter(game=game.name).update(rules_changed=True)
                logger.error("%s", _what_to_do(game))
    queue.cancel(Pair.objects.open().filter(~still_rated, kind=Kind.LADDER))


def accept_rules(game: Game) -> None:
    """Take the way that the game behaves now as what its number means."""
    ladder, _ = Ladder.objects.get_or_create(game=game.name)
    ladder.fingerprints[str(game.rules)] = fingerprint(game)
    ladder.rules_changed = False
    ladder.save(update_fields=["fingerprints", "rules_changed"])


def _is_as_it_was(game: Game) -> bool:
    """Rules under which no match has been played are free to change."""
    known = Ladder.objects.of(game.name).fingerprints.get(str(game.rules))
    played = Match.objects.finished().filter(game=game.name, pair__rules=game.rules)
    return known in (None, fingerprint(game)) or not played.exists()


def _what_to_do(game: Game) -> str:
    return (
        f"The rules of {game.name} have changed, but they are still version {game.rules}, so its"
        " ladder and challenges are stopped. Undo the change, or raise `rules` in the game's file"
        " to start its ratings afresh. To count old and new results together, run:"
        f" escalera manage accept_rules {game.name}"
    )
