from typing import Any

from django import template

from engine.registry import load_game, offered_names
from ladder.matches.models import Match
from ladder.matches.turns import own_seats

register = template.Library()


@register.inclusion_tag("matches/own_turn.html", takes_context=True)
def own_turn(context: template.Context, match: Match) -> dict[str, Any]:
    """Shows the author of a bot in this match the turn that it saw."""
    entries = [match.players[seat].entry for seat in own_seats(match, context["user"])]
    is_current = match.game in offered_names() and load_game(match.game).rules == match.pair.rules
    is_python = any(not entry.lower().endswith(".wasm") for entry in entries)
    return {"match": match, "is_own": bool(entries), "can_edit": is_current and is_python}
